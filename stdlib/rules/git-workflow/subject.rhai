//! programs: git:commit
//! rule: commit-subject hint Recent commits here have subjects of the form `type(scope): text`,
//!   and this one does not.
//!
//! Commit subjects, in repositories that follow Conventional Commits.

fn check(cmd) {
    let message = cmd.values("--message").first() ?? cmd.written_earlier(cmd.value("--file") ?? "");
    let subject = message?.trimmed()?.lines()?.first();
    if subject == () || !subject.is_known() || is_conventional(subject) { return; }
    if rule_level("commit-subject") == "off" { return; }
    if subject.glob_match(["Merge *", "Revert *", "{fixup,squash,amend}! *"]) { return; }

    // A hint is not worth a question to the user when git fails.
    let recent = [];
    try { recent = git_log(cmd.cwd, 10).filter(|commit| !commit.subject.starts_with("Merge ")); } catch { return; }
    let following = 0;
    for commit in recent { if is_conventional(commit.subject) { following += 1; } }
    if following >= 3 && following * 10 >= recent.len * 7 { report("commit-subject", subject); }
}

private fn is_conventional(subject) {
    let head = subject.split(": ", 2);
    head.len == 2 && head[0].strip_suffix("!").split("(")[0] in setting("commit_types")
}
