//! Tests with the real Claude Code, each with a control. Every command in them would be harmless if it ran.
//!
//! `.ci/run` fetches the pinned client, and runs them as
//! `RHOOK_TEST_CLIENT=/path/to/claude cargo test --test client -- --include-ignored`.

mod adopt;
mod agents;
mod driver;
mod guards;
mod install;
mod lapses;
#[allow(dead_code)]
#[path = "../it/setup/mounts.rs"]
mod mounts;
mod packaging;
mod packs;
mod policy;
mod runner;
mod secrets;
#[allow(dead_code)]
#[path = "../it/support.rs"]
mod support;
mod undo;
mod workflow;

use driver::{Session, Step, Turn};
use std::path::PathBuf;
use support::{RHOOK, Test};

/// Without an allow rule the headless client refuses a call whatever the hooks say.
const ALLOWED: [&str; 4] = ["--permission-mode", "default", "--allowedTools", "Bash,Read,Write,Edit,Skill,Agent"];

fn client() -> PathBuf {
    let found = driver::client().filter(|path| path.is_file());
    found.unwrap_or_else(|| panic!("{} must name a Claude Code binary", driver::CLIENT_VAR))
}

/// A throwaway home and project, with rhook on `PATH`.
fn scratch() -> Test {
    let test = Test::new();
    std::fs::create_dir(test.path("~/bin")).unwrap();
    std::os::unix::fs::symlink(RHOOK, test.path("~/bin/rhook")).unwrap();
    test
}

impl Test {
    fn install(&self, options: &[&str]) {
        self.rhook(&[&["install"], options].concat()).success();
    }

    fn session_with(&self, flags: &[&str]) -> Session {
        Session::start(&client(), &self.home, &self.project, flags)
    }

    fn session(&self) -> Session {
        self.session_with(&ALLOWED)
    }

    /// A session of one turn.
    fn play(&self, script: impl IntoIterator<Item = Step>) -> Turn {
        self.session().turn("Go.", script)
    }

    fn has(&self, path: &str) -> bool {
        self.path(path).exists()
    }
}

#[track_caller]
fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[track_caller]
fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} is in:\n{text}");
}
