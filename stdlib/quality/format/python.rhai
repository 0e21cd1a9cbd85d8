//! black and ruff.

import "quality/format/uses" as uses;
import "quality/layout" as layout;
import "quality/tools" as tools;

/// The job that formats `file`, or `()`. A project that has both uses ruff only for linting, unless it is seen to run
/// `ruff format` and not black.
fn job_for(file) {
    let black = #{
        command: "black", hook: "black(?:-jupyter)?",
        valued: "-l|-t|--(?:line-length|target-version|config|(?:extend-|force-)?exclude|include|workers)",
    };
    let ruff = #{
        command: "ruff format", hook: "ruff-format", defaults_to_folder: true,
        valued: "--(?:line-length|target-version|config|(?:extend-)?exclude)",
    };
    let by_black = uses::find(black, file);
    let by_ruff = uses::find(ruff, file);
    let config = find_up([["pyproject.toml", "[tool.black]"]], file.parent_dir());
    if !by_black.is_empty() || (config != () && by_ruff.is_empty()) { return with_black(file, by_black, config); }

    let dir = file.parent_dir();
    let sections = [["ruff.toml", "[format]"], [".ruff.toml", "[format]"], ["pyproject.toml", "[tool.ruff.format]"]];
    let sign = find_up(sections, dir);
    let linting = ruff + #{command: "ruff check|yapf|autopep8", hook: "ruff|ruff-check|yapf|autopep8"};
    if sign == () && by_ruff.is_empty() && uses::find(linting, file).is_empty() {
        sign = find_up(["ruff.toml", ".ruff.toml", ["pyproject.toml", "[tool.ruff]"]], dir);
    }
    let chosen = uses::choose(by_ruff, by_ruff.first() ?? if sign != () { #{dir: sign.parent_dir(), args: []} });
    if chosen == () { return; }
    let options = uses::options(chosen.args, ruff.valued + "|--preview");
    let argv = ["ruff", "format", "--force-exclude", "--no-cache", "--quiet"] + options + ["--stdin-filename", file];
    tools::installed(#{name: "ruff", argv: argv, cwd: chosen.dir, file: file})
}

private fn with_black(file, found, config) {
    let chosen = uses::choose(found, found.first() ?? if config != () { #{dir: config.parent_dir(), args: []} });
    if chosen == () { return; }
    let root = config?.parent_dir() ?? chosen.dir;
    let settings = if config == () { #{} } else { layout::toml(config).tool?.black };
    if settings == () { return layout::report_unreadable(config); }
    for key in settings.keys() { settings[key.replaced("_", "-")] = settings[key]; }
    for option in uses::options(chosen.args, "--(?:(?:extend-|force-)?exclude|include)") {
        let parts = option.split("=", 2);
        settings[parts[0].strip_prefix("--")] = parts.get(1);
    }
    if black_skips(settings, file, root) { return; }

    let style = "-[SC]|--(?:line-length|target-version|config|preview|skip-string-normalization|skip-magic-\\S+)";
    let args = chosen.args.map(|word| word.regex_replace("^-l=?", "--line-length="));
    let argv = ["black", "--quiet"] + uses::options(args, style) + ["--stdin-filename", file, "-"];
    tools::installed(#{name: "black", argv: argv, cwd: chosen.dir, file: file})
}

// black applies these only as it walks a folder, not to a file that it is given.
private fn black_skips(settings, file, root) {
    let usual = #"/(\.\w+|__pypackages__|_build|buck-out|build|dist|venv)/"#;
    let path = "/" + file.relative_to(root);
    let dirs = layout::folders(file).filter(|dir| dir != root && dir.is_within(root));
    let paths = [path] + dirs.map(|dir| `/${dir.relative_to(root)}/`);
    for regex in [settings.exclude ?? usual, settings["extend-exclude"], settings["force-exclude"]] {
        if (regex ?? "") != "" && layout::python_match(regex, paths, true) { return true; }
    }
    !layout::python_match(settings.include ?? "", [path], false)
}
