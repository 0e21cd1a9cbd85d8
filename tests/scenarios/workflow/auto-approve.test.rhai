fn list(entries) {
    hooks(["auto-approve"]);
    config(`[auto-approve]
commands = [${entries}]`);
}

fn pinned(command, path) { `{ command = "${command}", sha256 = "${file_sha256(path)}" }` }

scenario("an empty list approves nothing", || {
    hooks(["auto-approve"]);
    for command in ["ls", "rhook task show", "true"] { send(command).expect("silent"); }
});

scenario("an entry is matched word for word", || {
    list(`"rhook task ...", "make lint", "git commit -m 'wip it'"`);
    for command in [
        "rhook task show", "rhook task", "rhook task move DONE -m 'a; b $c'", "'make' lint", `git commit -m "wip it"`
    ] {
        send(command).expect("allow");
    }
    for command in [
        "rhook task show; rm x", "rhook", "rhook tasks", "rhook trust", "make", "make lint test", "./make lint",
        "MAKE lint", "git commit -m wip it"
    ] {
        send(command).expect("silent");
    }
    send(":write a.txt").expect("silent");
    send(`:tool Bash {"command": "make lint", "dangerouslyDisableSandbox": true}`).expect("silent");
});

scenario("an entry that is no plain command approves nothing, and is reported", || {
    list(`"CI=1 make", "make > log", "make; ls", "make $GOAL", "make 'open", { comand = "make" }`);
    send("make").expect("none", "approves nothing");
    send("make").expect("silent");
    list(`"..."`);
    send("make").expect("silent");
    send("... x").expect("none");
});

scenario("a project has no say, even when trusted", || {
    hooks(["auto-approve"]);
    write_file(".claude/hooks/rhook.toml", "[auto-approve]\ncommands = [\"ls\"]");
    trust();
    send("ls").expect("silent");
});

scenario("a script in a checkout needs trust and its pin", || {
    write_file("scripts/check.sh", "echo ok");
    write_file("web/scripts/check.sh", "echo ok");
    list(
        pinned("./scripts/check.sh ...", "scripts/check.sh") + ", " + pinned("sh scripts/check.sh", "scripts/check.sh")
    );
    send("./scripts/check.sh").expect("silent");
    trust();
    for command in [
        "./scripts/check.sh --all", "scripts/check.sh", project_dir() + "/scripts/check.sh", "sh ./scripts/check.sh"
    ] {
        send(command).expect("allow");
        if command[0] != '/' { send(command, #{ cwd: project_dir() + "/web" }).expect("silent"); }
    }
    send("check.sh", #{ cwd: project_dir() + "/scripts" }).expect("silent");
    send("web/../scripts/check.sh").expect("silent");
    write_file("scripts/check.sh", "echo changed");
    for command in ["./scripts/check.sh", "sh scripts/check.sh"] { send(command).expect("silent"); }

    list(`"./scripts/check.sh", "sh scripts/check.sh", "python3 scripts/check.sh ..."`);
    for command in ["./scripts/check.sh", "sh scripts/check.sh", "python3 scripts/check.sh x"] {
        send(command).expect("silent");
    }
});

scenario("a script outside any checkout needs no pin, but one that it has must hold", || {
    let script = home_dir() + "/bin/tidy";
    write_file(script, "echo ok");
    list(`"~/bin/tidy"`);
    send(script).expect("allow");
    send("'~/bin/tidy'").expect("silent");
    list(`{ command = "~/bin/tidy", sha256 = "0000" }, { command = "tidy", sha256 = "0000" }`);
    for command in [script, "tidy"] { send(command).expect("silent"); }
});

scenario("a program that the checkout puts on PATH is not the listed one", || {
    list(`"make lint"`);
    write_file("tools/make", "echo mine");
    set_env("PATH", "tools:/usr/bin");
    send("make lint").expect("silent");
});

scenario("a deny or an ask wins", || {
    list(`"git push ...", "git status"`);
    hooks(["auto-approve", "git-workflow"]);
    send("git status").expect("allow");
    send("git push --force origin main").expect("deny");
    send("git push origin main").expect("ask");
});
