//! What scripts store: locked, atomic, bounded and private.

use crate::support::Test;
use serde_json::json;
use std::fs;
use std::os::unix::fs::PermissionsExt;

const COUNTER: &str = r#"context(`${state_update(command(), "count", |old| (old ?? 0) + 1)}`);"#;

fn state_files(test: &Test) -> Vec<String> {
    rhook::sys::files::walk(test.path("~/.local/state/rhook/projects").to_str().unwrap()).unwrap()
}

#[test]
fn concurrent_updates_lose_nothing() {
    let test = Test::new().hook(format!("//! timeout: 60\n{COUNTER}"));
    let mut counts: Vec<String> = std::thread::scope(|scope| {
        let runs: Vec<_> = (0..64).map(|_| scope.spawn(|| test.bash("project").context())).collect();
        runs.into_iter().map(|run| run.join().unwrap()).collect()
    });
    counts.sort();
    counts.dedup();
    assert_eq!((counts.len(), test.bash("project").context().as_str()), (64, "[guard.rhai] 65"));
}

#[test]
fn scopes_are_kept_apart_and_a_project_spans_its_worktrees() {
    let test = Test::new().repo().hook(COUNTER);
    test.git(&["commit", "-q", "--allow-empty", "-m", "first"]);
    test.git(&["worktree", "add", "-q", "../linked"]);
    let count =
        |scope, session, dir| test.send_with(scope, json!({ "session_id": session, "cwd": test.path(dir) })).context();
    for (scope, expected) in [("session", ["1", "1", "2"]), ("worktree", ["1", "2", "1"]), ("project", ["1", "2", "3"])]
    {
        let counts = [("a", "~/project"), ("b", "~/project"), ("a", "~/linked")]
            .map(|(session, dir)| count(scope, session, dir));
        assert_eq!(counts, expected.map(|count| format!("[guard.rhai] {count}")), "{scope}");
    }
}

#[test]
fn no_session_id_or_key_leads_out_of_the_private_folder() {
    let test = Test::new().hook(r#"state_set("session", command(), 1);"#);
    let names = ["../../../../../../x", "/etc/x", "", ".", "A", "a", "a\0b", &"long".repeat(200)];
    for name in names {
        test.send_with(&format!(":bash {name}"), json!({ "session_id": name })).silent();
    }
    assert_eq!(state_files(&test).len(), names.len());
    for file in state_files(&test) {
        let path = test.path("~/.local/state/rhook/projects").join(file);
        let modes =
            [&path, path.parent().unwrap()].map(|path| fs::metadata(path).unwrap().permissions().mode() & 0o777);
        assert_eq!(modes, [0o600, 0o700]);
    }
}

#[test]
fn only_the_newest_fifty_sessions_are_kept() {
    let test = Test::new().hook(COUNTER);
    for session in 0..53 {
        test.send_with("session", json!({ "session_id": format!("s{session}") })).success();
    }
    let files = state_files(&test);
    assert_eq!(files.len(), 50);
    assert!(files.iter().any(|file| file.contains("/s52/")) && !files.iter().any(|file| file.contains("/s0/")));
}

#[test]
fn limits_are_refused_by_name_and_lose_nothing() {
    let large = r#"let text = "a"; for i in 0..18 { text += text; } state_set("project", "count", text);"#;
    let test = Test::new().hook(large).hook(COUNTER);
    test.bash("project").asked("at most 256 KiB");
    assert_eq!(test.bash("project").context(), "[guard2.rhai] 2");
    Test::new()
        .hook("//! timeout: 60\nfor n in 0..300 { state_set(\"project\", `k${n}`, 1); }")
        .bash("ls")
        .asked("at most 256 keys");
}

#[test]
fn corrupt_state_counts_as_absent() {
    let test = Test::new().hook(COUNTER);
    test.bash("project").success();
    test.write(&format!("~/.local/state/rhook/projects/{}", state_files(&test)[0]), b"{\xff");
    assert_eq!(test.bash("project").context(), "[guard.rhai] 1");
}

#[test]
fn state_that_cannot_be_written_changes_no_verdict() {
    let script = r#"deny(`${state_update("project", "a", |old| 7)} ${state_set("session", "a", 1)} ${once("a")} ${try_lock("a")}`);"#;
    Test::new().file("~/.local", "a file, not a folder").hook(script).bash("ls").denied("7 false true true");

    let test = Test::new().user_hook("guard", &format!("//! on: PreToolUse\n{script}"));
    let full_disk = format!("ulimit -f 0; exec {} run", crate::support::RHOOK);
    let event = test.event("ls", json!({})).to_string();
    test.output(test.command("sh").args(["-c", &full_disk]), event.as_bytes()).denied("7 false true true");
}

#[test]
fn an_update_may_use_state_itself() {
    let script = r#"context(`${state_update("project", "a", |old| state_update("project", "b", |old| 1) + 1)} ${state_get("project", "b")}`);"#;
    assert_eq!(Test::new().hook(script).bash("ls").context(), "[guard.rhai] 2 1");
}

#[test]
fn a_change_can_wait_for_the_merged_verdict() {
    let claim =
        r#"context(`${state_get("worktree", "claim")}.`); state_set_unless_denied("worktree", "claim", command());"#;
    let test = Test::new().hook(claim).hook(r#"if command() == "refused" { deny("No."); }"#);
    let seen = ["refused", "passed", "next"].map(|command| test.bash(command).context());
    assert_eq!(seen, ["[guard.rhai] .", "[guard.rhai] .", "[guard.rhai] passed."]);
}

#[test]
fn two_hundred_events_at_once_each_get_their_own_verdict() {
    let test = Test::new();
    std::thread::scope(|scope| {
        for (command, verdict) in [("cargo test | tail", "none"), ("rm -rf ~", "deny")].repeat(100) {
            let test = &test;
            scope.spawn(move || assert_eq!(test.bash(command).verdict(), verdict));
        }
    });
}
