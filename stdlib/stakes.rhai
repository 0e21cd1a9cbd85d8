//! What a call would lose.

/// Every file, link, folder, branch and stash that the call deletes, overwrites or discards. It throws if there is
/// too much to list.
fn of_call() {
    import "stakes/rebuildable" as rebuildable;
    let stakes = files_at_stake(rebuildable::RULES);
    for cmd in commands("git") {
        if cmd.is_remote || !cmd.is_a("discarder") { continue; }
        import "stakes/git" as git;
        stakes += git::of_command(cmd);
    }
    if tool_name() == "ExitWorktree" && tool_input().action == "remove" {
        import "stakes/git" as git;
        stakes += git::of_worktree_exit();
    }
    stakes
}

/// The stakes that are worth an interruption: only copies from before the session, which go wholesale.
fn precious(stakes) {
    stakes.filter(|stake| stake.is_wholesale && stake.is_only_copy && stake.is_old)
}

/// As in `a.md, b.md, c.md and 4 more`.
fn names(stakes) {
    let shown = [];
    let rest = 0;
    for stake in stakes {
        if shown.len == 3 { rest += 1; } else if `${stake}` !in shown { shown.push(`${stake}`); }
    }
    shown.join(", ") + if rest > 0 { ` and ${rest} more` } else { "" }
}
