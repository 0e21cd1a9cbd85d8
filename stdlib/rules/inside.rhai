//! A target inside the project. `rules/dangerous-command/files` declares the rules.

fn check(cmd, target) {
    let git = project_dir() + "/.git";
    if target.recursive && (target.covers(git + "/{objects,refs,logs}") || takes_own_worktree(target)) {
        // `mv * old/` leaves everything in the project.
        let is_tidying = target.action == "move" && target.glob && !target.is_within(git);
        if !is_tidying || !cmd.targets.last().is_within(project_dir()) { report("wipe-project", cmd); }
    } else if target.action != "permissions" && target.is_within(git) && is_record(target) {
        report("git-internals", cmd);
    }
}

/// The worktree that the session is in is its project, although the session began in the main checkout.
private fn takes_own_worktree(target) {
    target.glob && target.covers(cwd()) && target.covers(git_root() ?? "/") && try_read(`${git_root()}/.git`) != ()
}

private fn is_record(target) {
    target.matches(".git/{HEAD,config,packed-refs,{hooks,objects,refs,logs,modules,worktrees}{,/**}}")
        && !target.matches("*.{lock,sample}")
}
