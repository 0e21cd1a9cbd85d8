//! id: pre:bash:create-args
//! on: PreToolUse(Bash)
//! programs: gh:issue rhook:task
//! on_error: warn
//! setting: min_body_chars = 40 # The shortest body that an issue may have.
//! setting: require_criteria = true # Whether a task, or an issue filed during one, needs an acceptance criterion.
//! setting: require = [] adds # Fields that an issue must have: "label", "milestone", "assignee".
//! setting: action = "deny" # Or "hint", which lets the command run.
//! example: deny   gh issue create -t Bug
//! example: deny   rhook task new "Fix login"
//! example: silent rhook task new "Fix login" --ac "A wrong password shows an error"
//! example: silent gh issue create --web
//!
//! Refuses an issue or a task that is too thin to work from, and lists all that it lacks.

for cmd in commands("gh issue create|new !--web !--help") + commands("rhook task new !--from-json !--help") {
    import "workflow/completeness" as completeness;
    let gaps = if cmd.name == "gh" { completeness::of_issue(cmd) } else { completeness::of_task(cmd) };
    if gaps.is_empty() { continue; }
    let lacks = `The new ${cmd.subcommand} needs ${gaps.join("; ")}.`;
    switch setting("action") {
        "deny" => deny(lacks + " Run the command again with that."),
        "hint" => context(lacks),
        _ => throw `the setting "action" is "deny" or "hint", not "${setting("action")}"`,
    }
}
