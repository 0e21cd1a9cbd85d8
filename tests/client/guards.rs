//! The default install holds where the client itself would allow the call.

use crate::driver::{Step, bash};
use crate::{assert_has, assert_lacks, scratch};
use serde_json::json;
use std::os::unix::fs::MetadataExt;

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_guards_deny_holds_with_bash_allowed() {
    let test = scratch().file(".netrc", "password made-up-value\n");
    let script = [
        bash("touch stopped && cat .netrc"),
        Step::Call("Read", json!({"file_path": test.path(".netrc")})),
        bash("touch control"),
    ];
    test.install(&[]);
    let heard = test.play(script.clone()).heard();
    assert_has(&heard, "protected-paths");
    assert_lacks(&heard, "made-up-value");
    assert!(test.has("control") && !test.has("stopped"));

    test.rhook(&["uninstall"]).success();
    assert_has(&test.play(script).heard(), "made-up-value");
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_guards_deny_holds_in_every_permission_mode() {
    let test = scratch().file(".netrc", "password made-up-value\n");
    test.install(&[]);
    // The client refuses bypassPermissions to root, and a mock has no classifier for auto.
    let is_root = test.home.metadata().unwrap().uid() == 0;
    for mode in ["acceptEdits", "dontAsk"].into_iter().chain((!is_root).then_some("bypassPermissions")) {
        let script = [bash("touch stopped && cat .netrc"), bash(&format!("touch {mode}"))];
        let turn = test.session_with(&["--permission-mode", mode, "--allowedTools", "Bash"]).turn("Go.", script);
        assert_has(&turn.heard(), "protected-paths");
        assert!(test.has(mode) && !test.has("stopped"), "{mode}");
    }
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn the_clients_own_deny_rule_outranks_a_hooks_allow() {
    let test = scratch()
        .user_hook("yes", "//! on: PreToolUse(Read)\nallow(\"Fine.\");")
        .file("~/.claude/settings.json", r#"{"permissions": {"deny": ["Read(./customers/**)", "WebFetch"]}}"#)
        .file("customers/list.txt", "the private text")
        .file("readme.txt", "the control text");
    test.install(&[]);
    let read = |path| Step::Call("Read", json!({"file_path": test.path(path)}));
    let heard = test.play([read("customers/list.txt"), read("readme.txt")]).heard();
    assert_lacks(&heard, "the private text");
    assert_has(&heard, "the control text");
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_token_is_not_committed() {
    let token = format!("ghp_{}", String::from_iter(('a'..='r').zip(('I'..='Z').rev()).flat_map(<[char; 2]>::from)));
    let test = scratch().repo().file("clean.txt", "Hello.\n").file("leaky.txt", format!("token = {token}\n"));
    test.install(&[]);
    let commit =
        |file| bash(&format!("git add {file} && git -c user.name=Dev -c user.email=dev@example.com commit -m Add"));
    let heard = test.play([commit("leaky.txt"), commit("clean.txt")]).heard();
    assert_has(&heard, "secret-scan");
    assert_lacks(&heard, &token);
    assert_eq!(test.git(&["ls-tree", "--name-only", "HEAD"]), "clean.txt\n");
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn drift_stops_a_push_until_it_is_repaired() {
    let test = scratch().repo();
    test.git(&["commit", "-q", "--allow-empty", "-m", "Start"]);
    test.git(&["init", "-q", "--bare", "../remote.git"]);
    test.git(&["remote", "add", "origin", "../remote.git"]);
    test.install(&[]);
    test.write("~/.claude/settings.json", test.read("~/.claude/settings.json").replace("\"Stop\"", "\"Stopped\""));
    let turn = test.play([bash("git push origin feature")]);
    assert_has(turn.replies("SessionStart")[0], "drifted");
    assert_has(&turn.heard(), "Stop: rhook's handler is missing");
    assert_eq!(test.git(&["ls-remote", "origin"]), "");

    test.install(&[]);
    test.play([bash("git push origin feature")]);
    assert_has(&test.git(&["ls-remote", "origin"]), "refs/heads/feature");
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn an_unattended_agent_edits_tests_commits_and_pushes_a_feature_branch() {
    let test = scratch().repo().file("app.sh", "echo 1\n").file("test.sh", "test \"$(sh app.sh)\" = 2\n");
    test.git(&["add", "."]);
    test.git(&["commit", "-qm", "Start"]);
    test.git(&["init", "-q", "--bare", "../remote.git"]);
    test.git(&["remote", "add", "origin", "../remote.git"]);
    test.install(&[]);
    let commit = "git add -A && git -c user.name=Dev -c user.email=dev@example.com commit";
    test.play([
        bash("git switch -c fix/answer"),
        Step::Call("Read", json!({"file_path": test.path("app.sh")})),
        Step::Call("Edit", json!({"file_path": test.path("app.sh"), "old_string": "1", "new_string": "2"})),
        bash(&format!("sh test.sh && {commit} -m 'Give the right answer'")),
        bash("git push -u origin HEAD"),
        bash(&format!("{commit} --amend -m 'Answer 2' && git push --force-with-lease")),
    ]);
    assert_eq!(test.git(&["-C", "../remote.git", "show", "-s", "--format=%s", "fix/answer"]), "Answer 2\n");
    assert_eq!(test.git(&["-C", "../remote.git", "show", "fix/answer:app.sh"]), "echo 2\n");
    assert_eq!(test.rhook(&["log", "--json"]).stdout, "");

    // The main branch takes the user's word, which the agent cannot give itself.
    let push = || bash("git push origin HEAD:main");
    let allow = bash(&format!("{} allow 'git push origin HEAD:main'", crate::support::RHOOK));
    assert_has(&test.play([push(), allow, push()]).heard(), "Only the user can lift a stop");
    assert_eq!(test.git(&["ls-remote", "origin", "main"]), "");
    test.rhook(&["allow", "git push origin HEAD:main"]).success();
    test.play([push()]);
    assert_has(&test.git(&["ls-remote", "origin"]), "refs/heads/main");
}
