//! rustfmt and gofmt, which every project in their languages is taken to use.

import "quality/tools" as tools;

/// The job that formats `file`, or `()`.
fn job_for(file) {
    if file.path_match(["**/{vendor,third_party,testdata,fixtures}/**", "**/tests/ui/**"]) { return; }
    if file.extension() == "go" { tools::detected(file, ["go.mod"], ["gofmt"]) } else { rustfmt(file) }
}

private fn rustfmt(file) {
    let configs = ["rustfmt.toml", ".rustfmt.toml"];
    let job = tools::detected(file, configs + ["Cargo.toml"], ["rustfmt", "--color", "never"]);
    if job == () { return; }
    let config = find_up(configs, file.parent_dir());
    if config != () {
        import "quality/layout" as layout;
        // rustfmt is not told whose text it reads, so it cannot apply this list.
        for entry in layout::toml(config).ignore ?? [] {
            let glob = if entry.starts_with("/") { "." + entry } else { "**/" + entry };
            if layout::names(glob, config.parent_dir(), file) { return; }
        }
    }
    // A package that inherits its edition names none; its workspace does.
    for manifest in ["Cargo.toml", ["Cargo.toml", "[workspace"]] {
        let text = try_read(find_up([manifest], job.cwd) ?? "") ?? "";
        let edition = text.regex_captures(#"(?m)^\s*(?:package\.)?edition\s*=\s*["'](\d+)"#);
        if !edition.is_empty() { job.argv += ["--edition", edition[1]]; break; }
    }
    job
}
