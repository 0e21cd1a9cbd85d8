use crate::support::Test;
use rhook::model::KINDS;
use serde_json::json;

#[test]
fn the_scaffold_of_any_event_is_clean_and_passes_its_examples() {
    let matchers = [
        "PreToolUse(Edit|Write)",
        "PreToolUse(Read)",
        "PreToolUse(NotebookEdit)",
        "PreToolUse(WebFetch)",
        "PreToolUse(mcp__github__.*)",
        "PreToolUse(^mcp__(db|cache)__)",
        "PostToolUse(Edit)",
        "PermissionRequest(Write)",
        "SessionStart(resume|compact)",
        "FileChanged(.envrc)",
    ];
    let events = Vec::from_iter(KINDS.iter().map(|kind| kind.name).chain(matchers));
    let test = Test::new();
    for (index, event) in events.iter().enumerate() {
        test.rhook(&["new", &format!("hook-{index}"), "--on", event]).success();
    }
    test.rhook(&["check"]).success().shows(&format!("{} files checked: 0 errors, 0 warnings", events.len()));
    test.rhook(&["test"]).success().shows(&format!("{} passed, 0 failed", 2 * events.len()));
}

#[test]
fn a_new_hook_is_live_and_leaves_ordinary_calls_alone() {
    let test = Test::new();
    test.rhook(&["new", "mine"]).success().shows("Created ~/.claude/hooks/mine.rhai").shows("`rhook install`");
    test.bash("example-tool -f").denied("[pre:bash:mine]");
    test.bash("ls").silent();
    test.rhook(&["install"]).success();
    assert!(!test.read("~/.claude/settings.json").contains("TeammateIdle"));
    test.rhook(&["new", "second", "--on", "TeammateIdle"]).success();
    assert!(test.read("~/.claude/settings.json").contains("TeammateIdle"));
}

#[test]
fn the_scaffold_for_worktrees_makes_one() {
    let test = Test::new().repo();
    test.git(&["commit", "--allow-empty", "-m", "Start"]);
    test.rhook(&["new", "mine", "--on", "WorktreeCreate"]).success();
    let output = test.send_with(":event WorktreeCreate", json!({ "name": "topic" })).success();
    assert_eq!(output.stdout, "~/project/.claude/worktrees/topic\n");
    assert!(test.path(".claude/worktrees/topic/.git").exists());
}

#[test]
fn it_writes_where_it_is_told_to() {
    let test = Test::new();
    let printed = test.rhook(&["new", "mine", "--print"]).success().stdout;
    assert_eq!(test.files(), [test.project.as_path()]);
    test.rhook(&["new", "drafts/mine.rhai"]).success();
    test.rhook(&["new", "mine", "--project"]).success().shows("`rhook trust`");
    assert_eq!([test.read("drafts/mine.rhai"), test.read(".claude/hooks/mine.rhai")], [printed.clone(), printed]);
}

#[test]
fn it_replaces_no_file_and_no_hook() {
    let test = Test::new().user_hook("mine", "// My work.");
    test.rhook(&["new", "mine"]).refused("exists already");
    assert_eq!(test.read("~/.claude/hooks/mine.rhai"), "// My work.");
    test.rhook(&["new", "dangerous-command"]).refused("`rhook eject`");
    for name in ["two words", ".hidden", "mine.test", "a:b", ""] {
        test.rhook(&["new", name]).refused("cannot name a hook");
    }
    test.rhook(&["new", "other", "--on", "Stp"]).refused("did you mean `Stop`?");
}

#[test]
fn a_projects_hook_can_be_named_while_it_is_not_trusted() {
    let test = Test::new();
    test.rhook(&["new", "ours", "--project"]).success();
    test.write(".claude/hooks/ours.test.rhai", r#"scenario("quiet", || { send("ls").expect("silent"); });"#);
    test.rhook(&["check", "ours"]).success().shows("1 file checked");
    test.rhook(&["test", "pre:bash:ours"]).success().shows("3 passed");
    test.rhook(&["try", "--script", "ours", "example-tool -f"]).success().shows("deny  pre:bash:ours");
    assert_eq!(test.bash("example-tool -f").verdict(), "none");
    test.rhook(&["disable", "ours"]).success();
    test.rhook(&["trust"]).success();
    test.bash("example-tool -f").silent();
    test.rhook(&["test", "uors"]).refused("did you mean `ours`?");
}
