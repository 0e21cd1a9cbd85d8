fn edited(path) {
    write_file(path, "text");
    hooks(["auto-format"]);
    send(":post :tool Edit " + json_string(#{file_path: path_resolve(path), old_string: "a", new_string: "b"}))
}

// The programs that ran, without git.
fn ran() {
    this.programs.filter(|argv| argv[0].file_name() != "git")
}

fn install(program) {
    stub([program], #{});
    stub(["git", "check-ignore"], #{code: 1});
}

scenario("nothing runs in an untrusted checkout, and the user hears of it once", || {
    install("ruff");
    write_file("ruff.toml", "");
    assert_eq(edited("a.py").expect("notice", "rhook trust").programs, []);
    assert_eq(edited("a.py").expect("silent").programs, []);
});

scenario("a formatter that only an untrusted checkout names does not run", || {
    install("evil");
    write_file(".claude/hooks/rhook.toml", "[auto-format.commands]\n\"*.py\" = [\"evil\", \"{file}\"]");
    assert_eq(edited("a.py").expect("notice", "rhook trust").programs, []);
    trust();
    assert_eq(edited("a.py").expect("silent").ran()[0][0], "evil");
});

scenario("a file name is one argument", || {
    install("tidy");
    config("[auto-format.commands]\n\"*\" = [\"other\"]\n\"*.py\" = [\"tidy\", \"--in={path}\"]");
    trust();
    assert_eq(edited("a; b.py").expect("silent").ran(), [["tidy", "--in=" + path_resolve("a; b.py")]]);
});

scenario("an installed formatter runs only where the project shows that it uses it", || {
    install("prettier");
    trust();
    assert_eq(edited("web/a.ts").ran(), []);
    write_file("web/.prettierrc.json", "{}");
    assert_eq(edited("web/a.ts").ran(), [["prettier", "--stdin-filepath", path_resolve("web/a.ts")]]);
    write_file("node_modules/.bin/prettier", "");
    assert_eq(edited("web/a.ts").ran()[0][0], path_resolve("node_modules/.bin/prettier"));
    config("[auto-format]\ndetect = false");
    assert_eq(edited("web/a.ts").ran(), []);
});

scenario("a project that only lints with ruff is not given ruff's style", || {
    install("ruff");
    trust();
    write_file("pyproject.toml", "[tool.ruff.lint]\n");
    assert_eq(edited("a.py").ran(), []);
    write_file("pyproject.toml", "[tool.ruff]\n[tool.black]\n");
    assert_eq(edited("a.py").ran(), []);
    install("black");
    assert_eq(edited("a.py").ran()[0][0], "black");
});

scenario("rustfmt gets the workspace's edition", || {
    install("rustfmt");
    trust();
    write_file("Cargo.toml", "\uFEFF[workspace.package]\r\nedition = '2021'\r\n");
    write_file("cli/Cargo.toml", "[package]\nedition.workspace = true\n");
    assert_eq(edited("cli/src/main.rs").ran()[0].tail(2), ["--edition", "2021"]);
});

scenario("ignored, outside and large files, and other checkouts, are left alone", || {
    install("tidy");
    config("[auto-format.commands]\n\"*.py\" = [\"tidy\"]");
    trust();
    assert_eq(edited("../outside.py").ran(), []);
    write_file("vendor/clone/.git/HEAD", "");
    assert_eq(edited("vendor/clone/a.py").expect("notice", "vendor/clone").ran(), []);
    let large = "";
    large.pad(1024 * 1024 + 1, "################");
    write_file("large.py", large + "#");
    assert_eq(send(":post :edit large.py").ran(), []);
    stub(["git", "check-ignore"], #{code: 0});
    assert_eq(edited("build/a.py").ran(), []);
});

scenario("a failure gives five lines, once, and never blocks", || {
    install("tidy");
    config("[auto-format.commands]\n\"*.py\" = [\"tidy\"]");
    trust();
    stub(["tidy"], #{code: 2, stderr: "1\n\n2\n3\n4\n5\n6\n"});
    let answer = edited("a.py");
    assert_eq([answer.verdict, answer.context], ["none", "[post:edit:auto-format] tidy failed: 1\n2\n3\n4\n5"]);
    edited("a.py").expect("silent");
    stub(["tidy"], #{missing: true});
    edited("a.py").expect("context", "not installed");
    assert_eq(edited("a.py").expect("silent").ran(), []);
});
