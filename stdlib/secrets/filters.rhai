//! What the programs that pick lines and fields would leave of a text.

// These print nothing of what they are given.
const SILENT = [
    "wc|cksum|md5sum|md5|shasum|sha*sum|b2sum|cmp|true|pbcopy|xclip|xsel|wl-copy",
    "*grep|rg|ag|ack -q|--quiet|-c|--count|-l|--files-with-matches|-L",
    "Measure-Object|Out-Null|Set-Clipboard|clip", "Select-String -Quiet",
    "git apply|am|patch-id|hash-object", "patch|diffstat",
    "gpg|gpg2 -c|-e|--symmetric|--encrypt", "age|rage !-d|--decrypt",
    "openssl enc -aes*|-chacha*|-camellia* !-d", "openssl aes-*|chacha*|camellia* !-d",
    "jq|yq keys|keys[]|length|*keys|*keys[]|*length",
];

// These print it, or parts of it, with the values as they are.
const FAITHFUL = [
    "cat|tac|nl|less|more|bat|batcat|pv|tee|sort|uniq|column|paste|join|comm|strings|diff|sdiff|colordiff|delta",
    "*grep|rg|ag|ack|sed|gsed|*awk|cut|head|tail|jq|yq|tomlq|json.tool|xargs|read|echo|printf|git|tr|envsubst",
    "Get-Content|Get-ChildItem|Select-*|Where-Object|Sort-Object|Out-String|Out-Host|Write-*|Format-Table|Format-List",
    "ForEach-Object|Tee-Object|ConvertFrom-*|ConvertTo-Json|IO.File.Read*|findstr",
];

// These print the values in a form that no mask would fit.
const RECODING = [
    "base64|base32|basenc|xxd|od|hexdump|hd|hexyl|rev|fold|fmt|pr|iconv|uuencode|gzip|bzip2|xz|zstd|openssl|dd",
    "head|tail -c", "tr *-*", "jq|yq *@base*|*explode*", "*awk *substr*|*toupper*|*tolower*|*gsub*|*split*",
    "sed|gsed y/*|*&*g", "Convert.ToBase64String|Format-Hex",
];

/// `silent`, `faithful`, `recoding` or `unknown`.
fn manner(cmd) {
    if cmd.matches(global::SILENT) && !cmd.operands.some(|word| word.contains(",")) { return "silent"; }
    if cmd.matches(global::RECODING) { return "recoding"; }
    if cmd.name == "" || cmd.matches(global::FAITHFUL) { "faithful" } else { "unknown" }
}

/// What a faithful command prints of `text`, or more than that where it cannot be told.
fn output(cmd, text) {
    let lines = text.lines();
    let script = cmd.value("-e") ?? cmd.operands.first() ?? "";
    if !is_known(script) { return text; }
    // A pattern that only the program itself understands leaves the text whole.
    try {
        lines = switch cmd.name {
            "grep" | "egrep" | "fgrep" | "rg" => searched(cmd, lines),
            "cut" => cut(cmd, lines),
            "sed" | "gsed" if cmd.values("-e").len < 2 => edited(cmd, script, lines),
            "awk" | "gawk" | "mawk" => columns(cmd, script, lines),
            "head" if cmd.input == () => lines.head(head_count(cmd)),
            _ => lines,
        };
    } catch {}
    lines.join("\n")
}

fn patterns(cmd) {
    if cmd.has_flag("-e") { cmd.values("-e") } else { cmd.operands.head(1) }
}

private fn searched(cmd, lines) {
    let has_context = cmd.has_flag("-A|-B|-C") || cmd.args.some(|arg| arg.regex_match(#"^-\d"#));
    let is_inverted = cmd.has_flag("-v");
    if has_context || cmd.has_flag("-f|-z|-U|--replace|--passthru") || is_inverted && cmd.has_flag("-w|-x") {
        return lines;
    }
    let choices = [];
    for pattern in patterns(cmd) {
        let is_fixed = cmd.name == "fgrep" || cmd.has_flag("-F|--fixed-strings");
        let is_basic = cmd.name == "grep" && !cmd.has_flag("-E|-P|--extended-regexp|--perl-regexp");
        choices.push(if is_fixed { pattern.regex_escape() } else if is_basic { extended(pattern) } else { pattern });
    }
    let regex = (if cmd.has_flag("-i|-S|--ignore-case|--smart-case") { "(?i)" } else { "" }) + choices.join("|");
    if cmd.has_flag("-o|--only-matching") { return lines.map(|line| line.regex_find_all(regex)).flatten(); }
    lines.filter(|line| line.regex_match(regex) != is_inverted)
}

/// In a basic regex, a backslash makes these special, where in an extended one it makes them plain.
private fn extended(basic) {
    basic.regex_replace(#"\\([|(){}+?])"#, "\x01$1").regex_replace("[|(){}+?]", "\\$0").replaced("\x01\\", "")
}

private fn cut(cmd, lines) {
    let range = (cmd.value("-f") ?? cmd.value("-c") ?? cmd.value("-b")).regex_captures(#"^(\d*)(-?)(\d*)$"#);
    if range.is_empty() || cmd.has_flag("--complement") { return lines; }
    let first = if range[1] == "" { 1 } else { parse_int(range[1]) };
    let last = if range[2] == "" { first } else if range[3] == "" { 100000 } else { parse_int(range[3]) };
    if !cmd.has_flag("-f") { return lines.map(|line| line.sub_string(first - 1, last - first + 1)); }
    let by = separator(cmd, "-d") ?? "\t";
    lines.map(|line| if by in line { line.split(by).extract(first - 1, last - first + 1).join(by) } else { line })
}

/// Options are read without a leading `=`, which here is the separator itself.
private fn separator(cmd, option) {
    if cmd.value(option) == "" { "=" } else { cmd.value(option) }
}

/// Follows `s/old/new/` commands, `/pattern/p` and `FIRST,LASTp`.
private fn edited(cmd, script, lines) {
    let is_basic = !cmd.has_flag("-E|-r");
    let is_quiet = cmd.has_flag("-n|--quiet");
    let range = script.regex_captures(#"^(\d+),(\d+)p$"#);
    if is_quiet && !range.is_empty() && cmd.input == () {
        return lines.head(parse_int(range[2])).extract(parse_int(range[1]) - 1);
    }
    for step in script.split(";").map(|step| step.trimmed()) {
        let by = step.sub_string(if step.starts_with("s") { 1 } else { 0 }, 1);
        let parts = step.split(by);
        let regex = if is_basic { extended(parts[1]) } else { parts[1] };
        if parts.len == 3 && parts[0] == "" && parts[2] == (if is_quiet { "p" } else { "d" }) && ";" !in script {
            lines = lines.filter(|line| line.regex_match(regex) == is_quiet);
        } else if parts.len == 4 && parts[0] == "s" && (!is_quiet || ";" !in script) {
            if "I" in parts[3] || "i" in parts[3] { regex = "(?i)" + regex; }
            let replacement = parts[2].replaced("$", "$$").regex_replace(#"\\(\d)"#, "$${$1}").replaced("&", "${0}");
            if is_quiet { lines = lines.filter(|line| line.regex_match(regex)); }
            lines = lines.map(|line| line.regex_replace(regex, replacement));
        } else {
            break;
        }
    }
    lines
}

/// Follows a program that prints some columns of each line, or of those that match a pattern.
private fn columns(cmd, script, lines) {
    let printed = script.regex_captures(#"^[^{}]*\{\s*print ((?:\s*(?:\$[1-9]|"[^"]*"|length\(\$\d\)|,))+)[\s;]*\}$"#);
    if printed.is_empty() { return lines; }
    let numbers = printed[1].regex_replace(#""[^"]*"|length\(..\)"#, "");
    let wanted = numbers.regex_find_all(#"\$\d"#).map(|column| parse_int(column.sub_string(1)) - 1);
    let by = separator(cmd, "-F");
    lines.map(|line| {
        let fields = if by == () { line.split() } else { line.split(by) };
        wanted.map(|index| fields.get(index) ?? "").join(" ")
    })
}

private fn head_count(cmd) {
    let count = cmd.value("-n") ?? cmd.args.find(|arg| arg.regex_match(#"^-\d+$"#))?.sub_string(1) ?? "10";
    if count.starts_with("-") { 1000000 } else { parse_int(count) }
}
