import "given.test" as given;

scenario("closing the issue of an unfinished task gives the moves, once", || {
    hooks(["transition-check"]);
    given::task("IMPLEMENTING");
    assert_eq(
        given::ran("gh issue close 12").context,
        "[post:bash:transition-check] Issue 12 is closed, but task 12 is IMPLEMENTING. "
            + "If the work is done, run `rhook task check 2 3`, "
            + "then `rhook task move REVIEW -m '<what changed and how it was checked>'`, "
            + "then `rhook task move DONE -m '<the outcome>'`."
    );
    given::ran("gh issue close '#12'").expect("silent");
});

scenario("other issues, other repositories and failures are no disagreement", || {
    hooks(["transition-check"]);
    given::task("IMPLEMENTING");
    given::remote("git@github.com:Acme/shop.git");
    for command in [
        "gh issue close 13", "gh -R acme/docs issue close 12", "gh issue close https://github.com/acme/docs/issues/12",
        "cd /srv && gh issue close 12", "gh issue view 12", "ls"
    ] {
        given::ran(command).expect("silent");
    }
    given::ran("gh issue close 12 || true", "GraphQL: Could not resolve").expect("silent");
    given::ran("gh issue close 12; echo done", "HTTP 403\ndone").expect("silent");
    given::ran("gh issue close 12 -R acme/shop 2>&1 | tail -1", "✓ Closed issue acme/shop#12 (Fix login)")
        .expect("context");
});

scenario("a state that was changed without a move is flagged", || {
    hooks(["transition-check"]);
    given::task("IMPLEMENTING");
    given::ran("rhook task move IMPLEMENTING -m 'Bisect it'", "task 12 (IMPLEMENTING): moved from READY")
        .expect("silent");
    given::by_hand("State: IMPLEMENTING", "State: DONE");
    given::ran("sed -i s/IMPLEMENTING/DONE/ .rhook/tasks/12.md")
        .expect("context", "says DONE, but its last logged move led to IMPLEMENTING")
        .expect("context", "rhook task move IMPLEMENTING");
    given::ran("ls").expect("silent");
    given::by_hand("State: DONE", "State: review");
    send(":post :edit .rhook/tasks/12.md").expect("context", "rhook task move REVIEW");
    given::by_hand("State: review", "State: nearly");
    given::ran("./fix-up").expect("context", "unknown state NEARLY");
});

scenario("a task that cannot be read is reported once", || {
    hooks(["transition-check", "workflow-context"]);
    given::task("IMPLEMENTING", ["[] Broken"]);
    send(":post :edit .rhook/tasks/12.md").expect("context", "12.md:7").expect("notice");
    send(":prompt Go on").expect("silent");
});

scenario("REVIEW with open criteria", || {
    hooks(["transition-check"]);
    given::task("REVIEW");
    given::ran("rhook task show").expect("silent");
    given::ran("rhook task move REVIEW -m x", "task 12 (REVIEW): moved from IMPLEMENTING")
        .expect("context", "open criteria: 2, 3");
    given::task("REVIEW", ["[x] Done"]);
    given::ran("rhook task move REVIEW -m x", "task 12 (REVIEW): moved from IMPLEMENTING").expect("silent");
});

scenario("a PR goes with REVIEW, and its merge with DONE", || {
    hooks(["transition-check"]);
    let url = "https://github.com/acme/shop/pull/7";
    given::task("IMPLEMENTING");
    given::ran("gh pr create --fill --draft", url).expect("silent");
    given::ran("gh pr create --fill --dry-run", "Would have created a Pull Request with:").expect("silent");
    given::ran("gh pr create --fill", url).expect("context", "rhook task move REVIEW");
    given::task("REVIEW", ["[x] Done"], "- PR: " + url, "Ready");
    for command in ["gh pr create --fill", "gh pr merge 8 --squash", "gh pr merge --auto --squash"] {
        given::ran(command).expect("silent");
    }
    given::ran("gh pr merge 7 --squash && git pull").expect("context", "run `rhook task move DONE");
});

scenario("reopening the issue of a finished task", || {
    hooks(["transition-check"]);
    given::task("DONE", ["[x] Done"]);
    write_file(".rhook/tasks/active", "");
    given::ran("gh issue close 12").expect("silent");
    given::ran("gh issue reopen 12").expect("context", "`rhook task use 12`, then `rhook task move READY");
});
