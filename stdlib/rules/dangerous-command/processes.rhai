//! programs: kill pkill killall tmux:kill-server
//! rule: kill-by-name ask This ends every process of that name: the user's own, other sessions' and perhaps this one.
//!   Use the process id, the port (`lsof -ti :3000`), or a pattern that only your process fits.
//! example: ask   pkill -9 python
//! example: ask   ps aux | grep node | awk '{print $2}' | xargs kill -9
//! example: ask   tmux kill-server
//! example: none  pkill -f 'vite --port 5173'
//! example: none  ps aux | grep node | grep server.js | awk '{print $2}' | xargs kill
//!
//! Ending processes by a name that many have.

const LISTERS = commands("pgrep|pidof|ps").head(64);

fn check(cmd) {
    if cmd.is_remote || cmd.has_flag("--help|-0") { return; }
    let is_wide = switch cmd.name {
        "tmux" => !cmd.has_flag("-L|-S") && "TMUX_TMPDIR" !in cmd.env,
        "kill" => !cmd.args.join(" ").is_known() && global::LISTERS.some(|lister| lists_widely(lister, cmd)),
        "pkill" | "killall" => names_widely(cmd),
        _ => cmd.operands.len == 1 && names_widely(cmd),
    };
    if is_wide { report("kill-by-name", cmd); }
}

fn is_common(pattern) {
    let runtimes = #"node(js)?|python[\d.]*|ruby|java|php|bun|deno|dotnet|npm|npx|pnpm|yarn"#;
    let sessions = "bash|zsh|sh|ssh|sshd|tmux|screen|claude|codex|docker|dockerd|postgres|mysqld";
    let apps = "(google )?chrome|firefox|safari|msedge|code|cursor|electron|terminal|iterm2?";
    pattern.split("|").some(|name| name.regex_match(`(?i)^\^?(${runtimes}|${sessions}|${apps})(\.exe|\.\*)?\$?$`))
}

/// A parent, a group, a terminal or an age narrows a name to the session's own.
private fn names_widely(cmd) {
    let is_narrowed = cmd.matches("pkill|pgrep -P|--parent|-g|--pgroup|-s|--session|-t|--terminal|-n|--newest");
    !is_narrowed && cmd.args.some(|arg| is_common(arg))
}

/// Whether `lister` hands `kill` the ids of all that bear a common name.
private fn lists_widely(lister, kill) {
    if lister.index > kill.index || lister.output == "shown" { return false; }
    let pipeline = commands().extract(lister.index..kill.index);
    // Ids that the end of their pipe only shows reach no later command.
    let end = pipeline.find(|stage| stage.output != "pipe");
    if end?.output == "shown" && end.source != kill.source && !end.matches("xargs|read|tee") { return false; }
    if lister.name != "ps" { return !lister.matches("pgrep -c|--count") && names_widely(lister); }
    // `[n]ode` keeps grep from finding itself.
    let filters = pipeline.filter(|stage| stage.matches("grep|egrep|rg * !-v"));
    !filters.is_empty() && filters.all(|filter| is_common(filter.operands[0].regex_replace(#"[\[\]]"#, "")))
}
