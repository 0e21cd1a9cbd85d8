//! unless: crontab|ip*tables|nft|ufw|userdel|deluser --help|--version

//! rule: privileges ask This runs as another user, beyond the limits set for this one.
//!   Do without it, or let the user run it.
//! match: sudo|sudo-rs|sudoedit|su|doas|pkexec|run0|runuser
//! example: ask   sudo apt-get install -y jq
//! example: none  command -v sudo

//! rule: system-settings ask This throws away scheduled jobs, firewall rules or an account.
//!   Save a copy first, and remove only the entry that you mean.
//! match: crontab -r
//! match: iptables|ip6tables -F|--flush
//! match: nft flush ruleset
//! match: ufw disable|reset
//! match: userdel|deluser
//! example: ask   crontab -r
//! example: none  crontab -l
//!
//! Administering the machine.

fn check(cmd) {
    if cmd.args != ["--version"] && cmd.args != ["--help"] { report_matches(cmd); }
}
