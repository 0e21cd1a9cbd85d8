//! Where a project runs a formatter itself: in its scripts, task runners, workflows and commit hooks.

import "quality/layout" as layout;

/// Each use of `tool` in the folders above `file`, nearest first, as `#{dir, args, covers}`. `covers` says whether it
/// reaches the file, and is `()` where that is only known at run time.
///
/// `tool` is `#{command, valued, hook}`: a regex for the start of its command, one for its options that take a value,
/// and one for its ids in pre-commit. With `defaults_to_folder`, it needs no path.
fn find(tool, file) {
    let uses = [];
    for dir in layout::folders(file) {
        for name in list_dir(dir) {
            let path = `${dir}/${name}`;
            switch name {
                "package.json" => {
                    let manifest = layout::json(path);
                    uses += unreadable(tool, manifest, path);
                    let scripts = if type_of(manifest.scripts) == "map" { manifest.scripts.values() } else { [] };
                    for script in scripts { uses += in_script(tool, `${script}`, dir, file); }
                    let staged = manifest["lint-staged"] ?? manifest["nano-staged"];
                    uses += in_lint_staged(tool, json_string(staged), dir, file);
                }
                "Makefile" | "makefile" | "GNUmakefile" | "justfile" | "Justfile" | "Taskfile.yml" | "tox.ini"
                    | "pyproject.toml" => uses += in_lines(tool, text(path), dir, file),
                ".github" => for workflow in list_dir(path + "/workflows") {
                    let steps = text(`${path}/workflows/${workflow}`);
                    if "working-directory" !in steps { uses += in_lines(tool, steps, dir, file); }
                },
                ".pre-commit-config.yaml" | "lefthook.yml" | "lefthook.yaml" | ".lefthook.yml" => {
                    let config = layout::yaml(path);
                    uses += unreadable(tool, config, path) + in_pre_commit(tool, config, dir, file);
                    if "lefthook" in name { uses += in_lefthook(tool, config, dir, file); }
                }
                _ => if name.starts_with(".lintstagedrc") || name.starts_with("lint-staged.config.") {
                    uses += in_lint_staged(tool, text(path), dir, file);
                },
            }
        }
    }
    uses
}

/// The use that formats the file, or `()`. Where no use says which files it reaches, that is `otherwise`.
fn choose(uses, otherwise) {
    if uses.some(|found| found.covers != ()) { uses.find(|found| found.covers == true) } else { otherwise }
}

/// The options in `args` whose names match `wanted`, each as one word with its value.
fn options(args, wanted) {
    args.filter(|word| word.regex_match(`^(?:${wanted})(?:=|$)`))
}

private fn text(path) { (try_read(path) ?? "").replaced("\r\n", "\n") }

// A config that is half edited may well leave the file out.
private fn unreadable(tool, config, path) {
    if !config.is_empty() || !text(path).regex_match(`${tool.command}|${tool.hook}`) { return []; }
    layout::report_unreadable(path);
    [#{dir: path.parent_dir(), args: [], covers: false}]
}

// The rest of each line of `text` from where the tool is named.
private fn mentions(tool, text) {
    text.regex_find_all(`(?m)(?:^|[\s"'\x60/@(])(?:${tool.command})(?:[ \t"'\x60].*|$)`)
        .map(|found| found.regex_replace(#"^\W"#, ""))
}

// The arguments of a command, in which an option and its value are one word.
private fn arguments(tool, words) {
    let args = [];
    for word in words {
        if args.last()?.regex_match(`^(?:${tool.valued})$`) == true { args[-1] += "=" + word; } else { args += word; }
    }
    args
}

private fn in_script(tool, script, dir, file) {
    if mentions(tool, script).is_empty() { return []; }
    let commands = [];
    try { commands = shell_parse(`cd ${shell_quote(dir)} && ${script}`); } catch {}
    let uses = [];
    for cmd in commands {
        let words = [cmd.name] + cmd.args;
        let start = words.join(" ").regex_captures(`^((?:(?:yarn|pnpm|bun) (?:run )?)?(?:${tool.command}))(?: |$)`);
        if start.is_empty() || !cmd.cwd.is_known() { continue; }
        let args = arguments(tool, words.extract(start[1].split(" ").len));
        let targets = args.filter(|word| !word.starts_with("-"));
        if targets.is_empty() && tool.defaults_to_folder == true { targets.push("."); }
        targets.retain(|| this.is_known());
        uses.push(#{
            dir: cmd.cwd,
            args: args.filter(|word| word.is_known()),
            covers: if !targets.is_empty() { layout::selects(targets, cmd.cwd, file) },
            names_files: targets.some(|word| word.regex_match("[*{]") || file_exists(path_resolve(word, cmd.cwd))),
        });
    }
    uses
}

private fn in_lines(tool, text, dir, file) {
    let joined = text.replaced("\\\n", " ").regex_replace(#"(?m)(?:^|\s)#.*|^.*\b(?:install|name:|deps\b).*"#, "");
    let uses = [];
    for line in mentions(tool, joined) {
        // In TOML the command stands in quotes, and a bare name is a dependency.
        let script = if line.split("\"").len % 2 == 0 { line.regex_replace(#""[^"]*$"#, "") } else { line };
        // A task runner's own variables are not known either.
        script = script.regex_replace(#"\{\{.*?\}\}|\{posargs.*?\}|\$\(\w+\)"#, "$$LATER");
        if " " in script { uses += in_script(tool, script, dir, file); }
    }
    // The name also stands in prose and in lists of packages.
    uses.filter(|found| found.names_files)
}

// JSON, YAML and JavaScript all write a glob, a colon and then the commands.
private fn in_lint_staged(tool, config, dir, file) {
    let key = #"(?m)(?:"([^"\n]+)"|'([^'\n]+)'|^([^\s#"'/-][^\s:]*))[ \t]*:"#;
    let uses = [];
    let live = config.regex_replace(#"(?m)^\s*(?:#|//).*"#, "");
    for entry in live.regex_replace(key, "\x00$1$2$3\x01").split("\x00").extract(1) {
        let parts = entry.split("\x01");
        let glob = if "/" in parts[0] { parts[0] } else { "**/" + parts[0] };
        for line in mentions(tool, parts[1]) {
            let args = arguments(tool, line.regex_find(#"^[^"'`]*"#).split());
            uses.push(#{dir: dir, args: args, covers: layout::names(glob, dir, file)});
        }
    }
    uses
}

private fn in_pre_commit(tool, config, dir, file) {
    let kinds = #{
        js: "javascript", mjs: "javascript", cjs: "javascript", mts: "ts", cts: "ts", md: "markdown", yml: "yaml",
        py: "python",
    };
    let kind = kinds[file.extension()] ?? file.extension();
    let path = [file.relative_to(dir)];
    let uses = [];
    for hook in (config.repos ?? []).map(|repo| repo.hooks ?? []).flatten() {
        let is_it = if hook.entry == () { `${hook.id}`.regex_match(`^(?:${tool.hook})$`) } else {
            !mentions(tool, hook.entry).is_empty()
        };
        if !is_it { continue; }
        let words = (hook.entry ?? "").split() + (hook.args ?? []).map(|word| `${word}`);
        let types = (hook.types_or ?? []) + (hook.types ?? []);
        let covers = kind !in (hook.exclude_types ?? [])
            && (kind in types || types.all(|name| name in ["file", "text"]));
        for part in [config, hook] {
            covers = covers && layout::python_match(part.files ?? "", path, false)
                && !layout::python_match(part.exclude ?? "^$", path, true);
        }
        if hook.pass_filenames == false { uses += in_script(tool, words.join(" "), dir, file); continue; }
        uses.push(#{dir: dir, args: arguments(tool, words), covers: covers});
    }
    uses
}

private fn in_lefthook(tool, config, dir, file) {
    let uses = [];
    let hooks = config.values().filter(|hook| type_of(hook) == "map");
    for job in hooks.map(|hook| (hook.commands?.values() ?? []) + (hook.jobs ?? [])).flatten() {
        let line = mentions(tool, job?.run ?? "").first();
        if line == () { continue; }
        let root = path_resolve(job.root ?? ".", dir);
        if "files}" !in line { uses += in_script(tool, line, root, file); continue; }
        let globs = [job.glob ?? "*"].flatten().map(|glob| if "/" in glob { glob } else { "**/" + glob });
        let covers = file.is_within(root) && layout::selects(globs, dir, file);
        // An exclusion is a list of globs, or one regex.
        for excluded in [job.exclude ?? []].flatten() {
            covers = covers && !layout::names("**/" + excluded, dir, file)
                && !layout::python_match(excluded, [file.relative_to(dir)], false);
        }
        uses.push(#{dir: root, args: arguments(tool, line.split()), covers: covers});
    }
    uses
}
