import "given.test" as given;

const TEMPLATE = "# Pull request\n## 📝 Summary\n<!-- What and why? -->\n"
    + "## Testing\nDescribe your tests.\n## Screenshots (optional)\n";
const COMPLETE = "## summary:\nRetries once.\n### Testing\nRan the suite.";

fn opened(options) { given::ran("gh pr create -t Fix " + options, "https://github.com/acme/shop/pull/7") }

scenario("the template's sections are checked, wherever and however it is saved", || {
    hooks(["pr-template"]);
    write_file("docs/Pull_Request_Template.md", "\uFEFF" + TEMPLATE.replaced("\n", "\r\n"));
    assert_eq(
        opened("-b '## Summary\nRetries once.'").context,
        "[post:bash:pr-template] The PR's body: missing: Testing. Complete it with `gh pr edit 7 --body-file <file>`."
    );
    opened("-b '## Summary\n<!-- What and why? -->\n## Testing\nDescribe your tests.'")
        .expect("context", "empty: 📝 Summary; left as template text: Testing");
    opened("-b '```\n## Summary\nx\n## Testing\nx\n```'").expect("context", "missing: 📝 Summary, Testing");
    opened("-b '**Summary**\nRetries once.\n\n**Testing:** ran the suite'").expect("silent");
    write_file(".github/PULL_REQUEST_TEMPLATE.md", "## 概要\n## テスト\n");
    opened("-b '## 概要\nx'").expect("context", "missing: テスト.");
    write_file(".github/PULL_REQUEST_TEMPLATE/release.md", "## Version\n");
    opened("-T release.md -b '## 概要\nx'").expect("context", "missing: Version.");
});

scenario("a complete body is silent, and so are other commands", || {
    hooks(["pr-template"]);
    write_file(".github/pull_request_template.md", TEMPLATE);
    write_file("body.md", COMPLETE);
    opened("--body-file body.md").expect("silent");
    for command in ["gh pr view", "gh pr edit 7 --add-label bug", "gh pr create --web", "gh pr create -b x || true"] {
        given::ran(command).expect("silent");
    }
    given::ran("gh pr edit 7 -b Short").expect("context", "missing");
});

scenario("without a template the setting counts, and an unreadable body is unchecked", || {
    hooks(["pr-template"]);
    for options in ["--fill", `-b "$(make notes)"`, "-F gone.md"] {
        opened(options).expect("context", "unchecked").expect("context", "Summary, Test plan");
    }
    config("[pr-template]\nsections = []");
    opened("--fill").expect("silent");
});

scenario("the body must refer to the task's issue", || {
    hooks(["pr-template"]);
    config("[pr-template]\nsections = []");
    given::task("REVIEW", [], "- PR: https://github.com/acme/shop/pull/7", "Ready");
    for body in ["Faster.", "Closes #123", "<!-- Closes #12 -->"] {
        opened(`-b '${body}'`).expect("context", "Closes #12");
    }
    for body in ["Closes #12.", "See https://github.com/acme/shop/issues/12"] {
        opened(`-b '${body}'`).expect("silent");
    }
    given::ran("gh pr edit 8 -b Faster").expect("silent");
    config("[pr-template]\nsections = []\nrequire_issue_link = false");
    opened("-b Faster").expect("silent");
});
