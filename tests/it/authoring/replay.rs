use super::{EFFECTS, HEADER, fake_token};
use crate::support::{CHECKOUT, Test};
use serde_json::{Value, json};

const RULES: &str = r#"//! rule: no-npm deny Use pnpm.
for cmd in commands("npm") { report("no-npm", cmd); }
if command() == "make" { ask("It is slow."); }"#;

/// The line that Claude Code writes for a shell command.
pub fn call(command: &str, cwd: &str) -> String {
    let block = json!({ "type": "tool_use", "id": "toolu_1", "name": "Bash", "input": { "command": command } });
    let line = json!({
        "type": "assistant", "sessionId": "one", "cwd": cwd, "timestamp": "2026-05-01T10:00:00.000Z",
        "message": { "content": [block] },
    });
    format!("{line}\n")
}

fn with_session(test: Test, name: &str, commands: &[&str]) -> Test {
    let lines = String::from_iter(commands.iter().map(|command| call(command, "/srv/shop")));
    test.file(&format!("~/.claude/projects/-srv-shop/{name}.jsonl"), lines)
}

fn report(test: &Test, args: &[&str]) -> Value {
    test.rhook(&[&["replay", "--json"], args].concat()).reply()
}

#[test]
fn past_calls_are_grouped_by_rule() {
    let test = with_session(Test::with_mine(RULES), "a", &["npm ci", "ls", "npm ci", "make"]);
    let test = with_session(test, "a/subagents/agent-1", &["npm i && npm test"]);
    let expected = "     3  deny   pre:bash:mine  rule no-npm
        no-npm: `npm ci`. Use pnpm.
        Bash: npm ci  in /srv/shop
        Bash: npm i && npm test  in /srv/shop

     1  ask    pre:bash:mine  ~/.claude/hooks/mine.rhai:5
        It is slow.
        Bash: make  in /srv/shop

5 tool calls in 2 transcripts: 3 deny, 1 ask, 1 none
";
    assert_eq!(test.rhook(&["replay"]).success().stderr("").stdout, expected);
    let group = &report(&test, &["--examples", "1"])["groups"][0];
    assert_eq!((&group["rule"], &group["count"]), (&json!("no-npm"), &json!(3)));
    assert_eq!(group["examples"].as_array().unwrap().len(), 1);
    assert_eq!(["2026-04-01", "2026-06-01"].map(|day| report(&test, &["--since", day])["calls"].take()), [5, 0]);
}

#[test]
fn a_draft_can_be_tried_alone_on_a_real_transcript() {
    let test = Test::new().file("draft.rhai", "ask(tool_name());");
    let transcript = format!("{CHECKOUT}/tests/events/transcript.jsonl");
    let found = report(&test, &["--script", "draft.rhai", &transcript]);
    assert_eq!([&found["calls"], &found["verdicts"]["ask"], &found["unreadable_lines"]], [6, 6, 0]);
    let test = test.env("OCTO_HOOK_PROFILE", "strict");
    assert_eq!(report(&test, &[&transcript])["groups"][0]["rule"], "secret-file");
}

#[test]
fn lines_that_cannot_be_read_are_skipped_and_counted() {
    let good = call("npm ci", "/srv");
    let no_command = good.replace("\"command\"", "\"cmd\"");
    let parts: [&[u8]; 7] = [
        "\u{feff}".as_bytes(),
        good.as_bytes(),
        b"\xff\xfe not text\n\n{\"type\":\"system\"}\r\n",
        no_command.as_bytes(),
        &good.replace('\n', "\r\n").into_bytes(),
        good.as_bytes(),
        &good.as_bytes()[..good.len() - 20],
    ];
    let test = Test::with_mine(RULES).file("past.jsonl", parts.concat());
    test.rhook(&["replay", "past.jsonl"])
        .success()
        .shows("3 tool calls in 1 transcript: 3 deny")
        .shows("Skipped 3 lines");
}

#[test]
fn each_call_meets_the_hooks_of_its_own_project() {
    let test = Test::new().file(".claude/hooks/mine.rhai", format!("{HEADER}deny(\"Here only.\");"));
    test.rhook(&["trust"]).success();
    test.write("here.jsonl", call("ls", test.project.to_str().unwrap()));
    test.write("there.jsonl", call("ls", "/srv/shop"));
    test.rhook(&["replay", "."]).shows("2 tool calls in 2 transcripts: 1 deny, 0 ask, 1 none");
}

#[test]
fn it_changes_nothing_and_shows_no_secret() {
    let token = fake_token();
    let test = Test::with_mine(&format!("{EFFECTS} deny(command());"));
    test.write("past.jsonl", call(&format!("touch marker {token}"), test.project.to_str().unwrap()));
    let before = test.files();
    let output = test.rhook(&["replay", "past.jsonl"]).shows("[redacted ").shows("may be incomplete for 1 call");
    assert!(!output.stdout.contains(&token));
    assert_eq!(test.files(), before);
}

#[test]
fn a_script_that_cannot_run_is_reported_before_any_work() {
    let test = with_session(Test::new().file("draft.rhai", "let = 1;"), "a", &["ls"]);
    test.rhook(&["replay", "--script", "draft.rhai"]).refused("draft.rhai:1:5");
    test.rhook(&["replay", "--script", "auto-format"]).refused("does not listen to PreToolUse");
    test.rhook(&["replay", "--script", "extended-security-scan"]).refused("not in the standard profile");
    test.rhook(&["replay", "--script", "extended-security-scan", "--profile", "strict"]).success();
    test.rhook(&["replay", "none.jsonl"]).refused("cannot read the transcripts in none.jsonl");
    Test::new().rhook(&["replay"]).refused("there are no transcripts");
}

#[test]
fn a_subagents_call_in_a_progress_line_counts_once() {
    let progress = |subagent: &str, command: &str| {
        let inner: Value = serde_json::from_str(&call(command, "")).unwrap();
        let message = json!({ "type": "assistant", "message": inner["message"] });
        let data = json!({ "type": "agent_progress", "agentId": subagent, "message": message });
        format!("{}\n", json!({ "type": "progress", "sessionId": "one", "cwd": "/srv/shop", "data": data }))
    };
    let test =
        Test::with_mine(RULES).file("past/one.jsonl", [progress("a1", "npm ci"), progress("a2", "make")].concat());
    test.rhook(&["replay", "past"]).shows("2 tool calls in 1 transcript: 1 deny, 1 ask").shows("in /srv/shop");
    test.write("past/one/subagents/agent-a2.jsonl", call("make", "/srv/shop"));
    test.rhook(&["replay", "past"]).shows("2 tool calls in 2 transcripts: 1 deny, 1 ask");
}
