// The verdict of lifecycle-gate on a turn that edited files or changed the task.

fn judge(task, has_edited) {
    import "workflow/lifecycle" as lifecycle;
    if permission_mode() == "plan" || !setting("states").some(|state| state.to_upper() == task.state) { return; }
    let action = setting("action");
    if action !in ["block", "warn"] { throw `the setting "action" is "block" or "warn", not "${action}"`; }

    let state = lifecycle::STATES[task.state];
    let holds = #{
        always: true,
        edited: has_edited,
        open: !task.open.is_empty(),
        no_criteria: task.criteria.is_empty(),
        no_reason: task.reason == "",
    };
    let reasons = state?.stop ?? #{};
    let cause = reasons.keys().find(|cause| {
        holds[cause] ?? throw `${task.state} has the unknown stop condition "${cause}"`
    });
    if cause == () || asks_user(event().last_assistant_message ?? "") { return; }
    if !is_within_bound(`${task.id} ${task.state}`) { return; }

    let lines = [`Task ${task.id} is ${task.state}. ${reasons[cause]}`];
    if cause in ["always", "open"] {
        lines += task.open.head(10).map(|criterion| `Open: ${criterion.number}. ${redact(criterion.text).clip(200)}`);
        if task.open.len > 10 { lines.push(`…and ${task.open.len - 10} more.`); }
    }
    if action == "block" { block(lines.join("\n")); } else { notify_user(lines.join("\n")); }
}

// Whether the message ends by asking for an answer. Choices, and one remark such as a recommendation, may follow.
private fn asks_user(message) {
    let prose = strip_code(message.regex_replace("`[^`\n]+`", "code")).regex_replace(#"https?://\S+"#, "link");
    let lines = prose.sub_string(-4000).lines().filter(|line| line.trimmed() != "");
    let choice = #"^(?:\s+\S|[-*+|] |[*_(]*(?:Option )?\w[.):])"#;
    let question = #"\?[*_"')”]*(?:\s|$)|[？؟]"#;
    let request = #"(?i)\b(?:(?:let me know|tell me) (?:which|whether|what|how|where)|please (?:confirm|choose|pick)"#
        + #"|need (?:you to (?:confirm|choose|decide)|your (?:decision|answer|approval|confirmation|input)))\b"#;
    let remarks = 0;
    while !lines.is_empty() && remarks < 2 {
        let line = lines.pop();
        // Further up, a question that its own line answers is a figure of speech.
        let is_asked = if remarks == 0 { line.regex_match(question) } else { line.regex_match(#"(?:\?|？)[*_\s]*$"#) };
        if is_asked || line.regex_match(request) { return true; }
        if !line.regex_match(choice) { remarks += 1; }
    }
    false
}

// The client's own bound starts again with each tool call. A block that cannot be counted is not made.
private fn is_within_bound(key) {
    let counts = state_get("session", "gate-blocks");
    if type_of(counts) != "map" { counts = #{}; }
    let count = if type_of(counts[key]) == "i64" { counts[key] } else { 0 };
    counts[key] = count + 1;
    count < setting("max_blocks") && state_set("session", "gate-blocks", counts)
}
