use crate::support::{CHECKOUT, Test};
use serde_json::{Value, json};
use std::fs;

const HOOK: &str = r#"//! id: pre:bash:shop
//! on: PreToolUse(Bash)
//! rule: migrate ask Check the database.
//! rule: seed off (strict: ask, follows: migrate) This fills
//!   the test database.
//! setting: tools = ["a",
//!   "b"] # Programs
//!   that seed.
//! example: none a
//! example: strict:ask b
for cmd in commands() { if cmd.name in setting("tools") { report("seed", cmd); } }
if command() == "level" { deny(rule_level("seed")); }
"#;

fn shop(profile: &str, levels: &str) -> Test {
    let test = Test::new().user_hook("shop", HOOK).env("OCTO_HOOK_PROFILE", profile);
    test.config(&format!("[shop]\nrules = {{ {levels} }}"))
}

#[test]
fn a_rule_may_have_another_level_under_strict() {
    shop("standard", "").bash("b").silent();
    shop("strict", "").bash("b").asked("This fills the test database.");
    shop("standard", "").bash("level").denied("off");
    shop("strict", "").bash("level").denied("ask");
    assert!(shop("standard", "").rhook(&["test"]).success().stdout.contains("2 passed"));
}

#[test]
fn a_configured_level_holds_in_every_profile_and_for_the_rules_that_follow() {
    for profile in ["standard", "strict"] {
        shop(profile, "seed = 'off'").bash("a").silent();
        shop(profile, "migrate = 'off'").bash("a").silent();
        shop(profile, "migrate = 'deny'").bash("a").denied("seed");
        shop(profile, "migrate = 'deny', seed = 'ask'").bash("a").asked("seed");
    }
}

#[test]
fn a_case_names_its_rule_and_its_strict_verdict() {
    let test = shop("standard", "");
    let run = |keys: &str| {
        test.write("cases.jsonl", format!(r#"{{"tool": "Bash", "input": {{"command": "a"}}, {keys}}}"#));
        test.rhook(&["test", "cases.jsonl"])
    };
    run(r#""expect": "none", "strict": "ask", "rule": "seed""#).success();
    for (keys, message) in [
        (r#""expect": "none", "strict": "deny""#, "expected deny, got ask"),
        (r#""expect": "none", "strict": "ask", "rule": "migrate""#, "expected the rule migrate, got seed"),
        (r#""expect": "none", "rule": "seed""#, "expected the rule seed, got none"),
        (r#""expect": "none", "rule": 1"#, "`rule` must be text"),
    ] {
        assert!(run(keys).failure().stdout.contains(message), "{keys}");
    }
}

/// Each file, the cases at its top that the first release had, and how many of those it stopped.
const RELEASED: [(&str, usize, usize); 8] = [
    ("dangerous-command", 553, 390),
    ("git-workflow", 120, 89),
    ("guards", 334, 177),
    ("independent-hard", 599, 299),
    ("independent", 446, 222),
    ("protected-paths", 182, 125),
    ("tools", 237, 173),
    ("unusual", 349, 266),
];

#[test]
fn what_the_first_release_stopped_is_stopped_under_strict() {
    let mut lines = vec![json!({"world": {"profile": "strict"}}).to_string()];
    for (file, released, stopped) in RELEASED {
        let text = fs::read_to_string(format!("{CHECKOUT}/tests/cases/{file}.jsonl")).unwrap();
        let cases = text.lines().take(released).map(|line| serde_json::from_str::<Value>(line).unwrap());
        let stops = cases.filter_map(|case| {
            let verdict = case.get("strict").unwrap_or(&case["expect"]);
            let strict = json!({"tool": case["tool"], "input": case["input"], "expect": verdict});
            (verdict == "deny" || verdict == "ask").then(|| strict.to_string())
        });
        let stops: Vec<String> = stops.collect();
        assert!(stops.len() >= stopped, "{file}: a case that is now silent by default needs a `strict` verdict");
        lines.extend(stops);
    }
    Test::new().file("strict.jsonl", lines.join("\n")).rhook(&["test", "strict.jsonl"]).success();
}
