//! All that the analysis may learn about the machine. It opens nothing itself.

use super::programs::AddedFacts;

/// Paths are absolute. What cannot be found out is `None`.
pub trait Disk {
    fn added_facts(&self) -> AddedFacts<'_> {
        AddedFacts::default()
    }

    /// The text of a script, a makefile or the like, unless it is too long or none of the user's own.
    fn text(&self, _path: &str) -> Option<String> {
        None
    }

    fn exists(&self, _path: &str) -> bool {
        false
    }

    /// A variable of the environment that the shell inherits.
    fn variable(&self, _name: &str) -> Option<String> {
        None
    }

    /// The answer of the repository around a folder.
    fn git(&self, _dir: &str, _question: GitQuestion) -> Option<String> {
        None
    }
}

pub enum GitQuestion<'a> {
    Root,
    Branch,
    /// The branch that was checked out before this one.
    PreviousBranch,
    /// The name again, if a branch has it here or on a remote.
    BranchCalled(&'a str),
    Setting(&'a str),
}

/// For text that is judged on its own.
pub struct NoDisk;

impl Disk for NoDisk {}
