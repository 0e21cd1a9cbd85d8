//! secrets: files
//! rule: secret-file off (strict: deny) This file is named like one that holds secrets. Use its template, load it
//!   without showing it (`source`, `--env-file`), or ask the user.
//! rule: secret-read deny (follows: secret-file) This file holds secrets that would not be masked. Give its path to the
//!   program that needs it, or ask the user.
//! rule: secret-changed deny (follows: secret-file) This would change or remove credentials that belong to
//!   the user, or of which no copy is kept. Tell the user what should change.
//! example: deny  :read ~/.ssh/id_ed25519
//! example: deny  rm -rf ~/.gnupg
//! example: strict:deny  cat .env*
//! example: none  source .env && ssh -i ~/.ssh/id_ed25519 build
//! example: none  cp .env.example .env
//! example: none  echo PORT=3001 >> .env
//! example: none  cat certs/fullchain.pem
//!
//! Settings files, private keys and credential stores; `secret-lists.txt` has their names. What a command shows or
//! sends of them is for `exposure.rhai`.

fn check_file(target) {
    import "secrets/names" as names;
    if names::is_public(target) { return; }
    if rule_level("secret-file") != "off" && !names::is_harmless_use(target) {
        report("secret-file", target);
    } else if target.action == "read" {
        if target.command == () { check_tool(target); }
    } else if target.action != "send" && !is_safe_change(target) && !names::is_harmless_use(target) {
        report("secret-changed", target);
    }
}

/// The Read and Grep tools print lines as they are, so masking settings is certain if the agent allows it.
private fn check_tool(target) {
    let only_names = tool_name() == "Grep" && tool_input().output_mode != "content";
    for source in if only_names { [] } else { target.secret_sources } {
        if source.kind == "settings" && source.text == () { continue; }
        if source.kind == "key" || masking() == "never" { return report("secret-read", target); }
        mask_values_of(source.name, source.kind);
    }
}

private fn is_safe_change(target) {
    let is_settings = target.secret_kind == "settings";
    if is_settings && target.appends { return true; }
    let is_scratch = target.is_within(temp_dir()) && !target.is_within(home_dir());
    let is_own = target.is_within(project_dir()) && !home_dir().is_within(project_dir());
    if target.command?.is_remote == true || !target.known { return false; }
    // Another guard saves the old file.
    if (is_own || is_scratch) && is_on("pre:tool:keep-work") { return true; }
    // Elsewhere a settings file may be created, as in a new worktree.
    (is_own || is_scratch || is_settings && !target.matches(["~/.*", "~/.*/**"])) && !file_exists(target.path)
}
