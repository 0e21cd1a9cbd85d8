//! Reads the calls of a past session by turning each back into what the agent would have sent a hook.

use crate::base::json;
use crate::model::Event;
use crate::model::transcript::{CallReader, DamagedLine, PastCall};
use serde_json::{Value, json};
use std::collections::HashSet;

pub struct Transcripts {
    /// Where they are, in the agent's folder.
    pub folder: &'static str,
    /// The session's id and folder, if this is the line that opens one of this agent's. It is told the file's path.
    pub opening: fn(&Value, &str) -> Option<(String, String)>,
    /// The calls on a line, each with `tool_name`, `tool_input` and `tool_use_id`. It is told the session's folder.
    pub calls: fn(&Value, &str) -> Vec<Value>,
}

pub struct SessionCalls<Translate> {
    pub format: &'static Transcripts,
    pub session_id: String,
    pub cwd: String,
    /// Makes an event of a payload that lacks only its name.
    pub translate: Translate,
    /// A call is written again as it goes on.
    pub seen: HashSet<String>,
}

impl<Translate: Fn(Value) -> Option<Event>> CallReader for SessionCalls<Translate> {
    fn calls_on(&mut self, line: &[u8]) -> Vec<Result<PastCall, DamagedLine>> {
        let Ok(line) = json::parse(line) else { return vec![Err(DamagedLine)] };
        let time = line["timestamp"].as_str().and_then(|time| time.parse().ok()).map(jiff::Timestamp::as_second);
        let mut calls = (self.format.calls)(&line, &self.cwd);
        calls.retain(|call| call["tool_use_id"].as_str().is_none_or(|id| self.seen.insert(id.to_owned())));
        let past = |call| {
            let common = json!({ "session_id": self.session_id, "cwd": self.cwd, "workspace_cwd": self.cwd });
            let event = (self.translate)(crate::model::sample::overlaid(common, call));
            Ok(PastCall { event: event.ok_or(DamagedLine)?, time, branch: None })
        };
        calls.into_iter().map(past).collect()
    }
}

pub fn call(id: &Value, name: impl Into<Value>, input: Value) -> Value {
    json!({ "tool_use_id": id, "tool_name": name.into(), "tool_input": input })
}
