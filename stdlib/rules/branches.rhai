//! Questions about branches that several rules of `git-workflow` share.

fn is_protected(cmd, branch, remote) {
    branch.glob_match(setting("protected_branches", ["main", "master"]))
        || branch == git_default_branch(on_disk(cmd).cwd, remote)
}

/// The branch that is checked out by the time `cmd` runs, or `""`.
fn current(cmd) { cmd.branch ?? "" }

/// Whether it is a `git checkout` that overwrites files, and does not change the branch.
fn checks_out_paths(cmd) { cmd.restores_files }

/// The command in whose folder git can be asked about `cmd`: itself, or the one that has yet to add its worktree.
fn on_disk(cmd) {
    commands("git worktree add *").find(|adder| {
        adder.index < cmd.index && cmd.cwd.is_within(path_resolve(adder.operands[2], adder.cwd))
    }) ?? cmd
}
