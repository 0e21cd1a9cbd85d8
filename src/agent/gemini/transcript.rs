//! Gemini CLI's chats, in which a message is written again whenever it changes.

use crate::agent::adapter::transcript::{Transcripts, call};
use crate::sys::files;
use serde_json::Value;
use std::path::Path;

pub const TRANSCRIPTS: Transcripts = Transcripts { folder: "tmp", opening, calls };

/// A chat does not name its folder. A file above it does.
fn opening(line: &Value, path: &str) -> Option<(String, String)> {
    let session = line["sessionId"].as_str().filter(|_| line.get("projectHash").is_some())?;
    let marks = Path::new(path).ancestors().skip(1).take(3).map(|dir| dir.join(".project_root"));
    let root = marks.filter_map(|mark| files::read_text(mark, 4096).ok()).next().unwrap_or_default();
    Some((session.to_owned(), root.trim().to_owned()))
}

fn calls(line: &Value, _cwd: &str) -> Vec<Value> {
    let made = line["toolCalls"].as_array().into_iter().flatten();
    made.map(|made| call(&made["id"], made["name"].clone(), made["args"].clone())).collect()
}
