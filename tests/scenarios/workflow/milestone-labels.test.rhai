import "given.test" as given;

scenario("it speaks first, on a mention and on a change", || {
    hooks(["milestone-labels"]);
    send(":prompt file an issue for this").expect("silent");
    config("[milestone-labels]\nmilestone = \"v1\"");
    send(":prompt <task-notification>an issue").expect("silent");
    send(":prompt Hello").expect("context", "--milestone v1");
    for prompt in ["Go on", "Print the tissue price"] { send(":prompt " + prompt).expect("silent"); }
    for prompt in ["file an issue for this", "Open a PR.", "two tickets", "make a pull request"] {
        send(":prompt " + prompt).expect("context", "--milestone v1");
    }
    config("[milestone-labels]\nmilestone = \"v2\"");
    send(":prompt Go on").expect("context", "--milestone v2");
});

scenario("the task's values come first, quoted for the shell", || {
    hooks(["milestone-labels"]);
    config("[milestone-labels]\nmilestone = \"v1\"\nlabels = [\"team\"]");
    given::task("READY", [], "- Milestone: Q3 $(launch)", "created");
    send(":prompt Go on").expect("context", "--milestone 'Q3 $(launch)' --label team");
    given::task("READY", [], "- Labels: bug, help wanted", "created");
    assert(send(":prompt Go on").context.ends_with(": --milestone v1 --label bug --label 'help wanted'"));
});

scenario("10 labels and 300 characters at most", || {
    hooks(["milestone-labels"]);
    given::task("READY", [], "- Labels: a,b,c,d,e,f,g,h,i,j,k", "created");
    assert(send(":prompt Go on").context.ends_with("--label j"));
    given::task("READY", [], "- Labels: " + [1, 2, 3, 4, 5].map(|n| sha256(`${n}`)).join(","), "created");
    let said = send(":prompt Go on").context;
    assert(said.len <= 300 && said.ends_with(sha256("3")), said);
});
