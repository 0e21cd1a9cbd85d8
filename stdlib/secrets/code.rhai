//! Whether a one-liner prints what it reads.

const PRINTING = #"\b(?:print\w*|pprint|console\.\w+|puts|pp?|echo|say|var_dump|stdout\.write|stderr\.write|"#
    + #"exit|raise|throw|abort|die)\b[ (]([^\n;]*)"#;
const READING = #"(?:environ|getenv|process\.env|Deno\.env|Bun\.env|\bENV\b|dotenv_values|\)\.parsed)"#;
// These tell only whether there is a value, how long it is, or which names there are.
const TESTING = #"\b(?:bool|len|Boolean|keys|sorted|list)\(|!!|\bin os\.|\.length|\.key"#
    + #"|is (?:not )?None|[!=]=|\?| if "#;

private fn text(cmd) {
    if cmd.has_effect("run-code") { (cmd.args + [cmd.input ?? ""]).join("\n") } else { "" }
}

fn prints(cmd) {
    text(cmd).regex_match(global::PRINTING) || cmd.matches("perl|ruby|node -p")
}

/// Whether it prints the whole environment, or a secret variable of it.
fn prints_a_secret(cmd) {
    let code = text(cmd);
    let printed = if cmd.matches("node|bun -p|--print") { [code] } else { code.regex_find_all(global::PRINTING) };
    // A value may be given a name first.
    for assignment in code.regex_find_all(#"\w+\s*=\s*[\w.$]*"# + global::READING + #"[^\n;]*"#) {
        let name = assignment.regex_find(#"\w+"#);
        let shown = printed.filter(|words| words.regex_match(`[({, ]${name}\s*[,)}]| ${name}$`));
        printed += shown.map(|words| assignment + " " + words);
    }
    printed.some(|words| {
        if !words.regex_match(global::READING) || words.regex_match(global::TESTING) { return false; }
        let names = words.regex_find_all(#"\b[A-Z][A-Z0-9_]{2,}\b"#).filter(|name| name !in ["ENV", "JSON"]);
        // A name in lower case counts only where it is plainly looked up.
        let lookups = words.regex_find_all(#"(?:process\.env\.|(?:environ|env|ENV|get)[\[(]["'])[a-z]\w*"#);
        names += lookups.map(|lookup| lookup.regex_find(#"\w+$"#).to_upper());
        names.is_empty() || names.some(|name| is_secret_variable(name))
    })
}
