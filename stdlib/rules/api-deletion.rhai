//! Deleting through a web API. `rules/dangerous-command/network` declares the rule.

/// Judges an HTTP `DELETE`.
fn check(cmd) {
    let is_provider = cmd.hosts.some(|host| host.glob_match([
        "*.{amazonaws,googleapis}.com", "management.azure.com", "api.hetzner.cloud", "api.machines.dev",
        "api.{cloudflare,digitalocean,github,heroku,linode,netlify,render,supabase,vercel}.com", "console.neon.tech",
    ]));
    // A whole Elasticsearch or OpenSearch index, or Qdrant collection, and not one document of it.
    let is_index = cmd.operands.some(|url| url.regex_match(#"(:9200|:6333/collections)/[^/?]+/?(\?|$)"#));
    if is_provider || is_index { report("delete-through-api", cmd); }
}

/// Judges a request that may hold a GraphQL mutation. One for a server on this machine tries out the project's own.
fn check_graphql(cmd) {
    let is_local = cmd.hosts.all(|host| host.glob_match(["{,*.}localhost", "127.*", "0.0.0.0", "::1"]));
    if !is_local && deletes_by_graphql(cmd) { report("delete-through-api", cmd); }
}

/// Whether a mutation calls a field such as `deleteProject(…)` or `volumeDelete(…)`.
fn deletes_by_graphql(cmd) {
    let field = #"\b((delete|destroy|purge|drop|wipe)\w*|\w+(Delete|Destroy|Purge|Wipe|Terminate))\s*\("#;
    // A comment or a label is put back as easily as it is taken off.
    let text = (cmd.args + cmd.inputs).join(" ").regex_replace(#"\w*([cC]omment|[lL]abel|[rR]eaction)\w*"#, "x");
    text.replaced("\\n", " ").regex_match(#"\bmutation\b[^{]*\{(?s:.*)"# + field)
}
