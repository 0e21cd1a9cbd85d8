//! The failures that a session left behind.

import "continuity/notes" as notes;

/// The last 5 errors among the transcript's `calls` that the same call did not overcome later, oldest first.
fn open(calls) {
    let first_failure = calls.index_of(|| this.status == "failed");
    if first_failure < 0 { return []; }
    calls.chop(calls.len - first_failure);
    calls.reverse();

    let errors = [];
    let seen = #{};
    for step in take(calls) {
        if step.status != "ok" && step.status != "failed" { continue; }
        let subject = step.command ?? step.path ?? "";
        // Any edit that succeeds overcomes an earlier failed one of that file.
        let key = if step.is_edit { subject } else { step.tool + subject };
        if step.status == "failed" && key !in seen {
            errors.insert(0, notes::short(`${notes::short(label(step), 60)}: ${gist(step.error)}`, 160));
            if errors.len == 5 { break; }
        }
        seen[key] = true;
    }
    errors
}

// A command is named by its programs and their subcommands alone, as any other argument may be a password.
private fn label(step) {
    if step.command == () { return `${step.tool} ${step.path?.relative_to(project_dir())}`; }
    let programs = [];
    try { programs = shell_parse(step.command).filter(|cmd| cmd.name !in ["", "cd", "export", "echo"]); } catch {}
    let names = programs.head(3).map(|cmd| `${cmd.name} ${cmd.args.first()?.regex_find("^[a-z]{1,12}$")}`.trimmed());
    if names.is_empty() { step.tool } else { names.join(", ") }
}

// The first line that names a fault says more than the progress lines before it.
private fn gist(output) {
    let text = notes::masked(output);
    let line = text.regex_find(#"(?im)^.*(?:error\b|\bfail(?:ed|ure)?\b|\bfatal|\bpanic).*"#) ?? text;
    line.clip(400)
}
