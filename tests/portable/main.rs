//! The promises that hold on every system, through the real binary. These need no shell and no git, so they
//! also run on Windows, and under Wine (`.ci/wine`).

mod guards;
mod install;
mod runner;
#[allow(dead_code)]
#[path = "../it/support.rs"]
mod support;
mod undo;

use support::Test;

impl Test {
    /// Makes the project a repository with no commit yet, as `git init -b feature` would.
    fn with_empty_repository(self) -> Self {
        std::fs::create_dir_all(self.path(".git/objects")).unwrap();
        std::fs::create_dir_all(self.path(".git/refs/heads")).unwrap();
        self.file(".git/HEAD", "ref: refs/heads/feature\n")
    }
}
