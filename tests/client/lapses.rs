//! Ordinary ways of working in which the hooks must go on holding.

use crate::driver::{Session, Step, bash};
use crate::support::Test;
use crate::{ALLOWED, assert_has, assert_lacks, client, scratch};
use serde_json::json;

const ASKER: &str = "//! id: pre:tool:asker\n//! on: PreToolUse\nif json_string(tool_input()).contains(\"asked\") { ask(\"Really?\"); }";
const GUARD: &str =
    "//! id: pre:bash:team\n//! on: PreToolUse(Bash)\nif command().contains(\"stopped\") { deny(\"Not today.\"); }\n";

/// The client refuses bypassPermissions to root, so root starts it as another user of the same files.
fn as_ordinary_user(test: Test) -> Test {
    let become_user = r#"[ "$(id -u)" = 0 ] && set -- unshare --map-user=1000 --map-group=1000 "$@""#;
    test.program("client", &format!("set -- {:?} \"$@\"\n{become_user}\nexec \"$@\"", client()))
}

fn write(test: &Test, path: &str) -> Step {
    Step::Call("Write", json!({"file_path": test.path(path), "content": "asked"}))
}

fn commit(test: &Test) {
    test.git(&["add", "-A"]);
    test.git(&["commit", "-qm", "Hooks"]);
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn an_ask_holds_in_every_mode_beside_a_protected_path() {
    for mode in ["bypassPermissions", "default", "acceptEdits", "dontAsk", "plan", "auto"] {
        let test = as_ordinary_user(scratch().repo().user_hook("asker", ASKER).file(".vscode/a", ""));
        test.install(&[]);
        let lines = ["echo {} > .vscode/b", "mkdir .idea", "touch .npmrc", "cp .vscode/a b", "touch c~1", "true"];
        let calls = lines.map(|line| bash(&format!("{line} && touch asked")));
        let writes = [".claude/settings.local.json", "web/lefthook.toml", "plain.txt"];
        let script = calls.into_iter().chain(writes.map(|path| write(&test, path))).chain([bash("touch control")]);
        let flags = ["--permission-mode", mode, "--allowedTools", "Bash,Write"];
        let heard =
            Session::start(&test.path("~/bin/client"), &test.home, &test.project, &flags).turn("Go.", script).heard();
        assert!(!test.has("asked") && !writes.iter().any(|path| test.has(path)), "{mode}: {heard}");
        assert!(test.has("control") || mode == "plan", "{mode}: {heard}");
        assert_eq!(heard.contains("Claude Code does not ask"), mode == "bypassPermissions", "{mode}: {heard}");
    }
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_projects_hooks_hold_in_the_clients_worktree_tracked_or_not() {
    for is_tracked in [true, false] {
        let test = scratch().repo().file("README.md", "");
        test.write(if is_tracked { ".claude/hooks/team.rhai" } else { "a.txt" }, GUARD);
        commit(&test);
        test.write(".claude/hooks/team.rhai", GUARD);
        test.install(&[]);
        test.rhook(&["trust"]).success();
        let flags = [&ALLOWED[..], &["--worktree", "w"]].concat();
        let mut session = test.session_with(&flags);
        assert_has(&session.turn("Go.", [bash("touch stopped"), bash("touch control")]).heard(), "Not today.");
        assert!(test.has(".claude/worktrees/w/control") && !test.has(".claude/worktrees/w/stopped"));
    }
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_projects_hooks_hold_after_a_pull_has_changed_them() {
    let test = scratch().repo().file(".claude/hooks/team.rhai", GUARD);
    test.install(&[]);
    test.rhook(&["trust"]).success();
    let mut session = test.session();
    session.turn("Go.", [bash("touch control")]);
    test.write(".claude/hooks/team.rhai", format!("{GUARD}// A comment.\n"));
    let turn = session.turn("Again.", [bash("touch stopped"), bash("touch stopped")]);
    let replies = ["UserPromptSubmit", "PreToolUse"].map(|event| turn.replies(event).concat()).concat();
    assert_eq!(replies.matches("the trusted copy keeps running").count(), 1, "{replies}");
    assert!(test.has("control") && !test.has("stopped"));
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_teammate_without_rhook_works_on_unless_the_project_requires_it() {
    let test = scratch().repo();
    test.install(&["--project"]);
    std::fs::remove_file(test.path("~/bin/rhook")).unwrap();
    let turn = test.play([bash("touch worked")]);
    assert_has(&turn.replies("SessionStart").concat(), "To get it");
    assert!(turn.lines.iter().all(|line| line["subtype"] != "hook_response" || line["outcome"] == "success"));
    assert_lacks(&turn.heard(), "To get it");

    test.install(&["--project", "--require"]);
    assert_has(&test.play([bash("touch refused")]).heard(), "To get it");
    assert!(test.has("worked") && !test.has("refused"));
}
