//! programs: gh:pr
//! rule: visual-evidence hint (strict: ask) The branch changes how something looks, and the body shows nothing.
//!   Add an image or a video link, or a line that starts with `No visual change:`.
//!
//! Pull requests that change what users see.

fn check(cmd) {
    if !cmd.matches("gh pr create|new|edit !--web|--dry-run|--help") { return; }
    if rule_level("visual-evidence") == "off" { return; }
    // An edit may leave the body as it is; a body that is only known at run time may well have a picture.
    let body = cmd.body ?? if cmd.operands[1] == "edit" { return; } else { "" };
    if !body.is_known() { return; }

    let base = cmd.value("--base");
    let extensions = setting("visual_extensions");
    let changed = if base == () { git_branch_files(cmd.cwd) } else { git_branch_files(cmd.cwd, base) };
    let visual = changed.filter(|path| extension(path).to_lower() in extensions);
    if !visual.is_empty() && !has_evidence(body) { report("visual-evidence", visual.head(5).join(", ")); }
}

private fn has_evidence(body) {
    body.regex_match(#"(?im)!\[[^\]]*\][(\[]|<(img|video)\b|^\s*no visual change:"#)
        || body.regex_match(#"(?i)https?://\S*\.(png|jpe?g|gif|webp|mp4|mov|webm)\b"#)
        || body.regex_match(#"(?i)https?://\S*(user-attachments/|loom\.com/|youtu\.?be|vimeo\.com/)"#)
}
