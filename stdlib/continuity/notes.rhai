//! Short, redacted notes on a session's work.

import "continuity/brief" as brief;

/// `text` on one line, without secrets, in at most `max` characters and one and a half times as many bytes of JSON.
fn short(text, max) { brief::short(text, max) }

/// `record` in at most `limit` bytes of JSON, for which its list `field` loses its first items.
fn fit(record, field, limit) { brief::fit(record, field, limit) }

/// The active task as `#{id, title, state, open, blocker}`, or `()`.
fn task() {
    let task = task_active();
    if task == () { return; }
    import "workflow/lifecycle" as lifecycle;
    let is_blocked = lifecycle::STATES[task.state]?.waiting == true && task.reason != "";
    #{
        id: short(task.id, 64),
        title: short(task.title, 80),
        state: short(task.state, 20),
        open: task.open.head(5).map(|criterion| short(`${criterion.number}. ${criterion.text}`, 120)),
        blocker: if is_blocked { short(task.reason, 120) },
    }
}

/// The changed paths, or `()` if git fails or is too slow. The other notes must not be lost over that.
fn changed_files() {
    try { return git_changed(); } catch { return; }
}

/// The first 8 KiB of the project's file `name`, or with `from_end` its last 64 KiB. A file that is missing, or that
/// lies or links outside the project, gives `""`.
fn project_text(name, from_end) {
    let wanted = path_resolve(name, project_dir());
    let text = "";
    try {
        let spelling = if file_exists(wanted) { wanted } else {
            list_dir(wanted.parent_dir()).find(|other| other.to_lower() == wanted.file_name().to_lower())
        };
        let path = real_path(path_resolve(spelling ?? wanted, wanted.parent_dir()));
        if !path.is_within(real_path(project_dir())) { return ""; }
        text = if from_end { read_tail(path, 64 * 1024) } else { read_head(path, 8 * 1024) };
    } catch {}
    if "\x00" !in text { return text.replaced("\r\n", "\n").replaced("\r", "\n"); }
    notify_user(`${name} was skipped, as it is not UTF-8 text. Save it as UTF-8.`);
    ""
}

/// The last 5 errors among the transcript's `calls` that the same call did not overcome later, oldest first.
fn open_errors(calls) {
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
            errors.insert(0, short(`${short(label(step), 60)}: ${gist(step.error)}`, 160));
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
    let text = redact(output);
    let line = text.regex_find(#"(?im)^.*(?:error\b|\bfail(?:ed|ure)?\b|\bfatal|\bpanic).*"#) ?? text;
    line.clip(400)
}
