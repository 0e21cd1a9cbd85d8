fn review() {
    hooks(["simplify-guard"]);
    send(`:post :tool Skill {"skill": "simplify"}`).expect("silent");
}

fn commit() {
    send("git commit -m 'Add a cache'")
}

scenario("a commit needs a review", || {
    hooks(["simplify-guard"]);
    commit().expect("deny", "Run /simplify");
    send(`:post :tool Skill {"skill": "oversimplify"}`);
    send("env X=1 git -C . commit -am fix").expect("deny");
});

scenario("one review buys one attempt, edits or not", || {
    review();
    send(":post :edit src/a.rs");
    send("git commit -m x", #{tool_use_id: "first"}).expect("silent");
    send("git commit -m x", #{tool_use_id: "first"}).expect("silent");
    commit().expect("deny");
});

scenario("a typed command and a plugin's skill count", || {
    hooks(["simplify-guard"]);
    send(`:event UserPromptExpansion {"command_name": "simplify"}`).expect("silent");
    commit().expect("silent");
    commit().expect("deny");
    send(`:post :tool Skill {"skill": "tidy:simplify"}`);
    commit().expect("silent");
});

scenario("an attempt that another hook denies is free", || {
    review();
    write_file(
        "~/.claude/hooks/wip.rhai", "//! id: pre:bash:wip\n//! on: PreToolUse(Bash)\n"
            + `if "wip" in command() { deny("No."); }`
    );
    hooks(["simplify-guard", "wip"]);
    send("git commit -m wip").expect("deny", "No.");
    commit().expect("silent");
});

scenario("a review lapses with time and when HEAD moves", || {
    review();
    advance(241 * 60);
    commit().expect("deny");
    review();
    write_file(".git/refs/heads/feature", "1111111111111111111111111111111111111111\n");
    commit().expect("deny");
});

scenario("dry runs, merges and other folders need none", || {
    hooks(["simplify-guard"]);
    send("git commit --dry-run; echo git commit; git commit -h").expect("silent");
    send("git -C / commit -m x").expect("silent");
    write_file(".git/MERGE_HEAD", "");
    commit().expect("silent");
});

scenario("it can hint instead", || {
    hooks(["simplify-guard"]);
    config("[simplify-guard]\naction = \"hint\"\nskill = \"tidy\"");
    assert_eq(commit().expect("context", "Run /tidy").verdict, "none");
});

scenario("the skill counts when the agent names it as it is typed", || {
    hooks(["simplify-guard"]);
    send(`:post :tool Skill {"skill": "/simplify"}`).expect("silent");
    commit().expect("silent");
});
