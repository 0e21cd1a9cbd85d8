//! id: pre:stop:lifecycle-gate
//! on: Stop
//! on: UserPromptSubmit
//! on: PostToolUse(Bash|Write|Edit|MultiEdit|NotebookEdit)
//! on: PostToolUseFailure(Bash)
//! programs: rhook:task patch git:apply
//! effects: write delete move
//! on_error: warn
//! setting: states = ["READY", "IMPLEMENTING", "REVIEW", "BLOCKED"] # The states in which a stop is judged.
//! setting: max_blocks = 3 # How often one task in one state is blocked in a session.
//! setting: action = "block" # Or "warn", which only tells you.
//! example: silent :event Stop
//!
//! Keeps the agent from stopping while the task does not reflect the turn's work. It judges only turns that edited
//! project files or changed the task, and blocks each of them once at most. A question to you is never blocked.

// What the turn did: nothing, "task", "edited", or "delegated" if a subagent edited.
let turn = state_get("session", "turn");
switch event_name() {
    // A background agent's edits are judged in the turn that its notification starts.
    "UserPromptSubmit" => if turn != () {
        state_set("session", "turn", if turn == "delegated" && user_prompt() == "" { "edited" });
    },
    "Stop" => if turn != () && !stop_hook_active() && task_active() != () {
        import "workflow/gate" as gate;
        gate::judge(task_active(), turn != "task");
    },
    _ => if turn != "delegated" && (turn != "edited" || is_subagent()) {
        import "workflow/turn" as tracker;
        tracker::note(turn);
    },
}
return;
