//! The same calls from each agent, beside Claude Code's.

use crate::inputs::{code, installed};
use crate::measure::{Input, Row, Table};
use crate::support::{RHOOK, Test};
use serde_json::{Value, json};

/// Each agent's name for the event, for the shell tool and for the write tool, with that tool's two keys.
const AGENTS: [(&str, &str, &str, [&str; 3]); 6] = [
    ("claude", "PreToolUse", "Bash", ["Write", "file_path", "content"]),
    ("codex", "PreToolUse", "Bash", ["apply_patch", "", ""]),
    ("gemini", "BeforeTool", "run_shell_command", ["write_file", "file_path", "content"]),
    ("copilot", "PreToolUse", "Bash", ["Write", "path", "file_text"]),
    ("opencode", "PreToolUse", "shell", ["write", "path", "content"]),
    ("cursor", "preToolUse", "Shell", ["Write", "file_path", "content"]),
];

fn call(test: &Test, event: &str, tool: &str, input: Value) -> Input {
    let payload = json!({"hook_event_name": event, "session_id": "s", "cwd": test.project, "tool_name": tool, "tool_input": input});
    Input { stdin: payload.to_string(), verdict: None }
}

fn patch(files: usize, text: &str) -> Value {
    let lines = String::from_iter(text.lines().flat_map(|line| ["+", line, "\n"]));
    let files = String::from_iter((0..files).map(|index| format!("*** Add File: src/new{index}.rs\n{lines}")));
    json!({"command": format!("*** Begin Patch\n{files}*** End Patch\n")})
}

pub fn rows(table: &Table) {
    let test = installed(&[]);
    let add = |agent: &str, name: &str, inputs| {
        table.add(&format!("From {agent}, {name}"), "", Row::new(&test, &[RHOOK, "run", "--agent", agent], inputs));
    };
    for (agent, event, shell, [write, path, content]) in AGENTS {
        let command = |line: &str| call(&test, event, shell, json!({ "command": line }));
        add(agent, "everyday commands", ["git status", "ls -la src", "grep -rn TODO src"].map(command).into());
        add(agent, "a disaster", vec![command("rm -rf ~")]);
        for (name, text) in [("a 2 KB write", code(1, 2 << 10)), ("a 1 MB write", code(1, 1 << 20))] {
            let input = match agent {
                "codex" => patch(1, &text),
                _ => json!({path: test.path("src/new0.rs"), content: text}),
            };
            add(agent, name, vec![call(&test, event, write, input)]);
        }
    }
    for files in [5, 50, 500] {
        let input = call(&test, "PreToolUse", "apply_patch", patch(files, &code(1, 2 << 10)));
        add("codex", &format!("a patch of {files} files"), vec![input]);
    }
}
