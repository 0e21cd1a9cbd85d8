//! What an MCP tool does, going by the words of its name and the keys of its input. `mcp-tools` declares the rules.

fn check(words, input) {
    check_name(words, input);
    check_sql(words, input);
    pass_on_command(words, input);
    pass_on_files(words, input);
}

private fn has(words, wanted) {
    let wanted = wanted.split(" ");
    words.some(|word| word in wanted)
}

/// The texts under any of `keys`, also those in a list.
private fn texts(input, keys) {
    let found = [];
    for key in keys.split(" ") {
        let value = input[key];
        if type_of(value) == "array" { found += value; } else { found.push(value); }
    }
    found.filter(|value| type_of(value) == "string")
}

private fn check_name(words, input) {
    let name = words.join("_");
    let stores = "project|database|db|schema|table|collection|dataset|index|bucket|volume|branch|repo|repository"
        + "|cluster|namespace|instance|server|droplet|stack|service|site|zone|environment|backup|snapshot|all";
    let destroys = name.regex_match(`_(delete|drop|destroy|purge|wipe|truncate)_([a-z0-9]+_)?(${stores})(e?s)?$`)
        || name.regex_match(`__([a-z0-9]+_)*(${stores})s?_(delete|drop|destroy|purge|wipe|truncate)$`)
        || name.regex_match("_reset_(branch|database|db)$");
    if destroys { report("destroy-resource", tool_name()); }

    let merges = name.regex_match("_(merge_(pull_request|merge_request|pr|mr|branch)|accept_merge_request)$");
    let commits = name.regex_match("_(push_files|create_or_update_file|delete_file)$");
    if merges || commits && input.branch in ["main", "master"] { report("merge", tool_name()); }
}

private fn check_sql(words, input) {
    // A search takes a `query` too.
    let runs = has(words, "sql query execute exec migration") && !has(words, "search docs explain");
    for sql in texts(input, if runs { "sql sqlStatements query queries statement statements" } else { "sql" }) {
        import "rules/statements" as statements;
        if statements::destroys(sql) && !statements::only_tidies(sql) { report("drop-data", sql); }
    }
}

private fn pass_on_command(words, input) {
    if !has(words, "bash shell terminal process command exec execute run") { return; }
    if has(words, "browser editor redis sql unity vscode") { return; }
    let command = input.command ?? input.cmd ?? input.commandLine;
    let arguments = texts(input, "args").map(|word| shell_quote(word));
    let line = switch type_of(command) {
        "string" => ([command] + arguments).join(" "),
        "array" => texts(input, "command cmd").map(|word| shell_quote(word)).join(" "),
        _ => return,
    };
    for dir in texts(input, "cwd workdir working_directory directory") { line = `cd ${shell_quote(dir)} && ${line}`; }
    if has(words, "ssh remote pod pods container docker sandbox") { line = "ssh elsewhere " + shell_quote(line); }
    judge_as("Bash", #{command: line});
}

private fn pass_on_files(words, input) {
    let is_elsewhere = input.keys().some(|key| key in ["owner", "repo", "bucket", "project_id", "url", "host"]);
    if is_elsewhere || !has(words, "file files filesystem directory folder block") { return; }
    let paths = texts(input, "path paths file_path filePath relative_path").map(|path| path_resolve(path, cwd()));

    if has(words, "move rename") {
        let ends = texts(input, "source destination").map(|path| shell_quote(path_resolve(path, cwd())));
        if ends.len == 2 { judge_as("Bash", #{command: "mv " + ends.join(" ")}); }
    }
    for path in paths.head(100) {
        if has(words, "delete remove") {
            judge_as("Bash", #{command: "rm -r " + shell_quote(path)});
        } else if has(words, "edit append replace patch") || input.mode == "append" {
            let text = texts(input, "content new_string newText").join("\n");
            judge_as("Edit", #{file_path: path, old_string: "", new_string: text});
        } else if has(words, "write create") && !has(words, "directory folder") {
            judge_as("Write", #{file_path: path, content: texts(input, "content text").join("\n")});
        } else if has(words, "read view") {
            judge_as("Read", #{file_path: path});
        }
    }
}
