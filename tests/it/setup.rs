//! `install` and the commands around it.

mod doctor;
mod drift;
mod editor;
mod install;
mod mounts;
mod policy;
mod shared_packs;
mod switched_off;
mod switches;
mod teammates;

use crate::support::{Output, Test};
use serde_json::Value;

const SETTINGS: &str = "~/.claude/settings.json";
const PROJECT_SETTINGS: &str = ".claude/settings.json";
const CONFIG: &str = "~/.claude/hooks/rhook.toml";

/// A script with the id `pre:test:<name>` that listens to `event` and does nothing.
fn listener(name: &str, event: &str) -> String {
    format!("//! id: pre:test:{name}\n//! on: {event}\n")
}

impl Test {
    fn installed(self) -> Self {
        self.rhook(&["install"]).success();
        self
    }

    fn with_rhook_on_path(self) -> Self {
        std::fs::create_dir_all(self.path("~/bin")).unwrap();
        std::os::unix::fs::symlink(crate::support::RHOOK, self.path("~/bin/rhook")).unwrap();
        self
    }

    fn json(&self, path: &str) -> Value {
        serde_json::from_str(self.read(path).trim_start_matches('\u{feff}')).unwrap()
    }

    fn edit_settings(&self, change: impl FnOnce(&mut Value)) {
        let mut settings = self.json(SETTINGS);
        change(&mut settings);
        self.write(SETTINGS, settings.to_string());
    }

    fn is_registered(&self, path: &str, event: &str) -> bool {
        self.json(path)["hooks"].get(event).is_some()
    }
}

/// The first handler of `event`.
fn handler<'a>(settings: &'a mut Value, event: &str) -> &'a mut Value {
    &mut settings["hooks"][event][0]["hooks"][0]
}

impl Output {
    /// Checks for a part of either stream.
    #[track_caller]
    fn mentions(self, part: &str) -> Self {
        assert!(
            self.stdout.contains(part) || self.stderr.contains(part),
            "no {part:?} in:\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }
}
