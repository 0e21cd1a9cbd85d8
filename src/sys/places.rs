//! The user's folders, where each system keeps them.

use super::os::disk;
use std::path::PathBuf;

fn folder_in(variable: &str) -> Option<PathBuf> {
    std::env::var_os(variable).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub fn home() -> Option<PathBuf> {
    folder_in(if cfg!(windows) { "USERPROFILE" } else { "HOME" }).or_else(disk::home_of_account)
}

/// Where programs keep what they remember between runs.
pub fn state(home: &std::path::Path) -> PathBuf {
    let (variable, usual) = match std::env::consts::OS {
        "windows" => (Some("LOCALAPPDATA"), "AppData/Local"),
        "macos" => (None, "Library/Application Support"),
        _ => (Some("XDG_STATE_HOME"), ".local/state"),
    };
    variable.and_then(folder_in).filter(|dir| dir.is_absolute()).unwrap_or_else(|| home.join(usual))
}

pub fn temp() -> PathBuf {
    if cfg!(windows) { std::env::temp_dir() } else { folder_in("TMPDIR").unwrap_or_else(|| "/tmp".into()) }
}

/// Where Claude Code looks for an organisation's settings.
pub fn managed() -> &'static str {
    match std::env::consts::OS {
        "windows" => "C:/Program Files/ClaudeCode",
        "macos" => "/Library/Application Support/ClaudeCode",
        _ => "/etc/claude-code",
    }
}
