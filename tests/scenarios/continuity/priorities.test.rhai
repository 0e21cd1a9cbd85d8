import "./session" as session;

scenario("a compaction leaves a checkpoint, which the next start points at", || {
    hooks(["priorities", "prime"]);
    write_file("DECISIONS.md", "Use SQLite. The key is " + session::token());
    stub(["git", "status"], #{stdout: " M src/a.rs\x00"});
    let fields = session::transcript([session::bash("make", "Exit code 2\nno rule")])
        + #{custom_instructions: "private words"};
    let told = send(":event PreCompact", fields).context;
    let path = state_path("session", "checkpoint");
    assert_contains(told, "rejected explanations");
    assert_contains(told, path);

    let saved = state_get("session", "checkpoint");
    assert_eq([saved.trigger, saved.branch, saved.changed, saved.errors], [
        "auto", "feature", ["src/a.rs"], ["make: Exit code 2 no rule"]
    ]);
    assert(saved.decisions.starts_with("Use SQLite. The key is [redacted") && "private" !in read_file(path));
    send(":event SessionStart", #{source: "compact"}).expect("context", path);

    write_file(path, read_file(path).replaced("SQLite", "Oracle"));
    send(":event SessionStart", #{source: "compact"}).expect("silent");
});

scenario("extra instructions are added within 1,000 characters", || {
    hooks(["priorities"]);
    let extra = "Keep the ticket number.";
    extra.pad(2000, " More.");
    config(`[priorities]${"\n"}extra_instructions = "${extra}"`);
    let told = send(":event PreCompact").context;
    assert(told.len <= 1000 && "ticket number" in told, told);
});
