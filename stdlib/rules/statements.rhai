//! What statements for a database do.

/// The statements that a database client or a one-liner is given, as one text.
fn given_to(cmd) {
    if cmd.has_effect("query") { return cmd.queries.join(";"); }
    let options = cmd.values("-c|-e|-s|-q|-Q|-cmd|--command|--execute|--eval|--query|--sql");
    (options + cmd.operands + cmd.inputs).join(";")
}

/// Whether a client is given anything but queries, or something that cannot be seen.
fn may_change(cmd) {
    let is_hidden = |text| text.trimmed() == "⋯";
    if cmd.has_flag("-f|--file") && cmd.inputs.is_empty() { return true; }
    if (cmd.inputs + cmd.values("-c|-e|--command|--execute")).some(is_hidden) { return true; }
    let verbs = "insert|update|delete|merge|alter|create|drop|truncate|grant|revoke|call|do|vacuum|source";
    code_of(given_to(cmd)).regex_match(`\b(${verbs})\s|\\i\s|\\!|\.read\s|\bcopy\s.*\sfrom\s|\bpg_terminate_backend`)
}

/// Whether SQL drops a store, or deletes or overwrites all of its rows.
fn destroys(sql) {
    let text = sql.to_lower();
    if !["drop", "truncate", "delete", "update"].some(|word| text.contains(word)) { return false; }
    code_of(text).split(";").some(|statement| drops(statement) || changes_every_row(statement))
}

/// Whether all that SQL destroys is its own: tables that it made itself, or what is named as a test or temporary one.
fn only_tidies(sql) {
    let code = code_of(sql);
    let made = [];
    for statement in code.split(";") {
        let table = statement.regex_captures(#"\bcreate\s+(?:temp\w*\s+)?table\s+([\w.]+)\s*(?:\(|as\b|like\b)"#);
        if !table.is_empty() { made.push(table[1]); }
        if !drops(statement) && !changes_every_row(statement) { continue; }
        let verb = #"(?:drop\s+(?:table|database|schema)(?:\s+if\s+exists)?|truncate(?:\s+table)?|delete\s+from)"#;
        let name = statement.regex_captures(`^\s*${verb}\s+([\w.]+)\s*(?:cascade\s*|with\s*\(force\)\s*)?$`).get(1);
        if name == () || name !in made && !is_throwaway(name, statement.contains("database")) { return false; }
    }
    true
}

/// Whether a name says that nothing in it is to be kept. A table called `test_results` says no such thing.
fn is_throwaway(name, is_database) {
    name.regex_match(#"^(tmp|temp|scratch)_|_(tmp|temp|scratch)$"#)
        || is_database && name.regex_match(#"^test(db|_|$)|_test(ing)?(_?\d+)?$"#)
}

/// The text in lower case, without help and comments, and with each quoted text as one word.
fn code_of(text) {
    let text = text.to_lower();
    // Dollar quotes hold data, except in a `DO` block.
    if text.contains("$") && !text.regex_match(#"\bdo\b"#) {
        text = text.regex_replace(#"\$[a-z_]*\$(?s:.*?)\$[a-z_]*\$"#, "x");
    }
    // MySQL runs what is in `/*! … */`.
    text.regex_replace(#"/\*!\d*|\\h(elp)?\s[^\n;]*"#, " ")
        .regex_replace(#"--[^\n]*|/\*(?s:.*?)\*/|('[^']*'|"[^"]*")"#, " $1")
        .regex_replace(#"'[^']*'|"[^"]*""#, "x")
}

private fn drops(statement) {
    let stores = "table|database|schema|keyspace|tablespace|owned|column|partition|measurement|user|role|materialized";
    let forms = [
        `\bdrop\s+(${stores})\b`,
        #"^\s*drop\s.*\scascade\s*$"#,
        #"\balter\s+table\s+\S+\s+drop\s+\w+\s*$"#,  // A column, without the word.
        #"((?m:^)|\bbegin\s)\s*truncate\s+[^(\s]"#,
    ];
    statement.regex_match(forms.join("|"))
}

private fn changes_every_row(statement) {
    // The condition of a subquery narrows nothing, and a definition runs nothing.
    let statement = statement.regex_replace(#"\(\s*select\b[^()]*\)"#, "(x)");
    if statement.regex_match(#"^\s*create\s"#) || is_narrowed(statement) { return false; }
    let start = #"((?m:^)|[()]|\b(begin|analyze)\s)\s*"#;
    let deletion = #"delete\s+((\w+\s+)?from\s|\S+\s*$)"#;
    let update = #"update\s+\S+(\s+\w+){0,2}\s+set\s"#;
    statement.regex_match(`${start}(${deletion}|${update})`)
}

private fn is_narrowed(statement) {
    let always_true = #"1|true|1\s*=\s*1|id\s*(>\s*0|>=\s*[01])|\S+\s+is\s+not\s+null"#;
    // What is added at run time may be a condition.
    statement.regex_match(#"\bwhere\b|\bfrom\s+\S+\s+⋯"#) && !statement.regex_match(`\bwhere\s+(${always_true})\s*$`)
}
