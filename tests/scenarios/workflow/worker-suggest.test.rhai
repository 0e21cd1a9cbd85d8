fn agent(name, description, more) {
    hooks(["worker-suggest"]);
    write_file(`.claude/agents/${name}.md`, `---
name: ${name}
description: ${description}
${more}
---
Instructions.`);
}

fn suggested(prompt) { send(":prompt " + prompt).context.regex_find_all(#"(?:agent|skill) \S+ \(\w+\)"#) }

scenario("a matching agent comes with the alias for the work", || {
    agent("debugger", "Use when: debugging crashes and failing tests", "model: some-gateway-id");
    agent("renamer", "Renames variables and files", "");
    write_file(
        "~/.claude/skills/charts/SKILL.md",
        "\uFEFF---\r\ndescription: >\r\n  Draws sales\r\n  charts\r\nmodel: fable\r\n---\r\n"
    );
    assert_eq(suggested("debug the login crash"), ["agent debugger (opus)"]);
    assert_eq(suggested("rename the variable tmp"), ["agent renamer (haiku)"]);
    assert_eq(suggested("draw a chart of last year"), ["skill charts (sonnet)"]);
    agent("novelist", "Writes long stories", "model: fable");
    assert_eq(suggested("write a long poem"), ["agent novelist (fable)"]);
});

scenario("it is silent without two telling words, and on prompts that are no work", || {
    agent("editor", "Use this when you fix a typo or debug a crash", "");
    for prompt in [
        "fix the typo", "", "use this when you debug", "/deploy debug the crash", "<task-notification>debug the crash"
    ] {
        send(":prompt " + prompt).expect("silent");
    }
    assert_eq(suggested("fix every typo in the manual"), ["agent editor (haiku)"]);
    assert_eq(suggested("/usr/bin/app has a crash to debug"), ["agent editor (opus)"]);
});

scenario("the top three, with ties by name", || {
    for name in ["d", "b-b", "b", "c"] { agent(name, "database migration", ""); }
    agent("z", "database migration plan", "");
    write_file("~/.claude/agents/z.md", "---\nname: z\ndescription: database migration plan\n---\n");
    write_file(
        ".claude/skills/a/SKILL.md", "---\ndescription: database migration plan\ndisable-model-invocation: true\n---\n"
    );
    assert_eq(suggested("plan a database migration"), ["agent z (sonnet)", "agent b (sonnet)", "agent b-b (sonnet)"]);
});

scenario("rules add weight and may name an alias", || {
    agent("a", "database migration plan", "");
    agent("dba", "Knows the database", "");
    config(#"[worker-suggest]
rules = [
    { pattern = "migrat", agent = "dba", weight = 5, alias = "fable" }, { pattern = "^PLAN", skill = "plugin:plans" }
]"#);
    assert_eq(suggested("plan a database migration"), [
        "agent dba (fable)", "agent a (sonnet)", "skill plugin:plans (sonnet)"
    ]);
});

scenario("a rule with a full model id or a broken pattern is dropped", || {
    hooks(["worker-suggest"]);
    config(#"[worker-suggest]
rules = [{ pattern = "plan", agent = "dba", alias = "vendor-model-4-5" }, { pattern = "(", agent = "dba" }]"#);
    let answer = send(":prompt plan the work").expect("notice", "Rule 1 is dropped")
        .expect("notice", "Rule 2 is dropped");
    assert(answer.context == "" && "vendor" !in answer.notice);
    send(":prompt plan the work").expect("silent");
});
