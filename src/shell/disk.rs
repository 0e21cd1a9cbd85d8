//! All that the analysis may learn about the machine. It opens nothing itself.

use super::programs::AddedFacts;

pub trait Disk {
    fn added_facts(&self) -> AddedFacts<'_> {
        AddedFacts::default()
    }

    /// The root of the repository around a folder, for `$(git rev-parse --show-toplevel)`.
    fn repository_root(&self, _dir: &str) -> Option<String> {
        None
    }
}

/// For text that is judged on its own.
pub struct NoDisk;

impl Disk for NoDisk {}
