//! Questions about branches that several rules of `git-workflow` share.

fn is_protected(cmd, branch, remote) {
    branch.glob_match(setting("protected_branches", ["main", "master"]))
        || branch == git_default_branch(cmd.cwd, remote)
}
