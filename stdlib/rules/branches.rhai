//! Questions about branches that several rules of `git-workflow` share.

import "rules/worktrees" as worktrees;

// Whether the line asks git for the name of the branch, so that a name which is not known is likely that one.
export const ASKS_FOR_CURRENT = !commands("git --show-current|--abbrev-ref|--short").is_empty();

fn is_protected(cmd, branch, remote) {
    branch.glob_match(setting("protected_branches", ["main", "master"]))
        || branch == git_default_branch(worktrees::on_disk(cmd).cwd, remote)
}

/// The branch that is checked out by the time `cmd` runs, or `""`.
fn current(cmd) { cmd.branch ?? "" }

/// Whether it is a `git checkout` that overwrites files, and does not change the branch.
fn checks_out_paths(cmd) { cmd.restores_files }
