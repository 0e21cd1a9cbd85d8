//! biome and prettier.

import "quality/tools" as tools;

/// The job that formats `file`, or `()`. Its `otherwise` is the job for a file that biome does not take.
fn job_for(file) {
    if file.file_name().glob_match(["*.min.*", "*[-.]lock.*", "npm-shrinkwrap.json"]) { return; }
    let first = biome(file);
    let second = prettier(file);
    if first == () { second } else { first + #{otherwise: second} }
}

// A config with no command that names files speaks for code, not for prose, markup or another program's YAML.
private fn by_default(job) {
    if job.file.extension() !in ["md", "mdx", "html", "yaml", "yml"] { #{dir: job.cwd, args: []} }
}

private fn biome(file) {
    let signs = ["biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"];
    let job = tools::detected(file, signs, ["biome", "format", "--colors=off"]);
    if job == () { return; }
    import "quality/format/uses" as uses;
    let valued = "--config-path|--max-diagnostics|--reporter|--diagnostic-level|--since";
    let tool = #{command: "biome (?:format|check|ci)", valued: valued, hook: "biome-(?:format|check|ci)"};
    let chosen = uses::choose(uses::find(tool + #{defaults_to_folder: true}, file), by_default(job));
    if chosen == () || "--formatter-enabled=false" in chosen.args { return; }
    // Given text, biome formats it whatever its `includes` say. So it is first asked about the file.
    job.question = #{argv: job.argv + ["--no-errors-on-unmatched", file], declines: #"\b(?:Checked|Compared) 0 "#};
    job.argv.push("--stdin-file-path=" + file);
    job
}

private fn prettier(file) {
    let job = tools::installed(#{name: "prettier", argv: ["prettier"], file: file});
    if job == () { return; }
    import "quality/format/uses" as uses;
    import "quality/layout" as layout;

    let signs = [".prettierrc", ".prettierignore", ["package.yaml", "\nprettier:"]];
    for kind in ["json", "json5", "yaml", "yml", "toml"] { signs.push(".prettierrc." + kind); }
    for kind in ["js", "cjs", "mjs", "ts", "cts", "mts"] {
        signs += [`.prettierrc.${kind}`, `prettier.config.${kind}`];
    }
    job.cwd = find_up(signs, file.parent_dir())?.parent_dir()
        ?? layout::folders(file).find(|dir| layout::json(dir + "/package.json").prettier != ());

    let valued = "--(?:config|config-precedence|ignore-path|plugin|parser|print-width|tab-width|trailing-comma"
        + "|arrow-parens|end-of-line|prose-wrap|quote-props|object-wrap)";
    let switches = "--(?:no-config|no-editorconfig|no-semi|(?:jsx-)?single-quote|use-tabs|no-bracket-spacing"
        + "|bracket-same-line|require-pragma)";
    let tool = #{command: "prettier", valued: valued + "|--log-?level|--cache-location", hook: "prettier"};
    let chosen = uses::choose(uses::find(tool, file), if job.cwd != () { by_default(job) });
    if chosen == () { return; }

    job.cwd = chosen.dir;
    job.argv += uses::options(chosen.args, `${valued}|${switches}`);
    // Prettier looks for its ignore file only in the folder that it runs in.
    let ignore = find_up([".prettierignore"], job.cwd) ?? find_up([".prettierignore"], file.parent_dir());
    if ignore != () && uses::options(chosen.args, "--ignore-path").is_empty() { job.argv += "--ignore-path=" + ignore; }
    job.argv += ["--stdin-filepath", file];
    job
}
