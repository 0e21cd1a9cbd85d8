//! Runs a formatter away from the file, and puts its result in place only if it is whole and the file is as it was.

import "quality/jobs" as jobs;

/// Formats the file of a job from `quality/formatters`, and tells the agent if that changed it.
fn format(job) {
    // More than this would not fit in what is kept of a program's output.
    if !jobs::may_run(job) || file_info(job.file).size > 200 * 1024 || git_ignored(job.file) { return; }
    let before = ();
    try { before = read_file(job.file); } catch { return; }
    if before.trimmed() == "" || before.regex_match(#"(?m)^(?:<{7,}|>{7,}) \S"#) { return; }
    let knows_templates = job.words?.join(" ")?.regex_match(#"djlint|djhtml|djade|curlylint|jinja|twig|liquid|\berb"#);
    if knows_templates != true && is_template(job.file, before) { return; }
    if job.words == () && before.clip(500).regex_match("@generated|DO NOT EDIT") { return; }

    if job.question != () {
        let answer = jobs::attempt(job + job.question, false);
        if answer == () { return; }
        if (answer.stdout + answer.stderr).regex_match(job.question.declines) { job = job.otherwise; }
        else if answer.ok { return; }
        if job == () { return; }
    }
    if job.words == () { piped(job, before); } else { configured(job, before); }
}

// A formatter takes `{{ x }}` for nested braces, and `{% if %}` for text to rewrap.
private fn is_template(file, text) {
    let kind = file.extension();
    if kind in ["vue", "svelte", "astro"] || file.ends_with(".component.html") { return false; }
    if "{{" in file.relative_to(project_dir()) { return true; }
    let marks = #"(?:^|[^$])\{\{|\{%|<%|<\?php"#;
    if kind in ["md", "mdx"] { return strip_code(text).regex_match(marks); }
    if kind in ["html", "htm", "xml", "yaml", "yml", "toml", "sql", "css", "scss", "less"] {
        return text.regex_match(marks);
    }
    // Code has such marks in its strings, and JSX has `={{`.
    let code = text.regex_replace(#"(?s:""".*?"""|'''.*?'''|`[^`]*`)|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"#, "");
    code.regex_match(#"(?m)^[ \t]*(?:\{%|<%)|(?:^|[\s(\[])\{\{-? ?\.?[A-Za-z_][\w.]* ?(?:\|[^{}\n]*)?-?\}\}"#)
}

private fn piped(job, before) {
    let result = jobs::attempt(job + #{stdin: before}, false);
    if result == () || result.truncated { return; }
    if !result.ok { return jobs::report_failure(job, result + #{stdout: ""}); }
    if result.stdout != before && is_same_source(before, result.stdout) { keep(job, before, result.stdout); }
}

// A config or a wrapper may print a line of its own, and some programs swap characters that a terminal may lack.
private fn is_same_source(before, after) {
    let lines = after.trimmed().lines();
    let known = before.to_lower();
    let words = `${lines.first()} ${lines.last()}`.clip(2000).to_lower().regex_find_all("[a-z]{2,}");
    let plain = "[\\x00-\\x7f\uFEFF]+";
    words.all(|word| word in known) && before.regex_replace(plain, "") == after.regex_replace(plain, "")
}

private fn configured(job, before) {
    let line = job.words.join(" ");
    // These are told the file's real name, so that their ignore lists hold.
    let by_name = [
        [#"\bprettier (?:--write|-w) \{file\}$"#, 2, ["--stdin-filepath", job.file]],
        [#"\bruff format(?: --force-exclude| -q| --quiet)* \{file\}$"#, 1, ["--stdin-filename", job.file]],
        [#"\bblack(?: -q| --quiet)* \{file\}$"#, 1, ["--stdin-filename", job.file, "-"]],
        [#"\brustfmt(?: --edition[ =]\d+)? \{file\}$"#, 1, []],
    ].find(|form| line.regex_match(form[0]));
    if by_name != () { return piped(job + #{argv: job.argv.head(job.argv.len - by_name[1]) + by_name[2]}, before); }
    if "{file}" !in line { return in_place(job, before); }

    // The copy has the file's name, and finds the same configs above it.
    let copy = `${job.file.parent_dir()}/.rhook-${random_id().sub_string(0, 8)}/${job.file.file_name()}`;
    for (word, index) in job.words {
        if "{file}" in word { job.argv[index] = word.replaced("{file}", copy).replaced("{path}", job.file); }
    }
    try {
        // The copy stays to the end: on a disk that cut it short, there is then no room for the result either.
        with_temp_file(copy, before, |path| on_copy(job, before, path));
    } catch (error) {
        report_unsaved(job, error);
    }
}

fn on_copy(job, before, copy) {
    let result = jobs::attempt(job, false);
    if result == () { return; }
    if result.ok { return keep(job, before, read_file(copy)); }
    let folder = copy.parent_dir().file_name() + "/";
    for stream in ["stdout", "stderr"] { result[stream] = result[stream].replaced(folder, ""); }
    jobs::report_failure(job, result);
}

// A command without `{file}` finds its files itself.
private fn in_place(job, before) {
    let result = jobs::attempt(job, false);
    if result?.ok == false { jobs::report_failure(job, result); }
    if try_read(job.file) != before { report_change(job, if result?.ok == true { "reformatted" } else { "changed" }); }
}

private fn keep(job, before, after) {
    if after == before || after.trimmed() == "" { return; }
    try {
        if replace_file(job.file, before, after) { report_change(job, "reformatted"); }
    } catch (error) {
        report_unsaved(job, error);
    }
}

private fn report_change(job, verb) {
    // Claude Code sees the change, and itself says when the file must be read again.
    let advice = if agent() == "claude" { "" } else { " Read it again before the next edit." };
    context(`${job.name} ${verb} ${job.file.relative_to(project_dir())}.${advice}`);
}

private fn report_unsaved(job, error) {
    if once("unsaved") { notify_user(`${job.file.relative_to(project_dir())} was left unformatted: ${error}`); }
}
