//! The `commands` setting: globs, each with an argument list.

/// The job for `file`, or `()`. Of several globs that match, the longest wins. Its `words` are as the user
/// wrote them.
fn find(file) {
    let table = setting("commands");
    let best = "";
    for glob in table.keys() {
        if glob.len > best.len && file.path_match(glob) { best = glob; }
    }
    if best == "" { return; }
    let argv = table[best];
    if type_of(argv) != "array" || argv.is_empty() || argv.some(|word| type_of(word) != "string") {
        throw `the command for "${best}" must be a list of words, such as ["ruff", "format", "{file}"]`;
    }
    let words = argv;
    argv = argv.map(|word| word.replaced("{file}", file).replaced("{path}", file));
    if "/" in argv[0] { argv[0] = path_resolve(argv[0], project_dir()); }
    #{name: argv[0].file_name(), argv: argv, cwd: project_dir(), file: file, words: words}
}
