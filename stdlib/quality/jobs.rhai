//! Runs a job from `quality/tools` and reports on it. The hook declares the setting `timeout_s`.

/// Whether the job's file is there, in a trusted checkout. The user hears of a lack of trust once a session.
fn may_run(job) {
    if file_info(job.file)?.is_file != true { return false; }
    // Trust does not extend to a repository cloned into the project. Submodules and worktrees have a `.git` file.
    let checkout = find_up([".git/HEAD"], job.file.parent_dir())?.strip_suffix("/.git/HEAD") ?? project_dir();
    if checkout == project_dir() && is_trusted() { return true; }
    if state_get("session", "untrusted-tools") != true {
        state_set("session", "untrusted-tools", true);
        let way = if checkout == project_dir() { "Run" } else { `Start the session in ${checkout}, and run` };
        let cause = `${job.name} did not run, as formatters and checkers run a checkout's code.`;
        notify_user(`${cause} ${way} ` + "`rhook trust` to allow them.");
    }
    false
}

/// Runs `job` and gives its result, or `()`. One that cannot start or times out is reported once, and then rests.
fn attempt(job, reuse) {
    let timeout = setting("timeout_s");
    let key = `${job.name} in ${job.cwd} for ${timeout} s`;
    let resting = state_get("session", "resting-tools");
    if type_of(resting) != "array" { resting = []; }
    if key in resting { return; }

    let offline = #{RUSTUP_AUTO_INSTALL: "0", GOPROXY: "off", GOTOOLCHAIN: "local", NO_COLOR: "1"};
    let options = #{cwd: job.cwd, stdin: job.stdin ?? "", timeout: timeout, env: offline, reuse: reuse};
    let result = if job.aside == () { try_run(job.argv, options) } else {
        with_temp_file(job.aside.path, job.aside.text, |path| try_run(job.argv, options))
    };
    if result.error == () { return result; }
    state_set("session", "resting-tools", resting.tail(49) + [key]);
    let cause = if result.timed_out { `${job.name} timed out after ${timeout} s` } else { result.error };
    context(cause + "; it will not be tried again in this session.");
}

/// Tells the agent the first 5 lines of a failure, unless it has been told the same before.
fn report_failure(job, result) {
    let lines = redact(output(result)).lines().filter(|line| line.trimmed() != "").head(5).map(|line| line.clip(300));
    if lines.is_empty() { lines.push(`exit code ${result.code}`); }
    let report = `${job.name} failed: ` + lines.join("\n");
    if once(report) { context(report); }
}

/// Runs a checker and gives its errors as `#{file, text, is_partial}`, with paths from the project's root, or `()` if
/// it gave no verdict. It reads `file:3: text` and `file(3,7): text`, also with a column, an end or ` - `; other output
/// is reported as a failure.
fn errors(job) {
    let result = attempt(job, true);
    if result == () { return; }
    if result.ok { return []; }

    let root = real_path(project_dir());
    let names = #{};
    let errors = [];
    let place = #"(?::(\d+)(?:[:.-]\d+)*|\((\d+)(?:,\d+)*\))"#;
    let form = #"^\s*(?:vet: )?((?:[A-Za-z]:)?\S[^:]*?\.\w+)"# + place + "(?::| -) (.*)";
    for line in output(result).lines().unique() {
        let parts = line.regex_captures(form);
        if parts.is_empty() || parts[4].regex_match("^(note|warning|information|help)") { continue; }
        if parts[1] !in names { names[parts[1]] = real_path(path_resolve(parts[1], job.cwd)).relative_to(root); }
        let file = names[parts[1]];
        errors.push(#{file: file, text: `${file}:${parts[2] ?? parts[3]}: ${parts[4]}`, is_partial: result.truncated});
    }
    // A checker may read other projects' files under options that are not theirs.
    let foreign = (job.foreign ?? []).map(|dir| dir.relative_to(project_dir()) + "/");
    if !errors.is_empty() { return errors.filter(|error| !foreign.some(|dir| error.file.starts_with(dir))); }
    report_failure(job, result);
}

/// The total, and the first `limit` of `errors`.
fn summary(job, errors, limit) {
    let total = if errors.len == 1 { "1 error" } else { `${errors.len} errors` };
    if errors.first()?.is_partial == true { total = "at least " + total; }
    let cut = if errors.len > limit { `; the first ${limit}` } else { "" };
    let lines = errors.head(limit).map(|error| redact(error.text).clip(240));
    `${job.name} found ${total}${cut}:` + "\n" + lines.join("\n")
}

// What a program printed, without colours.
private fn output(result) {
    let text = result.stdout + "\n" + result.stderr;
    if "\x1b" in text { text.regex_replace(#"\x1b\[[0-9;]*[A-Za-z]"#, "") } else { text }
}
