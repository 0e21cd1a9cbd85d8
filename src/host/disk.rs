//! What the disk adds to a target: where its symbolic links lead, and which files its wildcards match.

use crate::base::paths;
use crate::catalog::ProgramFacts;
use crate::env::git::Repo;
use crate::env::world::World;
use crate::shell::{Access, AddedFacts, Disk, name_matches};
use crate::sys::files;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;

/// A longer path names no file.
const LONGEST_PATH: usize = 4096;
/// How many folder entries the wildcards of one event may be tried on.
pub const MAX_ENTRIES: usize = 50_000;

/// What the analysis of a shell command may read.
pub struct Machine<'a> {
    pub world: &'a World,
    pub facts: &'a ProgramFacts,
}

impl Disk for Machine<'_> {
    fn added_facts(&self) -> AddedFacts<'_> {
        self.facts.added()
    }

    fn repository_root(&self, dir: &str) -> Option<String> {
        self.world.described_repo.is_none().then(|| Some(Repo::find(dir)?.root.into()))?
    }
}

/// The folders and places of one event, each resolved once.
#[derive(Default)]
pub struct Links(RefCell<BTreeMap<String, String>>);

impl Links {
    pub fn real(&self, path: &str) -> String {
        if let Some(real) = self.0.borrow().get(path) {
            return real.clone();
        }
        let real = self.resolve(path, true);
        self.0.borrow_mut().insert(path.to_owned(), real.clone());
        real
    }

    fn resolve(&self, path: &str, follows_last: bool) -> String {
        const DEEPEST: usize = 64;
        let Some(dir) = paths::parent(path) else { return path.to_owned() };
        if dir.matches('/').count() > DEEPEST || follows_last && fs::read_link(path).is_ok() {
            return files::real_path(path);
        }
        format!("{}/{}", self.real(dir).trim_end_matches('/'), paths::file_name(path))
    }

    /// The same target where its links lead, if that is elsewhere.
    pub fn behind(&self, target: &Access) -> Option<Access> {
        if !target.known || target.path.len() > LONGEST_PATH {
            return None;
        }
        let path = self.resolve(&target.path, target.follows_link);
        (path != target.path).then(|| Access { path, ..target.clone() })
    }
}

/// The files that a pattern matches. What `find` yields is not searched for, and has none.
pub fn matches(target: &Access, entries_left: &mut usize) -> Vec<Access> {
    if !target.glob || !target.known || target.path.contains("**") {
        return Vec::new();
    }
    let found = files::expand(&target.path, name_matches, entries_left);
    found.into_iter().map(|path| Access { path, glob: false, ..target.clone() }).collect()
}
