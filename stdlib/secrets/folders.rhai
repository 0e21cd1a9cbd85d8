//! Whether a command that takes a whole folder would take one file in it.

fn takes(cmd, folder, path) {
    let names = path.relative_to(folder).split("/");
    let fits = |glob| {
        let tail = glob.strip_suffix("/**").strip_suffix("/*").strip_suffix("/").strip_prefix("./").strip_prefix("/");
        let fits = false;
        try { fits = names.some(|name| name.glob_match(tail)) || path.glob_match(["**/" + tail, `**/${tail}/**`]); }
        catch {}
        fits
    };
    let filters = cmd.values("-g|--glob|--iglob");
    let left_out = cmd.values("--exclude|--exclude-dir|--ignore")
        + filters.filter(|glob| glob.starts_with("!")).map(|glob| glob.sub_string(1))
        + cmd.values("--filter").filter(|rule| rule.starts_with("- ")).map(|rule| rule.sub_string(2));
    if cmd.name == "zip" && "-x" in cmd.args { left_out += cmd.args.extract(cmd.args.index_of("-x") + 1); }
    for list in cmd.values("--exclude-from|-X") {
        left_out += (try_read(path_resolve(list, cmd.cwd ?? "/")) ?? "").lines().filter(|line| line != "");
    }
    if left_out.some(fits) { return false; }

    let wanted = filters.filter(|glob| !glob.starts_with("!"));
    if cmd.matches("*grep") { wanted += cmd.values("--include"); }
    if !wanted.is_empty() { return wanted.some(fits); }
    if cmd.matches("rg|ag !--hidden|-.|-u") && names.some(|name| name.starts_with(".")) { return false; }
    let follows_git = cmd.has_flag("--exclude-vcs-ignores") || cmd.values("--filter").some(|rule| ".gitignore" in rule);
    !follows_git || !git_ignored(path)
}
