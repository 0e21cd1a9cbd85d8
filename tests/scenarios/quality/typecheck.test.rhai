fn project(output) {
    hooks(["typecheck", "slow-typecheck"]);
    for name in ["tsconfig.json", "src/a.ts", "src/b.ts"] { write_file(name, "{}"); }
    trust();
    stub(["tsc"], #{code: if output == "" { 0 } else { 2 }, stdout: output});
}

fn errors_in(file, count) {
    let lines = "";
    for line in 1..=count { lines += `${file}(${line},5): error TS2322: Wrong type.` + "\n  More detail.\n"; }
    lines
}

fn edit() {
    send(":post :edit src/a.ts")
}

scenario("errors in the edited file are reported with their line", || {
    project(errors_in("src/a.ts", 1) + errors_in("src/b.ts", 1));
    assert_eq(edit().context, "[post:edit:typecheck] tsc found 1 error:\nsrc/a.ts:1: error TS2322: Wrong type.");
    project(errors_in("src/a.ts", 12));
    assert_eq(edit().expect("context", "12 errors").context.lines().len, 11);
    assert_eq(edit().context, "[post:edit:typecheck] tsc still finds the same 12 errors.");
});

scenario("errors elsewhere, and a clean check, are silent", || {
    project(errors_in("src/b.ts", 1) + errors_in("lib/src/a.ts", 1));
    edit().expect("silent");
    project("");
    edit().expect("silent");
});

scenario("paths with brackets and spaces are understood", || {
    project(errors_in("app/(shop)/[id]/my page.v2.tsx", 1));
    write_file("app/(shop)/[id]/my page.v2.tsx", "");
    let input = #{file_path: path_resolve("app/(shop)/[id]/my page.v2.tsx"), content: ""};
    send(":post :tool Write " + json_string(input)).expect("context", "my page.v2.tsx:1:");
});

scenario("a disabled or untrusted check starts no program", || {
    hooks(["typecheck", "slow-typecheck"]);
    for name in ["tsconfig.json", "src/a.ts"] { write_file(name, "{}"); }
    stub(["tsc"], #{});
    assert_eq(edit().expect("notice", "rhook trust").programs, []);
    project(errors_in("src/a.ts", 1));
    set_env("OCTO_HOOK_PROFILE", "strict");
    set_env("OCTO_DISABLED_HOOKS", "post:edit:typecheck,post:edit:slow-typecheck");
    assert_eq(edit().expect("silent").programs, []);
});

scenario("a config above the project does not count", || {
    hooks(["typecheck"]);
    for name in ["../tsconfig.json", "src/a.ts"] { write_file(name, "{}"); }
    trust();
    stub(["tsc"], #{});
    assert_eq(edit().programs, []);
});

scenario("a timeout is reported once, and the checker rests for the session", || {
    project("");
    stub(["tsc"], #{timed_out: true});
    edit().expect("context", "tsc timed out after 30 s");
    assert_eq(edit().expect("silent").programs, []);
    set_session("next");
    assert_eq(edit().programs.len, 1);
});

scenario("a checker that fails without naming a file is quoted once", || {
    project("error TS5083: Cannot read file 'base.json'.");
    edit().expect("context", "TS5083");
    edit().expect("silent");
});

scenario("under strict, a broken caller is reported until it is fixed, but not twice in a row", || {
    project(errors_in("src/b.ts", 40));
    set_env("OCTO_HOOK_PROFILE", "strict");
    let answer = edit().expect("context", "[post:edit:slow-typecheck] tsc found 40 errors");
    assert_eq([answer.context.lines().len, answer.programs.len], [31, 1]);
    edit().expect("silent");
    project("");
    edit().expect("silent");
    project(errors_in("src/b.ts", 40));
    edit().expect("context", "40 errors");
});

scenario("under strict, errors that lie only in the edited file are told once", || {
    project(errors_in("src/a.ts", 2));
    set_env("OCTO_HOOK_PROFILE", "strict");
    assert_eq(edit().expect("context", "[post:edit:typecheck] tsc found 2 errors").context.lines().len, 3);
    set_session("next");
    hooks(["slow-typecheck"]);
    edit().expect("context", "tsc found 2 errors");
});

scenario("under standard, the whole project is not checked", || {
    project("");
    write_file("Cargo.toml", "");
    write_file("src/a.rs", "");
    stub(["cargo"], #{code: 101, stderr: "src/b.rs:1:1: error: wrong"});
    assert_eq(send(":post :edit src/a.rs").expect("silent").programs, []);
    set_env("OCTO_HOOK_PROFILE", "strict");
    send(":post :edit src/a.rs").expect("context", "src/b.rs:1: error: wrong");
});

scenario("an error may name a column and an end", || {
    for place in [":2:10:2:13:", ":2:10:", ":2:10-13:", "(2,10,2,13):"] {
        project(`src/a.ts${place} error: Wrong type.`);
        edit().expect("context", "1 error:\nsrc/a.ts:2: error: Wrong type.");
    }
});
