//! What becomes of a call whose input holds a mask.

// Commands that only look for a mask or talk about one.
const HARMLESS = [
    "grep|egrep|fgrep|rg|echo|printf|cat|head|tail|wc|cd", "git add|commit|grep|log|status|push", "gh issue|pr",
];

fn refuse(text) {
    report("mask-written", masks_in(text).first()?.split(":")?.get(1) ?? "");
}

/// Puts the file's own values back, where the agent does not show the model the changed input.
fn check_edit() {
    let input = tool_input();
    let texts = (input.old_string ?? "") + "\n" + new_text();
    if unmask(texts, file_path()) == texts { return; }
    let changes = #{};
    for key in ["content", "old_string", "new_string"].filter(|key| key in input) {
        changes[key] = unmask(input[key], file_path());
    }
    // An edit that adds a mask which it does not replace would double the value.
    let is_kept = "content" in input || masks_in(new_text()).all(|one| one in masks_in(input.old_string ?? ""));
    if agent() == "claude" && is_kept && !changes.is_empty() && !changes.values().some(|text| text == ()) {
        update_input(changes);
    } else if !masks_in(new_text()).is_empty() && !is_note(file_path()) {
        refuse(new_text());
    }
}

fn check_command() {
    let is_harmless = |cmd| cmd.matches(global::HARMLESS)
        && cmd.targets.all(|target| target.action != "write" || is_note(target.path));
    if commands().is_empty() || !commands().all(is_harmless) { refuse(command()); }
}

/// Prose that has no secret to lose may quote a mask.
fn is_note(path) {
    let text = try_read(path) ?? "";
    path.path_match("*.{md,rst,adoc}") && mask(text) == text
}
