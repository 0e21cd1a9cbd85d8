//! id: post:edit:test-reminder
//! tier: standard
//! on: PostToolUse(Write|Edit|MultiEdit|NotebookEdit)
//! on: PostToolUse(Bash)
//! on: PostToolUseFailure(Bash)
//! on_error: warn
//! setting: log = true # Whether to log each edit: time, session, tool, extension and a fingerprint of the path.
//! setting: test_command = "" # The command to name. It is never run. If empty, it is guessed from the manifest.
//! setting: source_globs = ["*.{rs,go,py,js,jsx,mjs,cjs,ts,tsx,mts,cts,vue,svelte,java,kt,scala,swift,dart}",
//!   "*.{c,h,cc,cpp,hpp,cs,rb,php,ex,exs,hs,lua,zig,sh}"] # The files that tests cover.
//! example: silent :post :edit README.md text
//! example: silent :post cargo test
//!
//! After the first source edit, reminds the agent to run the tests. It says nothing more until tests have run.

let is_reminded = state_get("session", "test-reminder") == true;

if !is_edit() {
    if !is_reminded { return; }
    import "quality/test-runners" as runners;
    if runners::ran(setting("test_command")) { state_set("session", "test-reminder", ()); }
    return;
}

let file = file_path();
if setting("log") {
    let row = #{time: now(), session: fingerprint(session_id()), tool: tool_name(), path: fingerprint(file)};
    log_append("project", "edits", row + #{extension: file.extension().clip(12)}, 1000);
}

if is_reminded || !file.path_match(setting("source_globs")) { return; }

import "quality/test-advice" as advice;
// A reminder that cannot be remembered would come with every edit.
if advice::applies(file) && state_set("session", "test-reminder", true) { context(advice::text(file)); }
