use super::fake_token;
use crate::support::Test;
use serde_json::{Value, json};
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

const RULES: &str = r#"//! rule: no-npm deny Use pnpm.
//! rule: make ask It is slow.
for cmd in commands("npm") { report("no-npm", cmd); }
for cmd in commands("make") { report("make", cmd); }
if command() == "crash" { throw "broken"; }
if command() == "hint" { context("A hint."); }"#;

fn log_path(test: &Test) -> PathBuf {
    let state = if cfg!(target_os = "macos") { "Library/Application Support" } else { ".local/state" };
    test.home.join(state).join("rhook/decisions.jsonl")
}

fn commands(test: &Test, filters: &[&str]) -> Vec<String> {
    let entries = test.rhook(&[&["log", "--json"], filters].concat()).json_lines();
    entries.iter().map(|entry| entry["input"]["command"].as_str().unwrap_or("-").to_owned()).collect()
}

#[test]
fn only_decisions_and_failures_are_logged_and_only_for_the_user_to_read() {
    let test = Test::with_mine(RULES);
    test.bash("ls").silent();
    assert_eq!(test.bash("hint").context(), "[pre:bash:mine] A hint.");
    test.rhook(&["try", "--live", "npm ci"]).success();
    assert!(!log_path(&test).exists());
    test.rhook(&["log"]).success().shows("No hook has decided or failed yet.");

    test.bash("npm ci").denied("Use pnpm.");
    let mut entry = test.rhook(&["log", "--json"]).reply();
    assert!(entry["time"].take().as_i64().unwrap() > 1_700_000_000);
    assert!(entry["call"].take().as_str().unwrap().starts_with("call:"));
    let finding = json!({
        "hook": "pre:bash:mine", "verdict": "deny", "rule": "no-npm", "reason": "no-npm: `npm ci`. Use pnpm.",
        "file": "~/.claude/hooks/mine.rhai", "line": 5, "pattern": "npm ci",
    });
    let expected = json!({
        "v": 1, "time": null, "event": "PreToolUse", "session": "sample-session", "cwd": "~/project",
        "tool": "Bash", "input": { "command": "npm ci" }, "verdict": "deny", "findings": [finding],
        "project": "~/project", "call": null,
    });
    assert_eq!(entry, expected);
    let mode = |path: &std::path::Path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    assert_eq!([mode(&log_path(&test)), mode(log_path(&test).parent().unwrap())], [0o600, 0o700]);
}

#[test]
fn filters_choose_entries_and_counts_group_them() {
    let test = Test::with_mine(RULES);
    for command in ["npm ci", "make", "crash", "npm i && npm test"] {
        test.bash(command).success();
    }
    test.send_with(":read /srv/id_rsa", json!({ "session_id": "other-1", "cwd": "/srv" })).denied("");
    let filters: &[(&[&str], &[&str])] = &[
        (&["--rule", "no-npm"], &["npm ci", "npm i && npm test"]),
        (&["--hook", "mine", "--verdict", "ask"], &["make", "crash"]),
        (&["--verdict", "failed"], &["crash"]),
        (&["--tool", "read"], &["-"]),
        (&["--session", "other"], &["-"]),
        (&["--here", "-n", "1"], &["npm i && npm test"]),
        (&["--since", "1h", "--rule", "make"], &["make"]),
        (&["--since", "2999-01-01"], &[]),
        (&["--event", "Stop"], &[]),
    ];
    for (filter, expected) in filters {
        assert_eq!(commands(&test, filter), *expected, "{filter:?}");
    }
    let counts = " count  verdict  hook           rule
     2  deny     pre:bash:mine  no-npm
     1  ask      pre:bash:mine  -
     1  failed   pre:bash:mine  -
     1  ask      pre:bash:mine  make
";
    assert_eq!(test.rhook(&["log", "--counts", "--hook", "pre:bash:mine"]).stdout, counts);
    let first = json!({ "count": 2, "verdict": "deny", "hook": "pre:bash:mine", "rule": "no-npm" });
    assert_eq!(test.rhook(&["log", "--counts", "--json"]).json_lines()[0], first);
    test.rhook(&["log", "--rule", "make"]).shows("#4 ").shows("ask   PreToolUse(Bash) make\n").shows("mine.rhai:6");
    test.rhook(&["log", "--since", "lately"]).refused("as in 30m");
}

#[test]
fn secrets_are_redacted_wherever_the_cut_falls() {
    let (test, token) = (Test::with_mine("deny(command());"), fake_token());
    for padding in [0, 970, 3970] {
        test.bash(&format!("echo {} {token}", "x".repeat(padding))).denied("");
    }
    let text = fs::read_to_string(log_path(&test)).unwrap();
    assert!(text.contains("[redacted ") && !text.contains(&token[..10]), "{text}");
}

#[test]
fn no_prompt_and_no_file_content_is_logged() {
    let transcript = json!({ "type": "user", "message": { "content": "my private words" } });
    let test = Test::new()
        .file("past.jsonl", format!("{transcript}\n"))
        .file("~/.claude/hooks/lib/past.rhai", "fn words() { transcript_messages(1)[0].text }")
        .user_hook("quotes", "//! on: UserPromptSubmit\nblock(prompt().to_upper());")
        .user_hook("throws", "//! on: UserPromptSubmit\nthrow prompt();")
        .user_hook("plain", "//! on: UserPromptSubmit\nblock(\"Not today.\");")
        .user_hook("agent", "//! on: PreToolUse(Agent|Write)\ndeny(tool_input().prompt ?? \"No.\");")
        .user_hook("stop", "//! on: Stop\nimport \"lib/past\" as past;\nblock(past::words());");
    test.send(":prompt my private words").decided("block", "MY PRIVATE WORDS");
    test.send(r#":tool Agent {"prompt": "my private words"}"#).denied("my private words");
    test.send(":write notes.txt my private words").denied("No.");
    test.send_with(":event Stop", json!({ "transcript_path": test.path("past.jsonl") })).decided("block", "private");
    let text = fs::read_to_string(log_path(&test)).unwrap();
    assert_eq!(text.lines().count(), 4);
    assert!(text.contains("Not today.") && !text.to_lowercase().contains("private words"), "{text}");
}

#[test]
fn a_full_log_is_set_aside_and_damaged_lines_are_counted() {
    let test = Test::with_mine(RULES);
    test.bash("npm ci").denied("");
    let line = fs::read_to_string(log_path(&test)).unwrap();
    for command in ["npm one", "npm two"] {
        fs::write(log_path(&test), format!("{}\n{line}", "x".repeat(2 << 20))).unwrap();
        test.bash(command).denied("");
    }
    test.bash("npm three").denied("");
    assert_eq!(commands(&test, &[]), ["npm ci", "npm two", "npm three"]);
    test.rhook(&["log"]).stderr("Skipped 1 line of the log that could not be read.\n");
}

#[test]
fn a_huge_command_makes_a_small_entry() {
    let test = Test::with_mine("for n in 0..50 { deny(`${n} ${command()}`); }");
    test.send_with(&format!("echo {}", "é".repeat(100_000)), Value::Null).denied("");
    assert!(fs::metadata(log_path(&test)).unwrap().len() < 64 << 10);
}

#[test]
fn a_log_that_cannot_be_written_changes_no_verdict() {
    let test = Test::with_mine(RULES);
    fs::create_dir_all(log_path(&test)).unwrap();
    test.bash("npm ci").denied("Use pnpm.");
    fs::remove_dir(log_path(&test)).unwrap();
    test.output(test.command("mkfifo").arg(log_path(&test)), b"").success();
    test.bash("npm ci").denied("Use pnpm.");
    test.rhook(&["log"]).refused("not a regular file");
}
