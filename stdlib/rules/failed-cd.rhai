//! A deletion of everything in the working directory. `rules/dangerous-command/files` declares the rule.

fn check(cmd) {
    if cmd.is_remote || file_exists(cmd.cwd) { return; }
    let earlier = commands().head(cmd.index);
    let change = earlier.filter(|other| other.name in ["cd", "pushd"]).last();
    if change == () || cmd.depends_on(change) { return; }
    // These stop the script when `cd` fails, or may have made the folder.
    let excuses = ["set -e", "set ... errexit", "mkdir|mktemp|tar|unzip|cp|mv|New-Item", "git clone|init|worktree"];
    if !earlier.some(|other| other.matches(excuses)) { report("failed-cd", cmd); }
}
