//! Where the project stands.

import "continuity/notes" as notes;

/// The active task as `#{id, title, state, open, blocker}`, or `()`.
fn task() {
    let task = task_active();
    if task == () { return; }
    import "workflow/lifecycle" as lifecycle;
    let is_blocked = lifecycle::STATES[task.state]?.waiting == true && task.reason != "";
    #{
        id: notes::short(task.id, 64),
        title: notes::short(task.title, 80),
        state: notes::short(task.state, 20),
        open: task.open.head(5).map(|criterion| notes::short(`${criterion.number}. ${criterion.text}`, 120)),
        blocker: if is_blocked { notes::short(task.reason, 120) },
    }
}

/// The changed paths, or `()` if git fails or is too slow. The other notes must not be lost over that.
fn changed_files() {
    try { return git_changed(); } catch { return; }
}

/// The first 8 KiB of the project's file `name`, or with `from_end` its last 64 KiB. A file that is missing, or that
/// lies or links outside the project, gives `""`.
fn text(name, from_end) {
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
