//! programs: sudo sudo-rs sudoedit su doas pkexec run0 runuser
//! rule: privileges ask This runs as another user, beyond the limits set for this one.
//!   Do without it, or let the user run it.
//! rule: privileged-query off (strict: ask, follows: privileges) This looks around as another user.
//!   Do without it, or let the user run it.
//! example: ask   sudo apt-get install -y jq
//! example: ask   ssh db.example.com 'sudo -u postgres psql shop -c "ALTER TABLE orders ADD note text"'
//! example: none  ssh db.example.com 'sudo -u postgres psql shop -c "SELECT count(*) FROM orders"'
//! example: none  command -v sudo
//! example: strict:ask sudo systemctl status nginx
//!
//! Running as another user.

fn check(cmd) {
    if !cmd.name.is_known() || cmd.args == ["--version"] || cmd.args == ["--help"] { return; }
    if !cmd.matches("sudo*|su|doas|pkexec|run0|runuser") { return; }
    report(if only_looks(cmd) { "privileged-query" } else { "privileges" }, cmd);
}

/// On a server, reading is what the agent is there for. On this machine, other users' files stay their own.
private fn only_looks(cmd) {
    import "rules/looking" as looking;
    let inner = if cmd.is_remote && cmd.matches("su -c") { looking::run_by(cmd) } else { [looking::wrapped(cmd)] };
    !inner.is_empty() && inner.all(|inner| {
        inner != () && (looking::shows_status(inner) || (cmd.is_remote || reads_logs(inner)) && looking::reads(inner))
    })
}

private fn reads_logs(cmd) {
    !cmd.targets.is_empty() && cmd.targets.all(|target| target.is_within("/var/log"))
}
