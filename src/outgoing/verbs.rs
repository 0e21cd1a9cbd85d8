//! Which commands record or publish something, and which prepare for that.

use crate::shell::Command;

pub fn is_commit(command: &Command) -> bool {
    command.matches("git commit !--dry-run|--short|--porcelain|--help|-h")
}

pub fn is_push(command: &Command) -> bool {
    ["git push !--dry-run|--delete|--help|-h", "git subtree push", "gh repo create|new --push"]
        .iter()
        .any(|pattern| command.matches(pattern))
}

pub fn prepares(command: &Command) -> bool {
    command.matches("git add|stage|rm|mv|reset|restore|stash|apply|am")
        || command.matches("git checkout|switch|branch|tag|merge|rebase|cherry-pick|remote")
        || command.matches("git worktree add")
}

/// Whether git fills files from a stash or another revision.
pub fn brings_files(command: &Command) -> bool {
    command.branch.restores_files
        || command.matches("git stash pop|apply|branch")
        || command.matches("git restore --source")
}
