//! id: pre:tool:keep-work
//! on: PreToolUse(Bash|Write|Edit|MultiEdit|NotebookEdit|ExitWorktree)
//! on: PreSkillShellCommand
//! on: PostToolUse(Bash|Write|Edit|MultiEdit|NotebookEdit|ExitWorktree)
//! on: PostToolUse(^mcp__)
//! on: PostToolUseFailure(Bash)
//! on: PostToolUseFailure(^mcp__)
//! on: SessionStart
//! on: UserPromptSubmit
//! when: work-at-stake
//! inside: scripts
//! order: 100
//! timeout: 6
//! setting: max_mib = 2048 user_only # How large the store may grow. One call may fill three quarters of it.
//! setting: max_days = 14 user_only # How long a save is kept.
//! setting: rebuildable = [] # More names, or globs for names, of files and folders that are never worth saving.
//! setting: ask_in_committed_scripts = ["cannot-save"] adds # The rules that still ask in a committed script.
//! rule: lose-work ask This takes, wholesale, the only copy of work from before this session. Commit it first, or
//!   take only what you mean. If it runs, `rhook undo` brings it back.
//! rule: cannot-save ask This may destroy the only copy of some files, and they cannot be saved for `rhook undo`.
//!   Move them aside or commit them first.
//! example: none  rm -rf node_modules
//!
//! Saves what a call would destroy and git could not give back, so that `rhook undo` can. For programs whose effects
//! cannot be read, it keeps a checkpoint of the project's uncommitted work. See [undo](undo.md).

if event_name().starts_with("Post") {
    import "stakes/tell" as tell;
    tell::of(call_loss());
    return;
}
if checkpoint_is_due() { import "stakes/checkpoint" as checkpoint; checkpoint::renew(); }
if tool_name() == "" { return; }

import "stakes" as stakes;
let found = [];
try {
    found = stakes::of_call();
    save_for_undo(found, setting("max_mib"), setting("max_days"));
} catch (cause) {
    let culprit = found.find(|stake| stake.is_only_copy)?.command ?? commands().get(0) ?? tool_name();
    report("cannot-save", culprit, `Not saved: ${cause}.`);
    return;
}
// `git-workflow` asks about git's commands.
let precious = stakes::precious(found).filter(|stake| tool_name() == "ExitWorktree" || stake.command != ()
    && stake.action != "discard");
if !precious.is_empty() {
    report("lose-work", precious[0].command ?? tool_name(), `At stake: ${stakes::names(precious)}.`);
}
