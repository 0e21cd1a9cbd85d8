//! id: pre:commit:simplify-guard
//! tier: standard
//! on: PreToolUse(Bash)
//! on: PostToolUse(Skill)
//! on: UserPromptExpansion
//! programs: git:commit
//! on_error: warn
//! setting: skill = "simplify" # The skill or slash command that reviews a change.
//! setting: fresh_minutes = 240 # How long a review counts.
//! setting: trivial_paths = ["{CHANGELOG,Changelog,ChangeLog,changelog,CHANGES}{,.md,.rst,.txt,.adoc}", "*.lock",
//!   "*.lockb", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum"]
//!   # A commit of only these needs no review.
//! setting: action = "deny" # `deny` or `hint`.
//! example: silent git commit --dry-run
//! example: silent :event UserPromptExpansion {"command_name": "simplify"}
//!
//! One `/simplify` buys one commit attempt, whether you type it or the agent uses the skill. Edits after the review do
//! not void it; a new commit does.

let skill = setting("skill");

if event_name() != "PreToolUse" {
    let name = (event().command_name ?? tool_input().skill ?? "").trimmed().strip_prefix("/");
    if (name != skill && !name.ends_with(":" + skill)) || tool_response()?.success == false { return; }
    if !state_set("worktree", "simplify-review", #{time: now(), head: git_head(".")}) {
        notify_user(`The review was not recorded, as ${state_dir()} cannot be written. Commits go unchecked.`);
    }
    return;
}

if !commands("git commit !--dry-run !--short !--porcelain !--help|-h").some(|cmd| needs_review(cmd)) { return; }

let review = state_get("worktree", "simplify-review");
let is_fresh = type_of(review) == "map" && review.time >= now() - setting("fresh_minutes") * 60;

if is_fresh && review.head == git_head(".") && (review.claim ?? tool_use_id()) == tool_use_id() {
    // A commit that another hook refuses does not use the review up.
    state_set_unless_denied("worktree", "simplify-review", review + #{claim: tool_use_id()});
    return;
}

// Where no review can be recorded, a refusal would never end.
if !state_set("worktree", "simplify-asked", random_id()) {
    context(`Run /${skill} on the changes before you commit, unless you just did.`);
    notify_user(`This commit was not checked for a review, as ${state_dir()} cannot be written.`);
    return;
}

let advice = `Run /${skill} on the changes, then commit. Each review covers one commit attempt.`;
switch setting("action") {
    "deny" => deny(advice),
    "hint" => context(advice),
    _ => throw "the setting `action` must be \"deny\" or \"hint\"",
}

fn needs_review(cmd) {
    if cmd.is_remote { return false; }
    if !cmd.cwd.is_known() { return true; }
    if git_root(cmd.cwd) == () || git_is_merging(cmd.cwd) { return false; }
    let paths = commit_paths(cmd) ?? [];
    let trivial = setting("trivial_paths");
    paths.is_empty() || !paths.all(|path| path.path_match(trivial))
}
