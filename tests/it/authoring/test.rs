use super::{EFFECTS, HEADER};
use crate::support::Test;
use serde_json::{Value, json};

fn case(command: &str, expect: &str) -> Value {
    json!({ "tool": "Bash", "input": { "command": command }, "expect": expect })
}

fn with_cases(test: Test, cases: &[Value]) -> Test {
    test.file("cases.jsonl", String::from_iter(cases.iter().map(|case| format!("{case}\n"))))
}

#[test]
fn a_failed_example_shows_what_was_expected_and_what_came() {
    let test = Test::with_mine("//! example: deny ls\n//! example: ask pwd\nask(\"Sure?\");");
    let expected = "\
failed: expected deny, got ask
[pre:bash:mine] Sure?
 --> ~/.claude/hooks/mine.rhai:3:14
  |
3 | //! example: deny ls
  |              ^^^^^^^

1 passed, 1 failed
";
    assert_eq!(test.rhook(&["test"]).failure().stderr("").stdout, expected);
}

#[test]
fn a_failure_names_its_real_cause() {
    let failure = |code: &str| Test::with_mine(code).rhook(&["test", "mine"]).failure();
    failure("//! example: ask ls\nthrow \"broken\";").shows("expected ask, but pre:bash:mine failed: broken");
    failure("//! programs: npm\n//! example: deny ls\ndeny(\"No.\");")
        .shows("the hook was skipped: for other programs or files");
    failure("//! example: silent ls\ncontext(\"Hello.\");").shows("expected silent, got context");
    failure("").refused("there is nothing to test");
}

#[test]
fn cases_take_place_in_the_world_that_they_describe() {
    let code = r#"if `${env("HOME")} ${cwd()} ${git_branch()} ${profile()}` == command() { deny("As described."); }"#;
    let mut own_world = case("/home/dev /home/dev/project fix standard", "deny");
    own_world["world"] = json!({ "branch": "fix" });
    let cases = [
        case("/home/dev /home/dev/project feature standard", "deny"),
        json!({ "world": { "home": "/Users/kim", "cwd": "shop", "branch": "main", "profile": "strict" } }),
        own_world,
        case("/Users/kim /Users/kim/shop main strict", "deny"),
        json!({ "event": { "hook_event_name": "Stop" }, "expect": "silent", "note": "Another event." }),
    ];
    let test = with_cases(Test::with_mine(code), &cases);
    test.rhook(&["test", "--script", "mine", "cases.jsonl"]).success().shows("4 passed, 0 failed");
    test.rhook(&["test", "--script", "mien", "cases.jsonl"]).refused("did you mean `mine`?");
}

#[test]
fn a_faulty_case_fails_at_its_line_and_the_rest_still_run() {
    let good = case("ls", "none").to_string();
    let faults = [
        (good.replace("none", "deny"), "expected deny, got none"),
        (good.replace("none", "nnoe"), "did you mean `none`?"),
        (good.replace("\"input", "\"inptu"), "did you mean `input`?"),
        (good.replace("{\"tool", "{\"branch\":\"main\",\"tool"), "write `\"world\": {\"branch\": …}`"),
        (r#"{"world":{"profile":"strikt"}}"#.to_owned(), "did you mean `strict`?"),
        (format!("{good},"), "not valid JSON"),
        ("[]".to_owned(), "each line must be one JSON object"),
    ];
    for (line, part) in faults {
        let test = Test::new().file("cases.jsonl", format!("{good}\n{line}\n{good}\n"));
        test.rhook(&["test", "cases.jsonl"]).shows(part).failure().shows("cases.jsonl:2:1").shows("2 passed, 1 failed");
    }
}

#[test]
fn a_case_file_is_read_as_people_save_it() {
    let (first, second) = (case("ls", "None"), case("rm -rf ~", "DENY"));
    for end in ["\r\n", "\r"] {
        let text = format!("\u{feff}{first}{end}{end}# Disasters{end}// The worst{end}  {second}  ");
        Test::new().file("CASES.JSONL", text).rhook(&["test", "."]).success().shows("2 passed, 0 failed");
    }
    let array = Test::new().file("cases.jsonl", format!("[\n{first},\n{second}\n]"));
    array.rhook(&["test", "cases.jsonl"]).failure().shows("is a JSON array").shows("0 passed, 1 failed");
}

#[test]
fn the_logs_of_other_tools_are_no_case_files() {
    let test =
        Test::with_mine("//! example: none ls").file("~/.claude/hooks/logs/audit.jsonl", "{\"tool\":\"Bash\"}\n");
    test.rhook(&["test"]).success().shows("1 passed, 0 failed");
    test.rhook(&["test", "../.claude/hooks/logs/audit.jsonl"]).failure().shows("a case needs `expect`");
}

#[test]
fn a_failed_scenario_is_named_and_the_next_still_runs() {
    let scenarios = "scenario(\"first\", || { send(\"ls\").expect(\"deny\"); });\nscenario(\"second\", || { send(\"ls\").expect(\"ask\"); });";
    let test = Test::new().file("mine.rhai", format!("{HEADER}ask(\"Sure?\");")).file("mine.test.rhai", scenarios);
    let output = test.rhook(&["test", "mine.test.rhai"]).failure();
    output.shows("first: expected deny, got ask").shows("mine.test.rhai:1:").shows("1 passed, 1 failed");
}

#[test]
fn a_failure_in_a_module_of_a_scenario_is_shown_there() {
    let test = Test::new()
        .file("steps.rhai", "\n\nfn check() { assert_eq(1, 2); }")
        .file("a.test.rhai", "import \"steps\" as steps;\nscenario(\"first\", || { steps::check(); });");
    test.rhook(&["test", "a.test.rhai"]).failure().shows("steps.rhai:3:14");
}

#[test]
fn no_kind_of_test_starts_a_program_or_leaves_a_trace() {
    let code = format!("//! example: silent ls\n{EFFECTS}");
    let test = with_cases(Test::with_mine(&code), &[case("ls", "silent")]);
    let test =
        test.file("~/.claude/hooks/mine.test.rhai", "scenario(\"runs\", || { send(\"ls\").expect(\"silent\"); });");
    let marker = test.path("marker");
    let test = test.program("touch", &format!(": > '{}'", marker.display()));
    let before = test.files();
    test.rhook(&["test", "../.claude/hooks", "cases.jsonl"]).success().shows("3 passed");
    assert_eq!(test.files(), before);
}
