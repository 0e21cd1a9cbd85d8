//! The deletion of a tree or a wildcard outside the project. `rules/dangerous-command/files` declares the rules.

import "stakes/rebuildable" as rebuildable;

fn check(cmd, target) {
    let home = home_dir();
    for temp in rebuildable::TEMP {
        let is_in_home = home.is_within(temp) && target.is_within(home);
        if target.is_within(temp) && !target.covers(temp) && !is_in_home { return; }
    }
    // A link leads into the project. The target is judged once more, as it resolves.
    let is_linked = !cmd.is_remote && real_path(parent_dir(target.path) ?? "/").is_within(real_path(project_dir()));
    if is_linked && !home.is_within(project_dir()) { return; }
    let is_cache = if cmd.is_remote {
        is_in_container(cmd) && target.path.file_name().glob_match(rebuildable::RULES.caches)
    } else {
        target.is_within(rebuildable::CACHES)
    };
    report(if is_cache { "delete-cache" } else { "delete-outside" }, cmd);
}

/// On a server, a live site may run from its build output.
private fn is_in_container(cmd) {
    let runner = cmd.previous;
    while runner != () && runner.is_remote { runner = runner.previous; }
    runner != () && runner.matches("docker|podman|docker-compose !-H|--host|--context") && "DOCKER_HOST" !in runner.env
}
