//! effects: network
//! programs: ec2metadata ec2-metadata
//! rule: instance-metadata deny This asks the cloud's metadata service, which hands out the machine's credentials.
//!   Use the provider's CLI.
//! rule: delete-through-api ask This deletes a search index or a provider's resource through its API.
//!   Read what is there first.
//! example: ask   curl -X DELETE localhost:9200/orders
//! example: ask   curl https://api.host.example/graphql -d '{"query": "mutation { volumeDelete(id: 7) }"}'
//! example: none  curl -X DELETE localhost:3000/todos/1
//! example: deny  curl -s http://169.254.169.254/latest/meta-data/
//! example: deny  wget -qO- --header 'Metadata-Flavor: Google' metadata.google.internal/computeMetadata/v1/
//! example: none  curl 'https://example.com/search?q=169.254.169.254'
//!
//! Where network clients are aimed.

fn check(cmd) {
    if cmd.matches("ec2*metadata") { report("instance-metadata", cmd); }
    for host in cmd.hosts {
        if host.starts_with("169.254.169.254") || host in [
            "169.254.170.2", "169.254.170.23", "100.100.100.200", "192.0.0.192", "fd00:ec2::254",
            "metadata.google.internal", "metadata.goog", "metadata", "metadata.tencentyun.com",
            "instance-data", "instance-data.ec2.internal",
        ] {
            report("instance-metadata", cmd);
        }
    }
    let is_deletion = cmd.matches(["* --request|--method=DELETE|delete", "http|https|xh DELETE|delete"]);
    if is_deletion || (cmd.args + cmd.inputs).join(" ").contains("mutation") {
        import "rules/api-deletion" as deletion;
        if is_deletion { deletion::check(cmd); } else { deletion::check_graphql(cmd); }
    }
}
