//! id: post:tool:mask-secrets
//! on: PostToolUse
//! on: PostToolUseFailure
//! on: PreToolUse(Bash|Monitor|PowerShell|Write|Edit|MultiEdit|NotebookEdit|mcp__.*)
//! secrets: output masks
//! timeout: 5
//! order: -10
//! setting: shown = [] user_only # Globs for the names of variables and formats whose values are not masked.
//! rule: mask-written deny This is a mask, not the value, which would be lost. Leave the masked value out of the
//!   change: edit around it, or let a command carry it over (`source`, `cp`, `grep NAME old >> new`).
//! example: none  :post ls
//! example: none  git commit -m "Mask secrets"
//!
//! Masks the secrets in every tool's output before the model sees it, and keeps a mask from being written in the
//! place of the value. It runs first, so that your own hooks see the masked output too.

if event_name() != "PreToolUse" {
    if tool_response() == () {
        let names = masks_in(mask(event().error ?? "")).map(|one| one.split(":")[1]).unique();
        notify_user(`A call failed and printed ${names.head(8).join(", ")}. The output of a failed call cannot be `
            + "masked here, so the model has seen it. Consider replacing the secret.");
        return;
    }
    let names = mask_output(setting("shown"));
    if names.is_empty() || is_edit() || output_replacement() == "never" { return; }
    context(`rhook masked ${names.head(8).join(", ")} in this output. The real values are unchanged, and programs `
        + "still get them. To edit such a file, leave the masks out of the text that you search for and insert.");
    return;
}
import "masks" as masks;
if is_edit() {
    masks::check_edit();
} else if command() != "" {
    masks::check_command();
} else {
    masks::refuse(json_string(tool_input()));
}
