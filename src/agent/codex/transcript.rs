//! Codex's rollouts. A refused call is only among the model's items, and a call from a code cell only among the
//! completed ones, so both are read.

use crate::agent::adapter::draft::decoded;
use crate::agent::adapter::transcript::{Transcripts, call};
use crate::base::{paths, text};
use percent_encoding::percent_decode_str;
use serde_json::{Value, json};

pub const TRANSCRIPTS: Transcripts = Transcripts { folder: "sessions", opening, calls };

fn string(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn opening(line: &Value, _path: &str) -> Option<(String, String)> {
    let session = &line["payload"];
    (line["type"] == "session_meta").then(|| (string(&session["id"]).to_owned(), string(&session["cwd"]).to_owned()))
}

fn calls(line: &Value, cwd: &str) -> Vec<Value> {
    let payload = &line["payload"];
    let (id, item) = (&payload["call_id"], &payload["item"]);
    let found = match (string(&payload["type"]), string(&payload["name"]), string(&item["type"])) {
        ("function_call", "exec_command" | "shell_command" | "shell", _) => {
            let input = decoded(payload["arguments"].clone());
            command(id, input.get("cmd").unwrap_or(&input["command"]), &paths::join(cwd, string(&input["workdir"])))
        }
        // No hook sees this one.
        ("function_call", "write_stdin", _) => return Vec::new(),
        ("function_call", name, _) => {
            let name = match string(&payload["namespace"]) {
                server if server.starts_with("mcp__") => format!("{}__{name}", server.trim_end_matches('_')),
                _ => name.to_owned(),
            };
            call(id, name, decoded(payload["arguments"].clone()))
        }
        ("custom_tool_call", "apply_patch", _) => call(id, "apply_patch", json!({ "command": payload["input"] })),
        ("item_completed", _, "CommandExecution") => {
            let folder = percent_decode_str(string(&item["cwd"]).trim_start_matches("file://")).decode_utf8_lossy();
            command(&item["id"], &item["command"], &paths::join(cwd, &folder))
        }
        ("item_completed", _, "FileChange") => {
            call(&item["id"], "apply_patch", json!({ "command": patch(&item["changes"]) }))
        }
        ("item_completed", _, "McpToolCall") => {
            let name = format!("mcp__{}__{}", string(&item["server"]), string(&item["tool"]));
            call(&item["id"], name, item["arguments"].clone())
        }
        _ => return Vec::new(),
    };
    vec![found]
}

/// `written` is a line, or the arguments that started it.
fn command(id: &Value, written: &Value, cwd: &str) -> Value {
    let line = match written.as_array().map(Vec::as_slice) {
        Some([_shell, option, line]) if matches!(string(option), "-c" | "-lc") => line.clone(),
        Some(words) => Vec::from_iter(words.iter().map(|word| text::shell_quote(string(word)))).join(" ").into(),
        None => written.clone(),
    };
    let mut call = call(id, "Bash", json!({ "command": line }));
    call["cwd"] = cwd.into();
    call
}

/// A patch that makes these changes.
fn patch(changes: &Value) -> String {
    let part = |(path, change): (&String, &Value)| match string(&change["type"]) {
        "add" => {
            let lines = String::from_iter(string(&change["content"]).lines().flat_map(|line| ["+", line, "\n"]));
            format!("*** Add File: {path}\n{lines}")
        }
        "delete" => format!("*** Delete File: {path}\n"),
        _ => {
            let (to, diff) = (string(&change["move_path"]), string(&change["unified_diff"]));
            format!("*** Update File: {path}\n*** Move to: {to}\n{diff}\n")
        }
    };
    changes.as_object().into_iter().flatten().map(part).collect()
}
