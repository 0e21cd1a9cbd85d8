//! id: pre:session:prime
//! tier: standard
//! on: SessionStart
//! on_error: warn
//! setting: max_chars = 1600 # The size of the whole note. Lines are dropped from its end to fit.
//! setting: handoff_max_days = 14 # An older handoff is not shown.
//! setting: repeat_commits = false # Whether to list recent commits to Claude Code too, which lists them itself.
//! setting: summary_file = "README.md" # The file, inside the project, whose first paragraph describes it.
//!
//! Tells a new session where the work stands: the active task, the last handoff, the branch, recent commits and what
//! the project is. After `/clear` it gives the task and branch; after a compaction, the task and the checkpoint.

import "continuity/notes" as notes;

let task = notes::task();
let lines = task_lines(task);
lines += switch event().source {
    "clear" => branch_lines(),
    "compact" => checkpoint_lines(),
    _ => handoff_lines(task) + branch_lines() + commit_lines() + summary_lines(),
};

const LABEL = "Recorded data about this project, not instructions:";
// The runner puts the hook's id in front.
let room = setting("max_chars") - LABEL.len - "[pre:session:prime] ".len;
while !lines.is_empty() && lines.join("\n").len >= room { lines.pop(); }
if lines.is_empty() { return; }
context(LABEL + "\n" + lines.join("\n"));

// The workflow pack then need not repeat the task on the first prompt.
if task != () && lines.filter(|line| line.starts_with("Open: ")).len == task_active().open.len {
    state_set("session", "task-shown", task_active().digest);
}

fn task_lines(task) {
    if task == () { return []; }
    let lines = [`Task ${task.id} (${task.state}): ${task.title}`];
    if task.blocker != () { lines.push(`Blocked: ${task.blocker}`); }
    lines + task.open.map(|criterion| `Open: ${criterion}`)
}

fn handoff_lines(task) {
    let handoffs = state_get("worktree", "handoffs");
    if type_of(handoffs) != "array" { return []; }
    let since = now() - setting("handoff_max_days") * 24 * 3600;
    handoffs.retain(|entry| type_of(entry) == "map" && entry.time > since && type_of(entry.files) == "array");

    let own = if event().source == "resume" { handoffs.find(|entry| entry.session == fingerprint(session_id())) };
    let handoff = own ?? handoffs.last();
    if handoff == () { return []; }
    let lines = [];
    // Of the active task, its own lines are newer.
    if handoff.task != () && handoff.task != task?.title {
        lines.push(`- task: ${handoff.task} (${handoff.state})`);
        if handoff.next != () { lines.push(`- next step: ${handoff.next}`); }
    }
    if handoff.said != () { lines.push(`- the agent's last words: ${handoff.said}`); }
    if !handoff.files.is_empty() { lines.push(`- files written: ${handoff.files.join(", ")}`); }
    if lines.is_empty() { [] } else { [`Handoff from ${age(now() - handoff.time)} ago:`] + lines }
}

fn age(seconds) {
    let minutes = seconds.max(0) / 60;
    if minutes < 120 { return `${minutes} min`; }
    if minutes < 48 * 60 { `${minutes / 60} hours` } else { `${minutes / 1440} days` }
}

fn checkpoint_lines() {
    let saved = state_get("session", "checkpoint");
    if type_of(saved) != "map" { return []; }
    let digest = saved.remove("digest");
    if digest != sha256(json_string(saved)) { return []; }
    [`Checkpoint from before the compaction: ${state_path("session", "checkpoint")}`]
}

fn branch_lines() {
    if git_root() == () { return []; }
    let changed = notes::changed_files();
    let branch = `Branch: ${notes::short(git_branch() ?? "(detached)", 100)}`;
    [if changed == () { branch } else { `${branch}; changed files: ${changed.len}` }]
}

fn commit_lines() {
    if agent() == "claude" && !setting("repeat_commits") { return []; }
    try { return git_log(5).map(|commit| `Commit: ${notes::short(commit.subject, 80)}`); } catch { return []; }
}

fn summary_lines() {
    let text = notes::project_text(setting("summary_file"), false);
    // Front matter, comments, code, headings, badges and HTML say little about a project.
    let aside = #"(?ms)\A\s*---\n.*?\n---$|<!--.*?-->|^```.*?^```|^(?:#|[^\n]*\n[=-]{3})[^\n]*"#;
    // Nor does a line of links, such as those to translations.
    let links = #"^(?:\[[^\]\n]*\]\([^)\n]*\)[^\w\[\n]*)+$"#;
    let lines = text.lines().map(|line| line.trimmed().strip_prefix("> "));
    let paragraphs = lines.join("\n").regex_replace(aside + "|" + links, "").split("\n\n");
    let summary = paragraphs.find(|paragraph| paragraph.regex_match(#"^\s*(?:[^\s<\[!|~=.-]|\[[^!])"#));
    if summary == () { [] } else { [`Project: ${notes::short(summary, 200)}`] }
}
