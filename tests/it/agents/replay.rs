//! `replay` on the other agents' transcripts.

use crate::support::{CHECKOUT, Test};
use serde_json::{Value, json};

const DENY_ALL: &str = "deny(`${agent()} ${cwd()} ${command()}${file_path()}`);";

fn transcript(agent: &str) -> String {
    std::fs::read_to_string(format!("{CHECKOUT}/tests/agent-events/{agent}/transcript.jsonl")).unwrap()
}

/// What the script said of each call.
fn replayed(test: &Test, args: &[&str]) -> Vec<String> {
    let report = test.rhook(&[&["replay", "--json", "--examples", "9"], args].concat()).reply();
    let examples = report["groups"][0]["examples"].as_array().unwrap();
    assert_eq!((&report["calls"], &report["unreadable_lines"]), (&json!(examples.len()), &json!(0)));
    examples.iter().map(|example| example["reason"].as_str().unwrap().replace("/home/dev/project", "P")).collect()
}

#[test]
fn each_call_of_codex_counts_once_whether_refused_or_made_in_a_cell() {
    let test =
        Test::new().with_script(DENY_ALL).file("~/.codex/sessions/2027/01/04/rollout.jsonl", transcript("codex"));
    let expected = ["codex P echo hello", "codex P P/new.txt", "codex P ls missing", "codex P touch denied.txt"];
    assert_eq!(replayed(&test, &["--agent", "codex"]), expected);
    test.write("saved.jsonl", format!("\u{feff}\r\n{}", transcript("codex").replace('\n', "\r\n")));
    assert_eq!(replayed(&test, &["saved.jsonl"]), expected);
}

#[test]
fn each_call_of_gemini_counts_once_in_the_folder_of_its_chat() {
    let test = Test::new().with_script(DENY_ALL).file("~/.gemini/tmp/project/chats/one.jsonl", transcript("gemini"));
    test.write("~/.gemini/tmp/project/.project_root", "/home/dev/project");
    let expected = ["gemini P echo hello", "gemini P P/new.txt", "gemini P touch denied.txt"];
    assert_eq!(replayed(&test, &["--agent", "gemini"]), expected);
}

#[test]
fn copilots_calls_have_their_own_names_in_a_transcript() {
    let start = json!({"type": "session.start", "data": {"sessionId": "s", "context": {"cwd": "/home/dev/project"}}});
    let call = |name: &str, arguments: Value| json!({"type": "tool.execution_start", "data": {"toolCallId": name, "toolName": name, "arguments": arguments}});
    let patch = "*** Begin Patch\n*** Delete File: b\n*** End Patch\n";
    let calls =
        [call("bash", json!({"command": "ls"})), call("view", json!({"path": "a"})), call("apply_patch", patch.into())];
    let lines = String::from_iter([start].iter().chain(&calls).map(|line| format!("{line}\n")));
    let test = Test::new().with_script(DENY_ALL).file("~/.copilot/session-state/s/events.jsonl", lines);
    assert_eq!(replayed(&test, &["--agent", "copilot"]), ["copilot P ls", "copilot P P/a", "copilot P rm -- P/b"]);
    assert!(test.rhook(&["replay", "--agent", "opencode"]).failure().stderr.contains("keeps no transcripts"));
}
