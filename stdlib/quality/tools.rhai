//! Finds the program for an edited file, as a job: `#{name, argv, cwd, file}`. Most edits need none, so running one is
//! left to `quality/jobs`. The hook declares the settings `commands` and `detect`.

/// The job that the `commands` setting gives the edited file, or else the function `detect`; `()` if there is none.
fn choose(detect) {
    let name = real_path(file_path()).relative_to(real_path(project_dir()));
    if name.starts_with("/") { return; }
    let file = project_dir() + "/" + name;
    if !setting("commands").is_empty() {
        import "quality/configured" as configured;
        let job = configured::find(file);
        if job != () { return installed(job) ?? job; }
    }
    let job = if setting("detect") { detect.call(file) };
    if job != () { return job; }
    // The settings leave out an untrusted project's commands. This job only gets the user told.
    let config = try_read(project_dir() + "/.claude/hooks/rhook.toml") ?? "";
    if "commands" in config && ("auto-format" in config || "typecheck" in config) && !is_trusted() {
        #{name: "The project's own commands", file: file}
    }
}

/// The job for `argv`, in the nearest folder with one of the `signs` for `find_up`, if the program is installed.
fn detected(file, signs, argv) {
    let sign = find_up(signs, file.parent_dir());
    if sign != () { installed(#{name: argv[0], argv: argv, cwd: sign.parent_dir(), file: file}) }
}

/// `job` with its program's path, or `()`. The project's own copy comes before the one on PATH.
fn installed(job) {
    let name = job.argv[0];
    if "/" in name { return job; }
    let copies = ["node_modules/.bin/" + name, ".venv/bin/" + name, "venv/bin/" + name];
    job.argv[0] = find_up(copies, job.file.parent_dir()) ?? which(name);
    if job.argv[0] != () { job }
}
