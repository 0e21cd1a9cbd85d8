//! id: pre:bash:auto-approve
//! on: PreToolUse(Bash)
//! on_error: warn
//! setting: commands = [] user_only # Commands that run without a permission prompt.
//! example: silent rhook task show
//!
//! Approves the commands that you have listed, word for word, and nothing that is added to them. The list starts empty.
//! A final `...` accepts more arguments. Pin a script with `{ command = "…", sha256 = "…" }`.

if setting("commands").is_empty() || !is_plain_command() { return; }
let cmd = commands()[0];
for entry in setting("commands") {
    if cmd.program.file_name() !in `${entry}` { continue; }
    import "workflow/approval" as approval;
    if approval::covers(entry, cmd) { allow("You listed this command."); }
}
