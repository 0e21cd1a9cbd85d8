//! The commands for writing and debugging hooks, and the pages that teach them.

mod check;
mod log;
mod natives;
mod new;
mod pages;
mod readme;
mod repl;
mod replay;
mod terminal;
mod test;
mod traps;
mod try_event;

use crate::support::{Output, Test};
use serde_json::Value;
use std::path::{Path, PathBuf};

/// The header of a hook on shell commands. Its code starts on line 3.
const HEADER: &str = "//! id: pre:bash:mine\n//! on: PreToolUse(Bash)\n";

/// Asks for a program, a file and state.
const EFFECTS: &str = r#"run(["touch", "started"]); write_file("written", ""); state_set("project", "seen", 1);"#;

impl Test {
    /// A home in which one hook of the user's, `mine`, is all that runs on a harmless command.
    fn with_mine(code: &str) -> Self {
        Self::new().user_hook("mine", &format!("{HEADER}{code}\n"))
    }

    /// Every file and folder in the home.
    fn files(&self) -> Vec<PathBuf> {
        fn below(dir: &Path) -> Vec<PathBuf> {
            let entries = dir.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
            entries.flat_map(|path| [below(&path), vec![path]].concat()).collect()
        }
        let mut files = below(&self.home);
        files.sort();
        files
    }
}

impl Output {
    #[track_caller]
    fn shows(self, part: &str) -> Self {
        assert!(self.stdout.contains(part), "no {part:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    /// Checks that the command failed, with `part` in its error.
    #[track_caller]
    fn refused(self, part: &str) {
        assert!(self.code == Some(1) && self.stderr.contains(part), "no {part:?} in {self:?}");
    }

    #[track_caller]
    fn json_lines(self) -> Vec<Value> {
        self.success().stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

/// A token of GitHub's shape, which no account has.
fn fake_token() -> String {
    let mut random = fastrand::Rng::with_seed(3);
    format!("gh{}_{}", 'p', String::from_iter((0..36).map(|_| random.alphanumeric())))
}
