//! What the quality and continuity packs say reaches the model.

use crate::driver::{Step, bash, subagent};
use crate::support::Test;
use crate::{assert_has, assert_lacks, scratch};
use serde_json::json;

fn write(test: &Test, path: &str, content: &str) -> Step {
    Step::Call("Write", json!({"file_path": test.path(path), "content": content}))
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_handoff_reaches_the_next_session() {
    let test = scratch().repo();
    test.install(&["--packs", "continuity"]);
    let mut first = test.session();
    let words = Step::Say("Next: wire it into the CLI.".into());
    let turn = first.turn("Mind my private words.", [write(&test, "src/cart.rs", "\n"), bash("ls nope"), words]);
    assert_lacks(&turn.heard(), "Handoff");
    first.finish();

    let heard = test.play([]).heard();
    assert_has(&heard, "- files written: src/cart.rs");
    assert_has(&heard, "- the agent's last words: Next: wire it into the CLI.");
    assert_lacks(&heard, "nope");
    assert_lacks(&heard, "private words");
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_reviewer_gets_the_parents_context_and_an_explorer_does_not() {
    let reviewer = "---\nname: code-reviewer\ndescription: Reviews code.\n---\nReview the code.\n";
    let test = scratch().file(".claude/agents/code-reviewer.md", reviewer);
    test.install(&["--packs", "continuity"]);
    let prompt =
        "The cart drops its last item when two tabs are open, and I think that the lock in the session store is why.";
    let mut session = test.session();
    session.turn(prompt, [Step::Say("The lock is taken too late.".into())]);
    let heard = session.turn("Have it reviewed.", [subagent("code-reviewer")]).heard_by_subagent();
    assert_has(&heard, &format!("not orders:\nuser: {prompt}\nassistant: The lock is taken too late."));

    let heard = session.turn("Look around.", [subagent("Explore")]).heard_by_subagent();
    assert_has(&heard, "Have a look.");
    assert_lacks(&heard, "The lock");
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_compaction_carries_the_priorities_and_leaves_a_checkpoint() {
    let test = scratch().repo().file("DECISIONS.md", "Use SQLite.");
    test.install(&["--packs", "continuity"]);
    let mut session = test.session();
    assert_lacks(&session.turn("Go.", [bash("true")]).heard(), "rejected explanations");
    let summary = Step::Say("<summary>The work so far.</summary>".into());
    assert_has(&session.turn("/compact", [summary]).heard(), "proven causes and rejected explanations");

    let heard = session.turn("Go on.", []).heard();
    let (path, _) = heard.split_once("from before the compaction: ").unwrap().1.split_once(".json").unwrap();
    assert_has(&test.read(&format!("{path}.json")), r#""decisions":"Use SQLite.""#);
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn a_typed_simplify_and_the_skill_each_buy_one_commit_attempt() {
    let test = scratch().repo().file(".claude/skills/simplify/SKILL.md", "---\ndescription: Tidies.\n---\nTidy up.\n");
    test.install(&["--packs", "quality"]);
    // The commit fails, so that HEAD stays where it was and only the attempt can use the review up.
    let attempt = |marker: &str| bash(&format!("touch {marker}; git commit -m Nothing"));
    let mut session = test.session();
    assert_has(&session.turn("Commit.", [attempt("unreviewed")]).heard(), "Run /simplify");
    session.turn("/simplify", [attempt("typed"), attempt("typed-again")]);
    session
        .turn("Go on.", [Step::Call("Skill", json!({"skill": "simplify"})), attempt("skill"), attempt("skill-again")]);
    session.turn("Once more.", [Step::Call("Skill", json!({"skill": "/simplify"})), attempt("slash")]);

    let ran = ["unreviewed", "typed", "typed-again", "skill", "skill-again", "slash"].map(|marker| test.has(marker));
    assert_eq!(ran, [false, true, false, true, false, true]);
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn hints_reach_the_model_and_a_hanging_formatter_holds_nothing_up() {
    let config = "[auto-format]\ntimeout_s = 1\ncommands = { \"*.py\" = [\"tidy\"] }";
    let test = scratch().repo().config(config).program("tidy", "sleep 600");
    test.install(&["--packs", "quality"]);
    test.rhook(&["trust"]).success();
    let script = [write(&test, "README.md", "We utilize a cache."), write(&test, "a.py", "x"), bash("touch after")];
    let heard = test.play(script).heard();
    for hint in ["utilize -> use", "tidy timed out after 1 s", "Run the tests"] {
        assert_has(&heard, hint);
    }
    assert!(test.has("after"));
}

#[test]
#[ignore = "needs Claude Code in RHOOK_TEST_CLIENT"]
fn telemetry_tells_the_users_no_from_a_question_that_nobody_answered() {
    let test = scratch().repo();
    let show = r#"//! on: Stop
        notify_user(`category=${log_read("project", "telemetry").last().category ?? "none"}`);"#;
    let test = test.user_hook("show", show);
    test.install(&["--packs", "continuity"]);
    for (host, category) in [(&["--permission-prompt-tool", "stdio"][..], "wrong target"), (&[], "none")] {
        let mut session = test.session_with(&[&["--permission-mode", "default"], host].concat());
        session.turn("Go.", [write(&test, "a.txt", "")]);
        assert_has(session.turn("Wrong file.", []).replies("Stop")[0], &format!("category={category}"));
        assert!(!test.has("a.txt"));
    }
}
