//! id: post:session:recall
//! tier: standard
//! on: SessionEnd
//! on_error: warn
//! timeout: 1
//! setting: keep = 50 # How many sessions to remember, 50 at most.
//! example: silent :event SessionEnd
//!
//! Records what a session did, from the last 60 records of its transcript, and leaves the agent's last words as a
//! handoff for the next one. It stores no prompt text and prints nothing.

import "continuity/brief" as brief;

// Rhai copies a record that is passed by name; `this` and `take` spare that.
let records = transcript_tail(60);
let request = records.find(|| this.kind == "user");
let seconds = if !records.is_empty() { (records[-1].time ?? 0) - (records[0].time ?? records[-1].time ?? 0) };
let said = records.last_words();
records.retain(|| this.kind == "call");

let counts = #{};
let paths = [];
let has_failed = false;
for step in records {
    counts[step.tool] = (counts[step.tool] ?? 0) + 1;
    if step.status != "ok" { has_failed = true; } else if step.is_edit && step.path != () {
        if step.path in paths { paths.remove(paths.index_of(step.path)); }
        paths.push(step.path);
    }
}
let files = paths.tail(20).map(|path| brief::short(path.relative_to(project_dir()), 160));
// The most used tools, as MCP servers can bring any number.
let names = counts.keys();
names.sort(|a, b| counts[b] - counts[a]);
let tools = #{};
for name in names.head(16) { tools[name.clip(60)] = counts[name]; }

let stamp = #{session: fingerprint(session_id()), time: now()};
let record = stamp + #{
    reason: event().reason?.clip(40) ?? "",
    seconds: seconds,
    request: if request != () { fingerprint(request.text) },
    tools: tools,
    files: files,
    errors: if has_failed { import "continuity/notes" as notes; notes::open_errors(take(records)) } else { [] },
};
let keep = setting("keep").max(1).min(50).to_int();
state_record("project", "sessions", brief::fit(record, "files", 4096), keep, 14);

if counts.is_empty() { return; }

let handoff = stamp + #{said: said, files: files.tail(5)};
let task = task_active();
if task != () {
    // The lifecycle is a long script, and need not be read to learn that open criteria are the work to do.
    let blocker = if task.state != "IMPLEMENTING" { import "continuity/notes" as notes; notes::task().blocker };
    let next = blocker ?? task.open.first()?.text;
    handoff += #{task: brief::short(task.title, 80), state: task.state.clip(20), blocker: blocker};
    if next != () { handoff.next = brief::short(next, 120); }
}
state_record("worktree", "handoffs", brief::fit(handoff, "files", 2048), keep, 14);

// The end of the last answer, where the next step usually is. A bare "You're welcome" brings the one before it.
fn last_words() {
    let text = "";
    for index in range(this.len - 1, (this.len - 30).max(0) - 1, -1) {
        if this[index].kind != "assistant" || (text != "" && this[index + 1].kind != "user") { continue; }
        let is_second = text != "";
        text = this[index].text + " " + text;
        if is_second || text.len > 40 { break; }
    }
    if text == "" { return; }
    text = redact(text).one_line();
    if text.len > 500 { import "continuity/words" as words; text = words::ending(text, 500); }
    while json_string(text).bytes > 1000 { text = "…" + text.sub_string(50); }
    text
}
