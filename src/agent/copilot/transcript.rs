//! Copilot CLI's `events.jsonl`, which a session shares with its subagents.

use crate::agent::adapter::transcript::{Transcripts, call};
use serde_json::Value;

pub const TRANSCRIPTS: Transcripts = Transcripts { folder: "session-state", opening, calls };

fn opening(line: &Value, _path: &str) -> Option<(String, String)> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let is_own = line.get("parentId").is_some() && line.get("data").is_some() || line["type"] == "session.start";
    is_own.then(|| (text(&line["data"]["sessionId"]), text(&line["data"]["context"]["cwd"])))
}

fn calls(line: &Value, _cwd: &str) -> Vec<Value> {
    let data = &line["data"];
    let is_call = line["type"] == "tool.execution_start";
    Vec::from_iter(is_call.then(|| call(&data["toolCallId"], data["toolName"].clone(), data["arguments"].clone())))
}
