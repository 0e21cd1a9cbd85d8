scenario("each event is one line, without secrets", || {
    let token = "ghp_" + sha256("made up").sub_string(0, 36);
    for event in [":event SessionStart", `GH_TOKEN=${token} gh pr list`, ":post :write a.txt"] { send(event); }
    let lines = read_file("~/.claude/audit/session-1.jsonl").lines().map(|line| json_parse(line));
    assert_eq(lines.map(|line| line.event), ["SessionStart", "PreToolUse", "PostToolUse"]);
    assert(lines[1].subject.ends_with("gh pr list") && !lines[1].subject.contains(token));
    assert_eq(lines[2].subject, path_resolve("a.txt"));
});
