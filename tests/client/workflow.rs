//! The workflow pack in real sessions, with all four packs on.

use crate::driver::{Step, Turn, bash};
use crate::support::Test;
use crate::{assert_has, assert_lacks, scratch};
use serde_json::json;

const TASK: &str = ".rhook/tasks/12.md";

fn with_task(test: Test) -> Test {
    let test = test.repo().file("README.md", "# Shop\n\nSells things.\n");
    test.install(&["--packs", "all"]);
    let criteria = ["--ac", "Find the cause", "--ac", "Show an error"];
    test.rhook(&[&["task", "new", "Fix login", "--issue", "12", "--label", "bug"][..], &criteria].concat()).success();
    test
}

fn write(test: &Test, path: &str) -> Step {
    Step::Call("Write", json!({ "file_path": test.path(path), "content": "x = 1\n" }))
}

fn stop() -> Step {
    Step::Say("That is all.".into())
}

fn blocks(turn: &Turn) -> usize {
    turn.replies("Stop").iter().filter(|reply| reply.contains("\"block\"")).count()
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_session_takes_a_task_from_ready_to_done() {
    let test = with_task(scratch());
    let mut session = test.session();
    let first = session.turn(
        "Fix the login page.",
        [
            bash("rhook task move IMPLEMENTING -m 'Trace the request, then fix it'"),
            write(&test, "login.py"),
            bash("rhook task check 1"),
            stop(),
            bash("rhook task check 2 && rhook task move REVIEW -m 'Shows an error; tried it by hand'"),
        ],
    );
    assert_has(&first.requests[0].text(), "Start it before you edit: `rhook task move IMPLEMENTING");
    assert_eq!(blocks(&first), 1);
    assert_has(first.replies("Stop")[0], "Open: 2. Show an error");
    assert_has(&test.read(TASK), "State: REVIEW");

    // The gate judges this turn afresh, and finds nothing open.
    let second = session.turn("Tidy up.", [write(&test, "errors.py")]);
    assert_has(&second.requests[0].text(), "close it with `rhook task move DONE");
    assert_eq!(second.replies("Stop"), [""]);

    let third = session.turn("Close it.", [bash("rhook task move DONE -m 'Wrong passwords show an error'")]);
    assert_eq!(third.replies("Stop"), [""]);
    assert_has(&test.read(TASK), "State: DONE");
    assert!(!test.has(".rhook/tasks/active"));

    let heard = third.heard();
    for said_once in ["Start it before", "Find the cause", "--label bug", "close it with"] {
        assert_eq!(heard.matches(said_once).count(), 1, "{said_once}: {heard}");
    }
    assert_lacks(&heard, "transition-check");
    assert_lacks(&heard, "comment-hint");
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_model_that_never_complies_is_let_go() {
    let test = with_task(scratch());
    let mut session = test.session();
    let blocked: Vec<usize> = (0..5)
        .map(|turn| {
            // Each tool call would start the client's own count of blocks again.
            let script = (0..12).flat_map(|step| [write(&test, &format!("{turn}-{step}.py")), stop()]);
            blocks(&session.turn("Go on.", script))
        })
        .collect();
    assert_eq!(blocked, [1, 1, 1, 0, 0]);
    assert!(test.has("0-1.py") && !test.has("0-2.py") && test.has("4-0.py") && !test.has("4-1.py"));
    assert_has(&test.read(TASK), "State: READY");
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_listed_command_needs_no_permission_and_an_addition_does() {
    let test = with_task(scratch());
    let script = || [bash("rhook task check 1"), bash("rhook task check 2 && touch marker")];
    let play = || test.session_with(&["--permission-mode", "default"]).turn("Go.", script());
    play();
    assert_lacks(&test.read(TASK), "[x]");

    let config = "~/.claude/hooks/rhook.toml";
    test.write(config, test.read(config) + "\n[auto-approve]\ncommands = [\"rhook task ...\"]\n");
    play();
    assert_has(&test.read(TASK), "- [x] Find the cause\n- [ ] Show an error");
    assert!(!test.has("marker"));
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_question_reaches_the_user() {
    let test = with_task(scratch());
    let question = Step::Say("Should a wrong password lock the account?".into());
    assert_eq!(blocks(&test.session().turn("Fix the login page.", [write(&test, "login.py"), question])), 0);
}
