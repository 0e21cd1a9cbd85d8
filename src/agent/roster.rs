//! The agents that rhook serves, and which of them sent an event.

use super::adapter::Adapter;
use super::claude::{self, Claude};
use super::wire::{Unreadable, Wire};
use super::{codex, copilot, cursor, gemini, opencode};
use crate::base::text;
use crate::model::Event;
use serde_json::Value;

/// All but Claude Code.
pub static ADAPTERS: [&Adapter; 5] =
    [&codex::ADAPTER, &gemini::ADAPTER, &copilot::ADAPTER, &opencode::ADAPTER, &cursor::ADAPTER];

pub fn all() -> impl Iterator<Item = &'static dyn Wire> {
    [&Claude as &dyn Wire].into_iter().chain(ADAPTERS.map(|adapter| adapter as &dyn Wire))
}

/// The agent that `--agent` names.
pub fn named(name: &str) -> Result<&'static dyn Wire, String> {
    let choices = || text::suggest_choice(name, all().map(|agent| agent.name()));
    let found = all().find(|agent| agent.name().eq_ignore_ascii_case(name.trim()));
    found.ok_or_else(|| format!("there is no agent `{name}`; {}", choices()))
}

/// Several agents run Claude Code's handlers, or copy them, so a handler does not always say who calls it.
fn sender(payload: &Value) -> &'static dyn Wire {
    let has = |key: &str| payload.get(key).is_some();
    let is_set = |name: &str| std::env::var_os(name).is_some();
    let name = payload["hook_event_name"].as_str().unwrap_or_default();
    if has("cursor_version") {
        &cursor::ADAPTER
    } else if has("timestamp") && !has("permission_mode") {
        // Both have the session events, and only Gemini CLI gives those a transcript.
        let is_gemini = gemini::ADAPTER.kind(name).is_some() && has("transcript_path");
        if is_gemini { &gemini::ADAPTER } else { &copilot::ADAPTER }
    } else if has("turn_id") && name != "MessageDisplay" && !(claude::is_hook_process() && is_set("CLAUDECODE")) {
        &codex::ADAPTER
    } else {
        &Claude
    }
}

/// The sender of what was read, and its event. `stated` is the agent that the command line names.
pub fn receive(
    stated: Option<&'static dyn Wire>,
    (payload, bytes): (Result<Value, String>, Vec<u8>),
) -> (&'static dyn Wire, Result<Option<Event>, Unreadable>) {
    let agent = stated.unwrap_or_else(|| payload.as_ref().map_or(&Claude, sender));
    match payload {
        Ok(payload) => (agent, agent.event(payload, bytes)),
        Err(cause) => (agent, Err(Unreadable::salvaged(agent, &bytes, cause))),
    }
}
