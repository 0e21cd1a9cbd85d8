const BODY = "The login page hangs on a wrong password.\n\n- [ ] An error is shown";

fn create(title, body) { send(`gh issue create -t ${shell_quote(title)} -b ${shell_quote(body)}`) }

scenario("one reason lists all that is missing", || {
    hooks(["create-args"]);
    write_file(".rhook/tasks/12.md", "# Fix login\nState: READY\n");
    write_file(".rhook/tasks/active", "12");
    send("gh issue create -t Bug").expect("deny", "a body of at least 40 characters")
        .expect("deny", "acceptance criteria");
    send("cd web && gh -R acme/shop issue new").expect("deny", "a title");
    create("Bug", "<!-- A long comment from the template says nothing.\n- [ ] hidden -->\n- [ ] ")
        .expect("deny", "40 characters").expect("deny", "criteria");
    create("Bug", "The login page hangs on a wrong password.\n```\n- [ ] sample\n```").expect("deny", "criteria");
});

scenario("a complete body passes, however it is given", || {
    hooks(["create-args"]);
    write_file("body.md", "\uFEFF" + BODY.replaced("\n", "\r\n").replaced("- [ ]", "* [X]"));
    create("Bug", BODY).expect("silent");
    send("gh issue create -t Bug --body \"$(cat <<'EOF'\n" + BODY + "\nEOF\n)\"").expect("silent");
    send("gh issue create -t Bug -F - <<EOF\n" + BODY + "\nEOF").expect("silent");
    send("gh issue create -t Bug --type Bug --body-file body.md").expect("silent");
    send("echo short > body.md; gh issue create -t Bug -F body.md").expect("deny");
});

scenario("what cannot be judged passes", || {
    hooks(["create-args"]);
    for command in [
        "gh issue create --web", "gh issue create -h", `gh issue create -t "$TITLE" -b "$(make notes)"`,
        "gh issue create $ARGS",
        "gh issue create -t Bug -F later.md", "gh issue view 12 --json title | rhook task new --from-json -",
        "rhook task new --help",
        `rhook task new T --ac "$GOAL"`, "echo gh issue create", "gh issue list",
    ] { send(command).expect("silent"); }
});

scenario("placeholders are told from text about them", || {
    hooks(["create-args"]);
    for line in [
        "<steps to reproduce>", "- [ ] <criterion>", "**Expected:** TBD", "TODO", "{{version}}",
        "It fails when <describe the bug> happens.", "See [INSERT LINK]."
    ] {
        create("Bug", BODY + "\n\n" + line).expect("deny", "placeholder");
    }
    create("<title>", BODY).expect("deny", "placeholder <title>");
    for line in [
        "It returns Vec<String> and Option<Description>.", "Remove the TODO in `parse`", "## TODO",
        "<details>\n<summary>\nLog\n</summary>\n</details>", "`<id>`", "```\nTODO\n```",
        "<https://example.com>", "`parse` TODO", "See [your settings](https://example.com).", "<!-- TODO -->", "<br>",
        "Run it with <id> as its name.",
    ] { create("Bug", BODY + "\n\n" + line).expect("silent"); }
});

scenario("the settings say what is required, and what follows", || {
    hooks(["create-args"]);
    config("[create-args]\nrequire = [\"label\"]");
    create("Bug", BODY).expect("deny", "--label");
    send(`gh issue create -t Bug -l bug -b '${BODY}'`).expect("silent");
    config("[create-args]\naction = \"hint\"");
    send("rhook task new T").expect("context", "--ac");
    config("[create-args]\nrequire_criteria = false\nmin_body_chars = 3");
    send("rhook task new T && gh issue create -t Bug -b abc").expect("silent");
});

scenario("outside a task, a bug report needs no checkboxes", || {
    hooks(["create-args"]);
    create("Login hangs", "Steps: enter a wrong password.\nExpected: an error.\nActual: a spinner.").expect("silent");
    assert("criteria" !in create("Bug", "Broken.").expect("deny", "40 characters").reason);
});
