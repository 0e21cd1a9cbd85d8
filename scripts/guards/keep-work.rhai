//! id: pre:tool:keep-work
//! on: PreToolUse(Bash|Write|Edit|MultiEdit|NotebookEdit|ExitWorktree)
//! on: PreSkillShellCommand
//! on: PostToolUse(Bash|ExitWorktree)
//! on: PostToolUseFailure(Bash)
//! on: SessionStart
//! on: UserPromptSubmit
//! when: work-at-stake
//! order: 100
//! timeout: 6
//! setting: max_mib = 2048 user_only # How large the store may grow. One call may fill three quarters of it.
//! setting: max_days = 14 user_only # How long a save is kept.
//! setting: rebuildable = [] # More names, or globs for names, of files and folders that are never worth saving.
//! rule: lose-work ask This takes, wholesale, the only copy of work from before this session. Name the files that
//!   you mean, or commit them first. If it runs, `rhook undo` brings them back.
//! rule: cannot-save ask This may destroy the only copy of some files, and they cannot be saved for `rhook undo`.
//!   Move them aside or commit them first.
//! example: none  rm -rf node_modules
//!
//! Saves what a call would destroy and git could not give back, so that `rhook undo` can. For programs whose effects
//! cannot be read, it keeps a checkpoint of the project's uncommitted work. See [undo](undo.md).

if event_name().starts_with("Post") {
    let loss = settle_call();
    if loss != () { import "stakes/tell" as tell; tell::of(loss); }
    return;
}
if !update_checkpoint() { import "stakes/checkpoint" as checkpoint; checkpoint::renew(); }
if may_lose_files() || tool_name() == "ExitWorktree" || commands("git").some(|cmd| cmd.has_effect("unread")) {
    import "stakes/save" as save;
    save::all();
}
