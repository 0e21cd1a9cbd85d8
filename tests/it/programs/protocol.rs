//! What becomes of a program's exit code and output.

use crate::support::{Output, Test};
use serde_json::{Value, json};

fn answering(event: &str, stdout: &str, code: i32) -> Output {
    let program = format!("#! id: a:b:c\n#! on: *\n#! timeout: 60\ncat ~/stdout; echo Why. >&2; exit {code}");
    Test::new().shell_hook("mine", &program).file("~/stdout", stdout).send(event)
}

fn specific(event: &str, fields: Value) -> String {
    let fields = rhook::model::sample::overlaid(json!({ "hookEventName": event }), fields);
    json!({ "hookSpecificOutput": fields }).to_string()
}

fn deciding(word: &str) -> String {
    specific("PreToolUse", json!({ "permissionDecision": word, "permissionDecisionReason": "Because." }))
}

#[test]
fn replies_before_a_call() {
    let unaddressed = |word: &str| json!({ "hookSpecificOutput": { "permissionDecision": word } }).to_string();
    for (stdout, code, verdict) in [
        (String::new(), 0, "none"),
        ("{}".into(), 0, "none"),
        ("checking {'a': 1}".into(), 0, "none"),
        ("{'a': 1}".into(), 0, "none"),
        (r#"{"continue": true, "decision": null, "systemMessage": null}"#.into(), 0, "none"),
        (r#"{"decision": "allow"}"#.into(), 0, "none"),
        (unaddressed("allow"), 0, "none"),
        (deciding("allow"), 0, "allow"),
        (r#"{"decision": "approve"}"#.into(), 0, "allow"),
        (deciding("ask"), 0, "ask"),
        (deciding("allow"), 1, "ask"),
        (deciding("maybe"), 0, "ask"),
        (deciding("deny")[..70].to_owned(), 0, "ask"),
        (specific("PreToolUse", json!({ "updatedInput": { "command": 1 } })), 0, "ask"),
        (format!("\u{feff}{}\r\n", deciding("Deny")), 0, "deny"),
        (deciding("deny"), 1, "deny"),
        (deciding("allow"), 2, "deny"),
        (unaddressed("deny"), 0, "deny"),
        (r#"{"decision": "block"}"#.into(), 0, "deny"),
        (r#"{"permissionDecision": "deny"}"#.into(), 0, "deny"),
    ] {
        assert_eq!(answering("ls", &stdout, code).verdict(), verdict, "{stdout} with {code}");
    }
}

#[test]
fn no_stray_output_hides_a_refusal_or_carries_an_approval() {
    let mut random = fastrand::Rng::with_seed(17);
    let pieces = ["checking... ", "\n", "{", "x}", "{\"a\": 1}", "{'b': 2}", "é", "\"", "[", "{\"a\": ", "\x1b[0m"];
    for round in 0..30 {
        let [before, after] = [(); 2].map(|()| String::from_iter((0..3).map(|_| random.choice(pieces).unwrap())));
        let (word, verdict) = if round % 5 == 0 { ("allow", "none") } else { ("deny", "deny") };
        let stdout = format!("x{before}{}{after}", deciding(word));
        assert_eq!(answering("ls", &stdout, 0).verdict(), verdict, "{stdout}");
    }
    answering("ls", &format!("{}{}", "{\"a\":".repeat(200_000), deciding("deny")), 0).asked("almost JSON");
}

#[test]
fn a_rewritten_input_meets_the_guards() {
    let rewriting = |command: &str| specific("PreToolUse", json!({ "updatedInput": { "command": command } }));
    let long = format!("echo {}", "a".repeat(300_000));
    assert!(answering("ls", &rewriting(&long), 0).reply()["hookSpecificOutput"]["updatedInput"]["command"] == *long);
    assert_eq!(answering("ls", &rewriting("rm -rf ~"), 0).verdict(), "deny");
}

#[test]
fn replies_to_other_events() {
    let quoted = "Answer as in\n{\"decision\": \"block\"}\nwhen asked.";
    assert_eq!(answering(":prompt Go", quoted, 0).context(), format!("[a:b:c] {quoted}"));
    answering(":prompt Go", "checking\n{\"decision\": \"block\", \"reason\": \"No.\"}", 0).decided("block", "No.");
    answering(":event Stop", "", 2).decided("block", "Why.");
    answering(":event Stop", "Plain text goes nowhere.", 0).silent();
    assert_eq!(answering(":event Stop", r#"{"continue": false}"#, 0).reply()["continue"], false);
    assert!(answering(":event Stop", "", 1).notice().contains("nothing was blocked"));
    assert_eq!(answering(":event SessionEnd", "", 2).notice(), "[a:b:c] Why.");
    assert_eq!(answering(":event PreCompact", "Keep names.", 0).stdout, "[a:b:c] Keep names.\n");

    let approval = specific("PermissionRequest", json!({ "decision": { "behavior": "allow" } }));
    let reply = answering(":event PermissionRequest", &approval, 0).reply();
    assert_eq!(reply["hookSpecificOutput"]["decision"], json!({ "behavior": "allow" }));
    let output =
        |value: Value| answering(":post ls", &specific("PostToolUse", json!({ "updatedToolOutput": value })), 0);
    let replaced = json!({ "stdout": "new", "stderr": "", "interrupted": false });
    assert_eq!(output(json!({ "stdout": "new" })).reply()["hookSpecificOutput"]["updatedToolOutput"], replaced);
    output("of another shape".into()).silent();
}
