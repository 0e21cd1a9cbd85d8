// What a new issue or task lacks. A value that is only known at run time gets the benefit of the doubt.

fn of_task(cmd) {
    let has_criterion = cmd.values("--ac").some(|text| text.trimmed() != "");
    if has_criterion || !setting("require_criteria") || !cmd.operands.all(|word| word.is_known()) { return []; }
    ["an acceptance criterion (`--ac '<what must be true>'`)"]
}

fn of_issue(cmd) {
    // `gh issue create` takes no operand, so an unknown one stands for options.
    if !cmd.operands.all(|word| word.is_known()) { return []; }
    let is_prefilled = cmd.has_flag("--recover|--editor");
    let title = cmd.value("--title") ?? if is_prefilled { "⋯" } else { "" };
    let body = cmd.body ?? if is_prefilled || cmd.has_flag("--template") { "⋯" } else { "" };
    let visible = if "<!--" in body { body.regex_replace(#"(?s)<!--.*?-->"#, "") } else { body };

    let gaps = [];
    if title.trimmed() == "" { gaps.push("a title (`--title`)"); }
    if body.is_known() && visible.one_line().len < setting("min_body_chars") {
        gaps.push(`a body of at least ${setting("min_body_chars")} characters ` + "(`--body`)");
    }
    // Outside a task, an issue is a report, and what settles it is for its owner to say.
    let needs_criteria = setting("require_criteria") && task_active() != ();
    if body.is_known() && needs_criteria && markdown_checkboxes(body).all(|item| item.text == "") {
        gaps.push("acceptance criteria in the body (a line `- [ ] …` for each)");
    }
    for field in setting("require").unique() {
        if field !in ["label", "milestone", "assignee"] {
            throw `the setting "require" lists "label", "milestone" or "assignee", not "${field}"`;
        }
        if (cmd.value("--" + field) ?? "") == "" { gaps.push(`its ${field} (` + "`--" + field + "`)"); }
    }
    let unfilled = (placeholders(title) + placeholders(visible)).unique().head(5);
    if !unfilled.is_empty() {
        gaps.push(`real text in place of the placeholder ${redact(unfilled.join(", ")).clip(200)}`);
    }
    gaps
}

/// Those that stand alone on a line, and those whose words ask to be replaced. `Vec<T>` in a sentence is none.
private fn placeholders(markdown) {
    // Code becomes a word, so that what stands beside it is not alone.
    let text = strip_code(markdown.regex_replace("`[^`\n]+`", "code"));
    let lead = #"(?m)^[ \t]*(?:[-*+] |\d+\. )?(?:\[.\] )?(?:[\w* ]{1,30}:\**[ \t])?[ \t]*"#;
    let alone = text.regex_find_all(lead + #"(?:<[A-Za-z][\w ,.'?-]*>|\{\{[^{}\n]+\}\}|TODO|TBD|FIXME|XXX+)[ \t\r]*$"#);
    let request = #"(?:describe|insert|your|fill in)[ _-][\w ,'-]+|[\w -]+ goes here|placeholder|description|todo|tbd"#;
    let asking = #"(?i)\B(?:<|\[|\{\{) ?(?:"# + request + #") ?(?:>|\][(\[:]?|\}\})|lorem ipsum"#;
    let marks = alone.map(|line| line.regex_find(#"<.*>|\{\{.*\}\}|TODO|TBD|FIXME|XXX+"#));
    let found = marks + text.regex_find_all(asking);
    found.filter(|mark| {
        let is_closed = mark.starts_with("<") && "</" + mark.regex_find(#"\w+"#) + ">" in text;
        let is_html = is_closed || mark in ["<br>", "<hr>", "<p>"];
        let is_link = mark[-1] in "([:";
        !is_html && !is_link
    })
}
