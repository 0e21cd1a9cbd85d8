fn changed_project() {
    write_file("app/main.py", "import os\n");
    stub(["git", "status"], #{ stdout: " M app/main.py\x00 D app/gone.py\x00?? notes.md\x00" });
    stub(["ruff"], #{ code: 1, stdout: "app/main.py:1:8: F401 unused import" });
}

scenario("the changed files that exist are linted, wherever the agent has gone", || {
    changed_project();
    let answer = send(":event Stop", #{ cwd: path_resolve("app") }).expect("block", "F401");
    assert_eq(answer.programs.last().tail(2), ["--", path_resolve("app/main.py")]);
});

scenario("it blocks once a turn, and not when the linter is content", || {
    changed_project();
    send(":event Stop", #{ stop_hook_active: true }).expect("silent");
    stub(["ruff"], #{ code: 0 });
    send(":event Stop").expect("silent");
});
