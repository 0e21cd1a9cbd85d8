//! A home with five hooks in three languages, before `rhook adopt`, after it, and after `uninstall`.

use crate::driver::{Step, bash};
use crate::support::Test;
use crate::{assert_has, scratch};
use serde_json::json;

const GUARD: &str = r#"
import json, sys
command = json.load(sys.stdin)["tool_input"]["command"]
if "crash" in command:
    raise KeyError("out of order")
if "refused" in command:
    print(json.dumps({"hookSpecificOutput": {
        "hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "Python objects."}}))
else:
    print("{}")
"#;

const REWRITER: &str = r#"
const input = JSON.parse(require("fs").readFileSync(0, "utf8")).tool_input;
const updatedInput = { ...input, content: input.content.toUpperCase() };
console.log(JSON.stringify({ hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput } }));
"#;

const STOPPER: &str = r#"
import json, sys
if not json.load(sys.stdin)["stop_hook_active"]:
    print("Run the tests first.", file=sys.stderr)
    sys.exit(2)
"#;

fn home_with_hooks() -> Test {
    let test = scratch().file("~/.claude/hooks/guard.py", GUARD).file("~/.claude/hooks/stop.py", STOPPER);
    let test = test.file("~/.claude/hooks/upper.js", REWRITER);
    let line = |command: &str| json!([{ "type": "command", "command": command }]);
    let node = json!([{ "type": "command", "command": "node", "args": [test.path("~/.claude/hooks/upper.js")] }]);
    let record = r#"echo "$TEAM $ANTHROPIC_API_KEY ${CLAUDE_PROJECT_DIR##*/}" >> recorded"#;
    let hooks = json!({
        "PreToolUse": [
            { "matcher": "Bash", "hooks": line("python3 ~/.claude/hooks/guard.py") },
            { "matcher": "Write", "hooks": node },
        ],
        "PostToolUse": [{ "matcher": "Write|Edit", "hooks": line(record) }],
        "UserPromptSubmit": [{ "hooks": line("echo The sprint ends on Friday.") }],
        "Stop": [{ "hooks": line("python3 ~/.claude/hooks/stop.py") }],
    });
    test.file("~/.claude/settings.json", format!("{:#}\n", json!({ "env": { "TEAM": "web" }, "hooks": hooks })))
}

/// What a session left on disk and what the model heard, a line each, and then whether the crash let its call run.
fn observed(test: &Test) -> (Vec<String>, bool) {
    let write = Step::Call("Write", json!({ "file_path": test.path("note"), "content": "quiet" }));
    let heard = test.play([bash("touch refused"), bash("touch control"), bash("touch crash"), write]).heard();
    let taken = |name: &str| {
        let text = std::fs::read_to_string(test.path(name)).ok()?;
        std::fs::remove_file(test.path(name)).unwrap();
        Some(format!("{name}: {}", text.trim()))
    };
    let files = ["refused", "control", "note", "recorded"].into_iter().filter_map(taken);
    let said =
        ["Python objects.", "The sprint ends", "Run the tests first."].into_iter().filter(|it| heard.contains(it));
    (files.chain(said.map(str::to_owned)).collect(), taken("crash").is_some())
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn adopted_hooks_behave_the_same_but_for_a_crash_and_the_profile() {
    let test = home_with_hooks();
    let settings = test.read("~/.claude/settings.json");
    let expected = [
        "control: ",
        "note: QUIET",
        "recorded: web dummy project",
        "Python objects.",
        "The sprint ends",
        "Run the tests first.",
    ];
    assert_eq!(observed(&test), (expected.map(str::to_owned).into(), true));

    assert_has(&test.rhook(&["adopt", "--yes"]).success().stdout, "Adopted 5 hooks.");
    assert_eq!(observed(&test), (expected.map(str::to_owned).into(), false));
    assert_has(&test.rhook(&["log", "--verdict", "failed"]).stdout, "adopted:pretooluse:guard");

    test.write(".claude/settings.local.json", json!({ "env": { "OCTO_HOOK_PROFILE": "minimal" } }).to_string());
    assert_eq!(observed(&test), (["refused: ", "control: ", "note: quiet"].map(str::to_owned).into(), true));

    test.rhook(&["uninstall"]).success();
    assert_eq!(test.read("~/.claude/settings.json"), settings);
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_hook_on_every_event_disturbs_nothing_and_an_async_one_outlives_its_event() {
    let audit = std::fs::read_to_string(format!("{}/cookbook/audit-log.rhai", crate::support::CHECKOUT)).unwrap();
    let late = "#! id: a:b:late\n#! on: UserPromptSubmit\n#! async: true\n#! timeout: 60\n\
                #! command: until [ -e control ]; do sleep 0.05; done; touch late\n";
    let test = scratch().user_hook("audit", &audit).file("~/.claude/hooks/late.hook", late);
    test.install(&[]);
    test.play([bash("touch control"), bash("timeout 60 sh -c 'until [ -e late ]; do sleep 0.05; done'")]);
    assert!(test.has("late"));
    let log = std::fs::read_dir(test.path("~/.claude/audit")).unwrap().next().unwrap().unwrap().path();
    let log = std::fs::read_to_string(log).unwrap();
    for part in ["SessionStart", "UserPromptSubmit", "touch control", "PostToolBatch", "Stop"] {
        assert_has(&log, part);
    }
}
