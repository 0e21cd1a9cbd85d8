import "given.test" as given;

scenario("each state has its directive", || {
    hooks(["workflow-context"]);
    send(":prompt Go on").expect("silent");
    given::task("IMPLEMENTING");
    assert_eq(send(":prompt Go on").context.lines().head(3), [
        "[pre:prompt:workflow-context] Task 12 (IMPLEMENTING, 1 of 3 criteria met, branch feature): Fix login",
        "Open: 2. Add a test",
        "Open: 3. Update the docs",
    ]);
    given::task("IMPLEMENTING", ["[x] Done"]);
    send(":prompt Go on").expect("context", "Hand it in: `rhook task move REVIEW");
    given::task("READY");
    send(":prompt Go on").expect("context", "before you edit: `rhook task move IMPLEMENTING");
    given::task("REVIEW");
    send(":prompt Go on").expect("context", "`rhook task move DONE");
    given::task("BLOCKED");
    send(":prompt Go on").expect("context", "Obstacle: Waiting for the API key");
    given::by_hand("State: BLOCKED", "State: stuck");
    send(":prompt Go on").expect("context", "unknown. Set it with `rhook task move BLOCKED");
});

scenario("it repeats on a change, on every tenth prompt and after a compaction", || {
    hooks(["workflow-context"]);
    given::task("IMPLEMENTING");
    let spoken = [];
    for n in 1..=21 { if send(":prompt Go on").context != "" { spoken.push(n); } }
    assert_eq(spoken, [1, 11, 21]);
    given::by_hand("[ ] Add", "[x] Add");
    for prompt in ["", "<task-notification>done</task-notification>"] { send(":prompt " + prompt).expect("silent"); }
    send(":prompt Go on").expect("context", "2 of 3");
    write_file(".git/HEAD", "ref: refs/heads/other\n");
    send(":prompt Go on").expect("context", "branch other");
    send(`:event SessionStart {"source": "compact"}`).expect("silent");
    send(":prompt Go on").expect("context");
    for corrupt in ["x", [], #{}, [1]] {
        state_set("session", "task-told", corrupt);
        send(":prompt Go on").expect("context");
    }
});

scenario("long text is cut and secrets are removed, but the directive stays whole", || {
    hooks(["workflow-context"]);
    let long = "[ ] " + given::token() + " ";
    long.pad(900, 'é');
    given::task("IMPLEMENTING", [long, long, long, long]);
    let said = send(":prompt Go on").context;
    assert(
        said.len <= 600 && said.ends_with("checked>'`.") && "Open: 3." in said
            && "Open: 4." !in said && "ghp_" !in said, said
    );
});

scenario("after prime has shown the task, only the directive follows", || {
    hooks(["prime", "workflow-context"]);
    given::task("IMPLEMENTING");
    send(":event SessionStart").expect("context", "Add a test");
    let said = send(":prompt Go on").expect("context", "rhook task check N").context;
    assert("Add a test" !in said && "Fix login" !in said);
    given::by_hand("[ ] Update", "[x] Update");
    send(":prompt Go on").expect("context", "Add a test");
});

scenario("a task that cannot be read is named once", || {
    hooks(["workflow-context"]);
    given::task("READY", ["[y] Odd"]);
    send(":prompt Go on").expect("notice", "12.md:7");
    send(":prompt Go on").expect("silent");
});
