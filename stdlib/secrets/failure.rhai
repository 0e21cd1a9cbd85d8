//! Whether a command line may fail after it has printed something. Some agents let no hook mask the output then.

// These succeed if the files that they name exist.
const RELIABLE = [
    "echo|printf|true|:|pwd|date|cat|head|tail|wc|sort|uniq|cut|tr|nl|ls|env|jq|sed|awk|read", "git status",
    "Get-Content|Select-*|Where-Object|Sort-Object|Measure-Object|Write-Host|Write-Output|Out-*|Format-*|Test-Path",
];

// These say no with exit code 1, which counts as success only at the very end.
const ANSWERING = ["*grep|rg|diff|test|["];

// These may print and fail in one go.
const FAILING = [
    "printenv|declare|typeset * *", "*awk *exit*", "sed *q1*|*Q1*", "sdiff|colordiff|delta", "git diff --no-index",
    "git diff --exit-code", "jq|yq -e",
];

// These end the shell, or make every command's failure count.
const ABRUPT = ["exit|return|exec|kill|timeout", "set|bash|sh|zsh -e|-u", "set -o", "set ... pipefail|errexit"];

/// `printer` is the command whose output is shown.
fn may_fail(printer) {
    let all = commands();
    let is_abrupt = all.some(|cmd| cmd.matches(global::ABRUPT) && !cmd.matches(["exit 0", "set -o allexport"]));
    let is_last = true;
    for index in range(all.len - 1, printer.index, -1) {
        let cmd = all[index];
        if is_abrupt || cmd.output !in ["pipe", "captured"] {
            let is_reliable = cmd.matches(global::RELIABLE) || is_last && cmd.matches(global::ANSWERING);
            if !is_reliable || misses_a_file(cmd) { return true; }
            is_last = false;
        }
        let starts_afresh = cmd.connector == "||" || cmd.connector == ";" && !cmd.is_conditional;
        if starts_afresh && !is_abrupt && cmd.output != "captured" { return false; }
    }
    let fails_by_printing = printer.matches(global::FAILING) || printer.matches("diff") && !is_last;
    fails_by_printing || misses_a_file(printer) || is_abrupt && all.some(|cmd| misses_a_file(cmd))
}

fn misses_a_file(cmd) {
    let folder = cmd.cwd ?? "/";
    if cmd.name == "ls" { return cmd.operands.some(|name| !file_exists(path_resolve(name, folder))); }
    let is_search = cmd.matches("*grep|rg");
    cmd.targets.some(|target| {
        if target.action != "read" { return false; }
        // A wildcard that matches nothing is passed on as it is. A search's own filters are no files.
        if target.glob { return !is_search && targets().some(|other| other.path == target.path); }
        let file = file_info(target.path);
        file == () || file.is_dir && !target.recursive
    })
}
