//! programs: kill pkill killall killall5
//! rule: kill-everything deny This signals init or every process, the session included. Signal the one process by its id.
//! example: deny  kill -9 -1
//! example: deny  kill -s TERM 1
//! example: deny  pkill -u "$USER"
//! example: none  kill -1 4321
//! example: none  kill -0 1
//! example: none  pkill -u "$USER" -f vite
//!
//! Signals that reach too far.

fn check(cmd) {
    let args = cmd.args;
    if !cmd.matches("*kill* !--help|--version") || "-0" in args { return; }
    let is_too_wide = if cmd.name == "kill" {
        // The first argument may be a signal, and signal 0 only probes.
        let first = args.first() ?? "";
        let signal = if first in ["-s", "-n", "--signal"] { 2 } else if first.starts_with("-") { 1 } else { 0 };
        let ids = args.extract(signal);
        // In a container, PID 1 is the service, and these signals have it reload.
        let reloads = cmd.is_remote && args.some(|arg| arg.glob_match("*{HUP,USR1,USR2}"));
        let takes_all = "-1" in ids || "1" in ids && !reloads || cmd.has_effect("signal-all");
        !cmd.has_flag("-l") && !(signal == 2 && args.get(1) == "0") && takes_all
    } else {
        cmd.name == "killall5" || cmd.operands.is_empty() && cmd.matches(["* -u", "pkill -P=1"])
            || cmd.operands.some(|name| name in ["init", "systemd", "launchd", "", ".", ".*", ".+", "^"])
    };
    if is_too_wide { report("kill-everything", cmd); }
}
