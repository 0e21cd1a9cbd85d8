//! Worktrees that a line adds before it uses them.

/// The command in whose folder git can be asked about `cmd`: itself, or the one that has yet to add its worktree.
fn on_disk(cmd) {
    commands("git worktree add *").find(|adder| {
        adder.index < cmd.index && cmd.cwd.is_within(path_resolve(adder.operands[2], adder.cwd))
    }) ?? cmd
}
