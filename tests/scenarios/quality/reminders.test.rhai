scenario("the first source edit gets a reminder, and every edit a row", || {
    hooks(["test-reminder"]);
    write_file("Cargo.toml", "");
    send(":post :edit README.md private words").expect("silent");
    send(":post :edit src/a.rs private words").expect("context", "`cargo test`");
    send(":post :edit src/a.rs").expect("silent");
    let rows = log_read("project", "edits");
    assert_eq(rows.map(|row| row.extension), ["md", "rs", "rs"]);
    assert(!json_string(rows).regex_match("private|src/|README|session-1"));
});

scenario("a test run, passing or failing, allows a new reminder", || {
    hooks(["test-reminder"]);
    config("[test-reminder]\nlog = false");
    send(":post :edit a.py").expect("context");
    for line in [
        "cargo test", "cd web && npm run test:unit", "python3 -m pytest -q", "uv run pytest", "npx vitest run",
        "go test ./...", "pnpm vitest", "yarn jest", "npm run test-unit", "./run_tests.sh",
    ] {
        send(":post " + line).expect("silent");
        assert(send(":post :edit a.py").context != "", line);
    }
    send("make test", #{hook_event_name: "PostToolUseFailure"});
    send(":post :edit a.py").expect("context");
    send(":post echo cargo test; test -f a; cargo build; npm install test; cargo new test");
    send(":post :edit a.py").expect("silent");
    assert_eq(log_read("project", "edits"), []);
});

scenario("your own test command is named and recognised", || {
    hooks(["test-reminder"]);
    config("[test-reminder]\ntest_command = \"./check all\"");
    send(":post :edit ../scratch.py").expect("silent");
    assert_eq(send(":post :edit a.go").expect("context", "`./check all`").programs, []);
    send(":post ./check all");
    send(":post :edit a.go").expect("context");
});

scenario("a server gets one tmux hint a session", || {
    hooks(["tmux-reminder"]);
    stub(["tmux"], #{});
    for line in ["echo make", "make --version", "npm run dev &", "docker run -d nginx", "tmux new -d 'npm run dev'"] {
        send(line).expect("silent");
    }
    for line in ["pytest -q", "npm test", "npm install", "cargo build", "make", "vite build", "timeout 5 npm start"] {
        send(line).expect("silent");
    }
    send(`:tool Bash {"command": "npm run dev", "run_in_background": true}`).expect("silent");
    assert_eq(send("cd web && npm run dev 2>&1").expect("context", "tmux").verdict, "none");
    send("cargo watch").expect("silent");
});

scenario("there is no tmux hint without tmux, or inside it", || {
    hooks(["tmux-reminder"]);
    send("npm run dev").expect("silent");
    stub(["tmux"], #{});
    set_env("TMUX", "/tmp/tmux-1000/default,1,0");
    send("npm run dev").expect("silent");
    set_env("TMUX", "");
    set_env("STY", "1.pts-0");
    send("npm run dev").expect("silent");
});
