import "given.test" as given;

scenario("a short comment is told what to cover", || {
    hooks(["comment-hint"]);
    send("rhook task move BLOCKED -m x").expect("context", "the obstacle and who can lift it");
    send("rhook task move implementing").expect("context", "the plan");
    send("rhook task move -m done REVIEW").expect("context", "what changed and how it was checked");
    send("rhook task move DONE --message=ok").expect("context", "the outcome");
    send("gh issue close 12 -c fixed").expect("context", "the outcome");
    send("gh issue reopen 12").expect("context", "why");
});

scenario("a full or unknown comment needs no hint", || {
    hooks(["comment-hint"]);
    for command in [
        "gh issue close 12 --comment 'Fixed by the retry in the store.'",
        "rhook task move REVIEW -m 'Added a retry; ran the tests'",
        `rhook task move DONE -m "$WHY"`, "rhook task move --help", "rhook task move NOWHERE", "rhook task show",
    ] { send(command).expect("silent"); }
});

scenario("templates replace the wording", || {
    hooks(["comment-hint"]);
    config("[comment-hint]\ntemplates = { blocked = \"the ticket number\", close = \"the release\" }");
    send("rhook task move BLOCKED -m x").expect("context", "should cover the ticket number.");
    send("gh issue close 1").expect("context", "should cover the release.");
});

scenario("the first source edit in a state gets the move to make", || {
    hooks(["comment-hint"]);
    send(":edit src/a.rs").expect("silent");
    given::task("READY");
    for path in ["PLAN.md", ".rhook/tasks/12.md", "../elsewhere.rs"] { send(":write " + path).expect("silent"); }
    send(":edit src/a.rs").expect("context", "rhook task move IMPLEMENTING");
    send(":edit src/b.rs").expect("silent");
    given::task("IMPLEMENTING");
    send(":edit src/a.rs").expect("silent");
    given::task("BLOCKED");
    send(":write src/a.rs").expect("context", "Task 12 is BLOCKED");
    set_session("session-2");
    send(":write src/a.rs").expect("context");
});
