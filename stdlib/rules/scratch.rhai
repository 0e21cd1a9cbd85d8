//! Work in a temp folder, where the rules that guard a project's history and data have nothing to guard.

/// Whether `path` lies in a temp folder. A project or a home may lie there too, and is no scratch.
fn holds(path) {
    if !path.starts_with("/") || path.is_within(project_dir()) { return false; }
    import "stakes/rebuildable" as rebuildable;
    for temp in rebuildable::TEMP {
        if path.is_within(temp) { return !(path.is_within(home_dir()) && home_dir().is_within(temp)); }
    }
    false
}

/// Whether a rule may let its harmless cases pass: not under `strict`, nor if the operator gave it a level.
fn is_lenient(rule) {
    profile() != "strict" && !rule_is_set(rule)
}

/// Whether `rule` has nothing to say about a command, as it works on `path` and that is scratch.
fn excuses(rule, cmd, path) {
    !cmd.is_remote && holds(path) && is_lenient(rule)
}

/// The same for the repository that a command runs in. A worktree in a temp folder shares its history.
fn excuses_repository(rule, cmd) {
    excuses(rule, cmd, cmd.cwd) && file_info((git_root(cmd.cwd) ?? cmd.cwd) + "/.git")?.is_file != true
        && commands("git worktree add").is_empty()
}
