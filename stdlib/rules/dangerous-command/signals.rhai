//! programs: kill pkill killall killall5
//! rule: kill-everything deny This signals init or every process, the session included.
//!   Signal the one process by its id.
//! example: deny  kill -9 -1
//! example: deny  kill -s TERM 1
//! example: deny  pkill -u "$USER"
//! example: none  kill -1 4321
//! example: none  kill -0 1
//! example: none  pkill -u "$USER" -f vite
//!
//! Signals that reach too far.

fn check(cmd) {
    if !cmd.matches("*kill* !--help|--version") || "-0" in cmd.args { return; }
    let is_too_wide = if cmd.name == "kill" { has_wide_id(cmd) } else { has_wide_name(cmd) };
    if is_too_wide { report("kill-everything", cmd); }
}

private fn has_wide_id(cmd) {
    let args = cmd.args;
    // The first argument may be a signal, and signal 0 only probes.
    let first = args.first() ?? "";
    let signal_words = if first in ["-s", "-n", "--signal"] { 2 } else if first.starts_with("-") { 1 } else { 0 };
    if cmd.has_flag("-l") || signal_words == 2 && args.get(1) == "0" { return false; }

    let ids = args.extract(signal_words);
    // In a container, PID 1 is the service, and these signals have it reload.
    let reloads = cmd.is_remote && args.some(|arg| arg.glob_match("*{HUP,USR1,USR2}"));
    "-1" in ids || "1" in ids && !reloads || cmd.has_effect("signal-all")
}

private fn has_wide_name(cmd) {
    cmd.name == "killall5"
        || cmd.operands.is_empty() && cmd.matches(["* -u", "pkill -P=1"])
        || cmd.operands.some(|name| name in ["init", "systemd", "launchd", "", ".", ".*", ".+", "^"])
}
