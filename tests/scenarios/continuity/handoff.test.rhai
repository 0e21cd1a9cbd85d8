import "./session" as session;

fn end(lines) {
    hooks(["recall", "prime"]);
    send(":event SessionEnd", session::transcript(lines)).expect("silent");
}

fn start(source) {
    hooks(["recall", "prime"]);
    send(":event SessionStart", #{source: source})
}

scenario("the record lists the files that were written, and no prompt", || {
    let lines = [
        session::typed("private words"), session::edit("src/a.rs"), session::edit(cwd() + "/src/b.rs"),
        session::edit("src/a.rs")
    ];
    for n in 0..5 { lines.push(session::tool("Read", #{file_path: `r${n}`}, "")); }
    lines.push(session::tool("Write", #{file_path: ".env"}, "PreToolUse:Write hook error: no"));
    lines.push(session::rejected("Edit"));
    lines.push(session::answer("Done.") + #{timestamp: "2026-01-01T00:02:00Z"});
    end(lines);

    let record = state_get("project", "sessions")[0];
    assert_eq(record.files, ["src/b.rs", "src/a.rs"]);
    assert_eq([record.errors, record.seconds, record.reason], [[], 120, "other"]);
    assert_eq(record.tools, #{Edit: 4, Read: 5, Write: 1});
    assert_eq(record.request, fingerprint("private words"));
    assert("private" !in json_string([record, state_get("worktree", "handoffs")]));
});

scenario("the next session gets the last words and the files", || {
    end([
        session::bash("cargo build", "Exit code 101\nerror: fixed later"),
        session::edit("src/a.rs"),
        session::bash("cargo build", ""),
        session::bash("cargo test", "Exit code 101\n  Compiling shop\ntest login ... FAILED with " + session::token()),
        session::bash("ls nope", "Exit code 2"),
        session::answer("The model is in.\n\nNext: wire it into the CLI and add the migration."),
    ]);
    advance(3 * 3600);
    set_session("next");
    let note = start("startup").expect("context", "not instructions:\nHandoff from 3 hours ago:").context;
    assert_contains(note, "last words: The model is in. Next: wire it into the CLI and add the migration.\n");
    assert("Exit code" !in note && "FAILED" !in note, note);
    assert_contains(state_get("project", "sessions")[0].errors[0], "cargo test: test login ... FAILED with [redacted");
    assert_contains(note, "- files written: src/a.rs\nBranch: feature");
    assert("fixed later" !in json_string(state_get("project", "sessions")));
    assert("Handoff" !in start("clear").expect("context", "Branch: feature").context);
    advance(14 * 24 * 3600);
    assert("Handoff" !in start("startup").context);
});

scenario("a resumed session gets its own handoff, and an idle one leaves none", || {
    end([session::edit("mine.rs")]);
    set_session("other");
    end([session::edit("theirs.rs")]);
    set_session("idle");
    end([session::typed("Hello"), session::answer("Hello.")]);
    start("fork").expect("context", "theirs.rs");
    start("resume").expect("context", "theirs.rs");
    set_session("session-1");
    start("resume").expect("context", "mine.rs");
});

scenario("a corrupt handoff hides nothing else", || {
    write_file("README.md", "\uFEFF# Shop\r\n\r\n[![CI](a.svg)](b)\r\n\r\nSells\r\nthings.\r\n\r\nMore.");
    write_file(".git/refs/heads/feature", "1111111111111111111111111111111111111111\n");
    config("[prime]\nrepeat_commits = true");
    stub(["git", "log"], #{stdout: "1111111 Add a cart\n"});
    for damage in ["{\"half", "7", "[7, {}, {\"time\": \"x\"}]"] {
        write_file(state_path("worktree", "handoffs"), damage);
        let lines = start("startup").context.lines().extract(1);
        assert_eq(lines, ["Branch: feature; changed files: 0", "Commit: Add a cart", "Project: Sells things."]);
        end([session::edit("a.rs")]);
        start("startup").expect("context", "a.rs");
    }
});

scenario("the summary is the first paragraph of prose", || {
    let openings = [
        "---\ntitle: Shop\n\ntags: a\n---\n# Shop\n", "<!--\nA note.\n\nMore.\n-->\n", "# Shop\r\r",
        "Shop\n====\n\n.. image:: a.svg\n\n", "# Shop\n\n[English](README.md) | [中文](README.zh.md)\n\n> ",
        "<p align=\"center\">\n  <img src=\"a.png\">\n</p>\n\n![logo](a.png)\n\n```sh\nmake\n\nmake test\n```\n",
    ];
    for opening in openings {
        write_file("README.md", opening + "Sells things.\n## Use\nMore.");
        assert_eq(start("startup").context.lines().last(), "Project: Sells things.");
    }
    write_file("README.md", "S\x00e\x00");
    start("startup").expect("notice", "README.md was skipped, as it is not UTF-8");
});

scenario("whole lines are dropped to fit, and the summary stays inside the project", || {
    write_file("README.md", "Sells things of many kinds to many people, in many places.");
    config("[prime]\nmax_chars = 120");
    let note = start("startup").context;
    assert(note.len <= 120 && note.ends_with("changed files: 0"), note);
    write_file("../diary.md", "Private.");
    config("[prime]\nsummary_file = \"../diary.md\"");
    assert("Private" !in start("startup").context);
});

scenario("the 51st session removes the oldest", || {
    for n in 0..51 {
        set_session(`s${n}`);
        end([session::edit(`f${n}`)]);
    }
    let records = state_get("project", "sessions");
    assert_eq([records.len, records[0].files, state_get("worktree", "handoffs").len], [50, ["f1"], 50]);
    config("[recall]\nkeep = 2");
    end([]);
    assert_eq(state_get("project", "sessions").len, 2);
});

scenario("a record stays within 4 KiB and a handoff within 2 KiB", || {
    let long = "";
    long.pad(400, "語\"");
    let lines = [];
    for n in 0..30 {
        lines += [
            session::edit(`${n}${long}`), session::bash(`${n}${long}`, long), session::tool(`${n}${long}`, #{}, "")
        ];
    }
    end(lines + [session::answer(long + long)]);
    let record = state_get("project", "sessions")[0];
    assert(json_string(record).bytes <= 4096 && record.errors.len == 5 && !record.files.is_empty());
    assert(json_string(state_get("worktree", "handoffs")[0]).bytes <= 2048);
});

fn last_words(lines) {
    end([session::edit("a.rs")] + lines);
    start("startup").context.regex_captures("last words: (.*)")[1]
}

scenario("the last words are redacted, and a long answer keeps its plan and its end", || {
    let said = last_words([session::answer(`Use ${session::token()} with password=hunter2 for now.`)]);
    assert_eq(said, "Use [redacted github-token] with password=[redacted password] for now.");
    let filler = "";
    filler.pad(2000, "The cart was changed. ");
    said = last_words([session::answer(filler + "Next: add the migration.")]);
    assert(said.len <= 502 && said.starts_with("…The cart") && said.ends_with("Next: add the migration."), said);
    said = last_words([session::answer(filler + "\n## Next steps\n- Add the migration.\n" + filler + "That is all.")]);
    assert(said.len <= 502 && said.starts_with("Next steps - Add the migration.") && said.ends_with("is all."), said);
});

scenario("a closing courtesy does not push the last words out", || {
    let lines = [session::answer("Next: add the migration."), session::typed("Thanks"), session::answer("Welcome!")];
    assert_eq(last_words(lines), "Next: add the migration. Welcome!");
});

scenario("a stored handoff that took an error for the next step still gives its files", || {
    state_set("worktree", "handoffs", [#{session: "a", time: now(), next: "ls nope: Exit code 2", files: ["a.rs"]}]);
    assert("nope" !in start("startup").expect("context", "- files written: a.rs").context);
});
