//! Which type checker a project uses.

import "quality/tools" as tools;

/// The job that checks the edited file, or with `is_whole` its whole project; `()` if there is none.
fn find(is_whole) {
    tools::choose(|file| switch file.extension() {
        "ts" | "tsx" | "mts" | "cts" => { import "quality/typescript" as typescript; typescript::job_for(file) }
        "py" | "pyi" => pyright(file, is_whole) ?? mypy(file, is_whole),
        "rs" if is_whole => cargo(file),
        "go" if is_whole => tools::detected(file, ["go.mod"], ["go", "vet", "./..."]),
    })
}

fn pyright(file, is_whole) {
    let argv = if is_whole { ["pyright"] } else { ["pyright", file] };
    tools::detected(file, ["pyrightconfig.json", ["pyproject.toml", "[tool.pyright]"]], argv)
}

fn mypy(file, is_whole) {
    let signs = ["mypy.ini", ".mypy.ini", ["pyproject.toml", "[tool.mypy]"], ["setup.cfg", "[mypy]"]];
    let job = tools::detected(file, signs, ["mypy", "--no-pretty", "--no-color-output", "--no-error-summary"]);
    if job == () { return; }
    // A path would override the config's own choice of files.
    let names_files = #"(?m)^\[(?:tool\.)?mypy\].*(?:\n+[^\[\n].*)*?\n+\s*(?:files|packages|modules)\s*[=:]"#;
    if !is_whole {
        job.argv.push(file);
    } else if !read_file(find_up(signs, job.cwd)).regex_match(names_files) {
        job.argv.push(".");
    }
    job
}

fn cargo(file) {
    let argv = ["cargo", "check", "--offline", "--workspace", "--all-targets", "--quiet", "--message-format=short"];
    // Cargo names files from the workspace's root, wherever it runs.
    tools::detected(file, [["Cargo.toml", "[workspace"]], argv) ?? tools::detected(file, ["Cargo.toml"], argv)
}
