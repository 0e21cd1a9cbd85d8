import "given.test" as given;

/// A turn with one finished tool call, and then the answer to its stop.
fn turn(step) {
    hooks(["lifecycle-gate"]);
    send(":prompt Go on").expect("silent");
    send(":post " + step).expect("silent");
    send(":event Stop")
}

scenario("edits while IMPLEMENTING block the stop, once a turn", || {
    given::task("IMPLEMENTING");
    let reason = turn(":edit src/a.rs").expect("block").reason;
    for part in ["Open: 2. Add a test", "Go on", "rhook task move REVIEW", "rhook task move BLOCKED"] {
        assert_contains(reason, part);
    }
    send(":event Stop", #{ stop_hook_active: true }).expect("silent");
    send(":event Stop", #{ permission_mode: "plan" }).expect("silent");
});

scenario("a turn that changes nothing is not judged", || {
    given::task("IMPLEMENTING");
    turn(":edit src/a.rs").expect("block");
    for step in [
        ":read src/a.rs", "cargo test 2>/dev/null | tail", "cargo test > test.log", "rm -rf target dist",
        "rhook task show", ":write /tmp/notes.txt", "ssh build touch a", "git apply --check a.diff"
    ] {
        turn(step).expect("silent");
    }
});

scenario("commands that edit count, even on a line that fails later", || {
    given::task("READY");
    config("[lifecycle-gate]\nmax_blocks = 99");
    for step in [
        "sed -i s/a/b/ src/a.rs", "cat > src/b.rs <<E\nx\nE", "rm src/a.rs", "mv a b", "git apply a.diff",
        ":write build/make.rs"
    ] {
        turn(step).expect("block", "never started");
    }
    send(":prompt Again");
    send(`:event PostToolUseFailure {"tool_input": {"command": "sed -i s/a/b/ a.rs && cargo test"}}`).expect("silent");
    send(":event Stop").expect("block");
});

scenario("each state has its condition", || {
    given::task("READY");
    turn("rhook task new T --ac x").expect("silent");
    turn(":edit .rhook/tasks/12.md").expect("silent");
    given::task("REVIEW", ["[x] One", "[ ] Add a test"]);
    turn("rhook task move REVIEW -m x").expect("block", "Open: 2. Add a test");
    given::task("REVIEW", []);
    turn(":edit .rhook/tasks/12.md").expect("block", "no criteria");
    given::task("BLOCKED", [], "", "");
    turn(":edit a.rs").expect("block", "No reason is logged");
    for state in ["REVIEW", "BLOCKED", "DONE", "UNHEARD_OF"] {
        given::task(state, ["[x] One"]);
        turn(":edit a.rs").expect("silent");
    }
    given::task("IMPLEMENTING", ["[?] Unreadable"]);
    turn(":edit a.rs").expect("silent");
});

scenario("three blocks for a task and state in a session", || {
    given::task("IMPLEMENTING");
    assert_eq([1, 2, 3, 4, 5].map(|n| turn(":edit a.rs").verdict), ["deny", "deny", "deny", "none", "none"]);
    given::task("REVIEW");
    turn(":edit a.rs").expect("block");
    given::task("IMPLEMENTING");
    turn(":edit a.rs").expect("silent");
    set_session("session-2");
    turn(":edit a.rs").expect("block");
});

scenario("ten criteria are listed", || {
    given::task("IMPLEMENTING", "a b c d e f g h i j k l".split().map(|name| "[ ] " + name));
    assert(turn(":edit a.rs").reason.ends_with("Open: 10. j\n…and 2 more."));
});

scenario("a background agent's edits are judged after its notification", || {
    given::task("IMPLEMENTING");
    turn("ls").expect("silent");
    send(":post :edit a.rs", #{ agent_id: "a1" });
    for expected in ["block", "silent"] {
        send(":prompt <task-notification>done");
        send(":event Stop").expect(expected);
    }
});

scenario("the settings choose the states and the action", || {
    given::task("IMPLEMENTING");
    config("[lifecycle-gate]\nstates = [\"review\"]");
    turn(":edit a.rs").expect("silent");
    config("[lifecycle-gate]\naction = \"warn\"");
    turn(":edit a.rs").expect("none").expect("notice", "Task 12 is IMPLEMENTING");
});

scenario("a stop that asks the user something is let through", || {
    given::task("IMPLEMENTING");
    config("[lifecycle-gate]\nmax_blocks = 99");
    turn(":edit src/a.rs").expect("block");
    for message in [
        "The form is in. Should a wrong password lock the account?",
        "**Which store do you want?**\n\n1. Redis\n2. Postgres\n\nI would take Redis.",
        "Shall I drop the old column? That cannot be undone.",
        "There are two ways. Let me know which you prefer.",
        "どちらにしますか？",
    ] { send(":event Stop", #{ last_assistant_message: message }).expect("silent"); }
    for message in [
        "Done. It calls `load()? ` now; see https://example.com/a? for more.",
        "Done:\n```\nlet a = b?\n```",
        "Why did it hang? The lock came too late.\n\nI moved it.",
        "It works. Let me know if you need anything else.",
    ] { send(":event Stop", #{ last_assistant_message: message }).expect("block"); }
});
