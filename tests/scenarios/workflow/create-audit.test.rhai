import "given.test" as given;

fn created(options, number) {
    given::ran("gh issue create -b Body " + options, `https://github.com/acme/shop/issues/${number}`)
}

scenario("an issue without a label gets a row and a hint", || {
    hooks(["create-audit"]);
    created("-t 'Login hangs' -m v1", 12).expect("context", "`gh issue edit 12 --add-label '<label>'`");
    let row = log_read("project", "create-audit")[0];
    assert_eq([row.number, row.fields, row.title.len], [12, ["milestone"], 16]);
    assert("login" !in read_file(state_path("project", "create-audit")).to_lower());
    config("[create-audit]\nexpect = [\"milestone\", \"assignee\"]");
    created("-t Other -R acme/shop", 13).expect("context", "issues/13 --milestone '<milestone>' --add-assignee");
});

scenario("the same title within 24 hours is a duplicate", || {
    hooks(["create-audit"]);
    created("-t 'Login hangs' -l bug", 12).expect("silent");
    set_session("session-2");
    created("-t 'login  Hangs' -l bug", 13).expect("context", "same title as issue 12");
    for number in [14, 15] { created(`-t "$TITLE" -l bug`, number).expect("silent"); }
    advance(24 * 3600 + 5);
    created("-t 'Login hangs' -l bug", 16).expect("silent");
});

scenario("a task is no duplicate of its issue, but may be of a task", || {
    hooks(["create-audit"]);
    created("-t 'Login hangs' -l bug", 12);
    given::ran("rhook task new 'Login hangs' --ac x", "task login-hangs (READY): created a.md").expect("silent");
    given::ran("rhook task new 'Login hangs' --ac x", "task login-hangs-2 (READY): created b.md")
        .expect("context", "`rhook task use login-hangs`");
});

scenario("each of several issues gets its own number", || {
    hooks(["create-audit"]);
    let urls = "https://github.com/acme/shop/issues/1\nhttps://github.com/acme/shop/issues/2\n";
    let said = given::ran("gh issue create -t A -b x -l bug; gh issue create -t B -b x", urls).context;
    assert("Issue 2 has no label" in said && "Issue 1" !in said);
});

scenario("a failed create leaves no row", || {
    hooks(["create-audit"]);
    given::ran("gh issue create -t A -b x || true", "could not add label: 'x' not found").expect("silent");
    given::ran("rhook task new '' | cat", "error: the title is empty").expect("silent");
    send(`:event PostToolUseFailure {"tool_input": {"command": "gh issue create -t A"}}`).expect("silent");
    assert_eq(log_read("project", "create-audit"), []);
});

scenario("200 rows are kept", || {
    hooks(["create-audit"]);
    for n in 0..200 { log_append("project", "create-audit", #{ time: now(), number: n }, 200); }
    created("-t Last -l bug", 999);
    let rows = log_read("project", "create-audit");
    assert_eq([rows.len, rows[0].number, rows[-1].number], [200, 1, 999]);
});

scenario("a URL that the command captures and echoes counts", || {
    hooks(["create-audit"]);
    let output = "Created https://github.com/acme/shop/issues/7";
    given::ran("gh issue create -t A -b x || git log -1 --format=%s", output).expect("silent");
    given::ran(`url=$(gh issue create -t A -b x); echo "Created $url"`, output)
        .expect("context", "Issue 7 has no label");
});
