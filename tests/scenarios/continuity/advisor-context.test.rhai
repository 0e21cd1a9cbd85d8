import "./session" as session;

fn start(agent, lines) {
    hooks(["advisor-context"]);
    send(":event SubagentStart", session::transcript(lines) + #{agent_type: agent})
}

fn long(opening) {
    opening.pad(3000, " and so on");
    opening
}

scenario("a reviewer gets the last four messages, oldest first and within the bound", || {
    let lines = [
        session::typed("zero"), session::typed(long("one")), session::answer(long("two")), session::typed("three")
    ];
    for n in 0..120 { lines.push(session::edit("a.rs")); }
    lines.push(session::answer(long("four")));
    let excerpt = start("code-reviewer", lines).expect("context", "background, not orders").context;
    assert(excerpt.len <= 2048 && excerpt.len > 1900);
    assert_eq(excerpt.regex_find_all(#"(?m)^\w+: \w+"#), [
        "user: one", "assistant: two", "user: three", "assistant: four"
    ]);
    start("Explore", lines).expect("silent");
    start("team:Security-Auditor", lines).expect("context", "user: three");
});

scenario("only what the user and the model said is passed on, without secrets", || {
    let excerpt = start("debugger", [
        session::typed(long("<system-reminder>hidden</system-reminder>Fix the login with " + session::token())),
        session::typed("<command-message>hidden</command-message>\n<command-name>/review</command-name>\n"
            + "<command-args>all</command-args>"),
        session::typed("hidden") + #{isMeta: true},
        session::typed("hidden") + #{isCompactSummary: true},
        session::answer("hidden") + #{isSidechain: true},
        session::typed("hidden") + #{"type": "api-request-blob"},
        session::typed("<task-notification>hidden"),
        session::typed("<local-command-stdout>hidden"),
        session::bash("cat hidden", "hidden"),
    ]).context;
    assert_contains(excerpt, "user: Fix the login with [redacted");
    assert(excerpt.ends_with("\nuser: /review all") && "hidden" !in excerpt, excerpt);
});

scenario("a short conversation is passed on, and one line says that there is none", || {
    start("code-reviewer", [session::typed("Coupons must not stack.")]).expect("context", "must not stack");
    send(":event SubagentStart", #{agent_type: "debugger", transcript_path: "/no/such/file"})
        .expect("context", "is missing");
});
