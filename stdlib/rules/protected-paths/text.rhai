//! secrets: text
//! rule: credential-in-text ask The new text holds a credential, and git does not ignore the file. Read it from the
//!   environment instead.
//! example: none  :write src/config.py TOKEN = os.environ["GITHUB_TOKEN"]
//!
//! The text that is written to any file.

fn check_file(target) {
    let text = target.new_text;
    let found = scan_secrets(text);
    // What the file holds already is not new, as when its masked values are put back.
    let old = try_read(target.path);
    if old != () {
        let lines = text.lines();
        found = found.filter(|secret| lines[secret.line - 1].trimmed() !in old);
    }
    if found.is_empty() || git_ignored(target.path) { return; }
    for secret in found.head(10) {
        report("credential-in-text", `${secret.rule} on line ${secret.line} of the text for ${target.path}`);
    }
}
