//! id: pre:prompt:route-state
//! on: UserPromptSubmit
//! on: PreToolUse(Write|Edit|MultiEdit|NotebookEdit|Agent|Task|Workflow)
//! on: PostToolUse(Workflow)
//! on_error: warn
//! example: silent :prompt rework auth
//! example: silent :tool Agent {"model": "any-model", "prompt": "Look"}
//!
//! Notes in the session's state `route` that a request is pending, and whether the agent took it on directly, through
//! an agent or through a workflow. It is there for your own hooks to read, and never blocks or says anything.

if event_name() == "UserPromptSubmit" {
    import "workflow/prompts" as prompts;
    let kind = prompts::kind();
    if kind != "none" { state_set("session", "route", if kind != "tiny" { #{ status: "pending", opened: now() } }); }
    return;
}
let route = state_get("session", "route");
if route == () || is_subagent() { return; }
// An edit does not undo the choice to delegate.
if type_of(route) == "map" && route.opened > now() - 24 * 3600 && is_edit() && route.mode != () { return; }
import "workflow/routing" as routing;
routing::note();
