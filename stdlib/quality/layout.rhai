//! Reads the ways in which projects name their files: globs, regexes and configs.

/// The folders from that of `file` up to the project's root.
fn folders(file) {
    let dirs = [file.parent_dir()];
    while dirs[-1] != project_dir() && dirs[-1].is_within(project_dir()) { dirs.push(dirs[-1].parent_dir()); }
    dirs
}

/// Whether the path or glob `target`, written in the folder `dir`, names `file` or a folder above it.
fn names(target, dir, file) {
    // The folder's own name may hold characters that mean something in a glob.
    let lead = target.regex_find(#"^(?:[^*?\[{(]*/)?"#);
    let base = path_resolve(lead, dir);
    if file.is_within(path_resolve(target, dir)) { return true; }
    if !file.is_within(base) || "!(" in target { return false; }
    let glob = target.strip_prefix(lead).strip_suffix("/");
    // `?(x)` and `@(a|b)` say what braces can.
    glob = glob.regex_replace(#"\?\(([^()]*)\)"#, "{,$1}").regex_replace(#"[@+]?\(([^()]*\|[^()]*)\)"#, "{$1}");
    glob = glob.replaced("|", ",");
    let globs = if glob.ends_with("/*") || glob == "*" { [glob] } else { [glob, glob + "/**"] };
    try { return file.relative_to(base).glob_match(globs); } catch { return false; }
}

/// Whether one of `targets` names `file`, and none that starts with `!` does.
fn selects(targets, dir, file) {
    let is_selected = false;
    for target in targets {
        if !names(target.strip_prefix("!"), dir, file) { continue; }
        if target.starts_with("!") { return false; }
        is_selected = true;
    }
    is_selected
}

/// Whether Python's `regex` matches one of `paths`. One that cannot be read here gives `otherwise`.
fn python_match(regex, paths, otherwise) {
    let pattern = if "\n" in regex { "(?x)" + regex.trimmed().strip_prefix("(?x)") } else { regex };
    try { return paths.some(|path| path.regex_match(pattern)); } catch { return otherwise; }
}

/// The map in a JSON file that may have comments and trailing commas. It is empty if the file cannot be read.
fn json(path) {
    let text = (try_read(path) ?? "{}").regex_replace(#"("(?:[^"\\]|\\.)*")|//[^\n]*|(?s:/\*.*?\*/)"#, "$1");
    let value = ();
    try { value = json_parse(text.regex_replace(#"("(?:[^"\\]|\\.)*")|,(\s*[}\]])"#, "$1$2")); } catch {}
    if type_of(value) == "map" { value } else { #{} }
}

/// The map in a TOML file. It is empty if the file cannot be read.
fn toml(path) {
    try { return toml_parse(try_read(path) ?? ""); } catch { return #{}; }
}

/// The map in a YAML file. It is empty if the file cannot be read.
fn yaml(path) {
    try { return #{} + yaml_parse(try_read(path) ?? ""); } catch { return #{}; }
}

/// Tells the user, once a session, that the config at `path` could not be read.
fn report_unreadable(path) {
    let cause = `${path.relative_to(project_dir())} has a syntax error`;
    if once(cause) { notify_user(cause + ", so the files that it may speak of are not formatted."); }
}
