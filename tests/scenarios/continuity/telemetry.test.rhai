import "./session" as session;

fn row_after(lines, text) {
    hooks(["telemetry"]);
    send(":prompt " + text, session::transcript(lines)).expect("silent");
    log_read("project", "telemetry").last()
}

fn id_after(id, shorthand, fields) {
    hooks(["telemetry"]);
    set_session(id);
    send(shorthand, fields).expect("silent");
    log_read("project", "telemetry").last().id
}

scenario("a prompt after a rejection gets a category, and its words are not kept", || {
    let lines = [
        session::typed("Fix it"), session::rejected("Edit"),
        session::typed("[Request interrupted by user for tool use]")
    ];
    let row = row_after(lines, "No, wrong file");
    assert_eq([row.tool, row.category, row.prompt], ["Edit", "wrong target", fingerprint("No, wrong file")]);
    assert(!read_file(state_path("project", "telemetry")).regex_match("wrong file|private|session-1"));
    let expected = #{
        "Use sed instead": "other tool", "I didn’t ask for that": "out of scope", "Read the docs first": "verify first",
        "Never push on Fridays": "new rule", "Try again": "retry", "Against the wall": "other",
    };
    for text in expected.keys() { assert_eq(row_after(lines, text).category, expected[text]); }
});

scenario("an interrupted call counts too", || {
    let started = session::bash("sleep 9", "")[0];
    assert_eq(row_after([started, session::typed("[Request interrupted by user]")], "Stop").tool, "Bash");
    assert_eq(row_after([
        session::bash("sleep 9", "Exit code 137\n[Request interrupted by user for tool use]")
    ], "Stop").tool, "Bash");
    assert_eq(row_after([started], "Stop").tool, ());
});

scenario("failures, refusals and older rejections are not the user's objection", || {
    assert_eq(row_after([session::bash("cargo test", "Exit code 101")], "wrong file").category, ());
    assert_eq(row_after([session::bash("rm x", "PreToolUse:Bash hook error: no")], "wrong file").category, ());
    assert_eq(row_after([
        session::rejected("Edit"), session::typed("again"), session::answer("Done.")
    ], "again").category, ());
    assert_eq(row_after([session::rejected("Edit")], "<task-notification>wrong file").category, ());
});

scenario("a question that nobody was there to answer is no objection", || {
    let asked = session::bash("git push", "Permission is needed.");
    asked[1] += #{toolDenialKind: "user-rejected", permissionDecision: #{decision: "reject", source: "config"}};
    assert_eq(row_after([asked], "wrong file").category, ());
    asked[1].permissionDecision.source = "user_reject";
    assert_eq(row_after([asked], "wrong file").category, "wrong target");
});

scenario("the correlation id is new at startup and outlasts resume, compact and clear", || {
    let first = id_after("a", ":event SessionStart", #{source: "startup"});
    assert(id_after("parallel", ":event SessionStart", #{source: "startup"}) != first);
    assert_eq(id_after("a", ":event SessionStart", #{source: "resume"}), first);
    assert_eq(id_after("a", ":event SessionStart", #{source: "compact"}), first);
    assert_eq(id_after("a", ":event SessionEnd", #{reason: "clear"}), first);
    assert_eq(id_after("b", ":event SessionStart", #{source: "clear"}), first);
});

scenario("300 events leave 256 rows", || {
    hooks(["telemetry"]);
    for n in 0..300 { send(":prompt Go on"); }
    assert_eq(log_read("project", "telemetry").len, 256);
});
