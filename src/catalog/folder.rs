//! What one hooks folder holds of rhook's. A part that is there and cannot be read is a fault, never an absence.

use super::program::is_program;
use super::program_facts::FACTS_FILE;
use super::{CONFIG_FILE, Config};
use crate::base::diagnostic::Diagnostic;
use crate::base::paths::{self, NormalPath};
use crate::sys::files;
use std::{fs, io};

#[derive(Clone, Default)]
pub(super) struct Folder {
    pub dir: NormalPath,
    /// Their names, sorted.
    pub scripts: Vec<String>,
    pub config: Option<String>,
    pub has_stdlib: bool,
    /// The path of its program facts.
    pub facts: Option<String>,
}

impl Folder {
    /// One listing saves looking for each part.
    pub fn list(dir: &NormalPath, problems: &mut Vec<Diagnostic>) -> Self {
        let mut folder = Self { dir: dir.clone(), ..Self::default() };
        if let Err(error) = folder.fill() {
            problems.push(Diagnostic::new(format!("cannot read the folder {dir}: {error}")));
        }
        folder.scripts.sort();
        folder
    }

    fn fill(&mut self) -> io::Result<()> {
        let Some(entries) = files::optional(fs::read_dir(&self.dir))? else { return check_absent(&self.dir) };
        for entry in entries {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if is_hook_file(&name) {
                self.scripts.push(name);
            } else if name == CONFIG_FILE || (name.eq_ignore_ascii_case(CONFIG_FILE) && self.config.is_none()) {
                self.config = Some(name);
            } else if name.eq_ignore_ascii_case(FACTS_FILE) {
                self.facts = Some(self.dir.join(&name).into());
            } else if name == "stdlib" {
                self.has_stdlib = true;
            } else if is_program(&format!("{}/{name}", self.dir)) {
                self.scripts.push(name);
            }
        }
        self.stdlib().map_or(Ok(()), |dir| check_tree(&dir))
    }

    pub fn is_empty(&self) -> bool {
        self.scripts.is_empty() && self.config.is_none() && !self.has_stdlib && self.facts.is_none()
    }

    pub fn script_paths(&self) -> impl Iterator<Item = String> {
        self.scripts.iter().map(|name| format!("{}/{name}", self.dir))
    }

    pub fn stdlib(&self) -> Option<String> {
        self.has_stdlib.then(|| format!("{}/stdlib", self.dir))
    }

    pub fn first_config<'a>(folders: impl IntoIterator<Item = &'a Self>, problems: &mut Vec<Diagnostic>) -> Config {
        let path = folders.into_iter().find_map(|folder| Some(folder.dir.join(folder.config.as_ref()?)));
        let config = path.map(|path| Config::read(&path)).transpose();
        config.map_err(|problem| problems.push(problem)).ok().flatten().unwrap_or_default()
    }

    /// What this folder has and `other` lacks.
    pub fn beyond(mut self, other: &Self) -> Self {
        self.scripts.retain(|name| other.scripts.binary_search(name).is_err());
        self.config.take_if(|_| other.config.is_some());
        self.has_stdlib &= !other.has_stdlib;
        self
    }
}

/// Leaves out scenarios, and the hidden files that editors put beside the one that is open.
pub fn is_hook_file(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with(".rhai") && !name.ends_with(".test.rhai") && !name.starts_with('.')
}

/// The system gives the same error for a folder that never was and for a link to one that has moved.
fn check_absent(dir: &str) -> io::Result<()> {
    let nearest = paths::ancestors(dir).take(2).find_map(|path| Some((path, fs::symlink_metadata(path).ok()?)));
    match nearest {
        Some((path, entry)) if entry.is_symlink() && fs::metadata(path).is_err() => {
            let link = if path == dir { "it" } else { path };
            Err(io::Error::other(format!("{link} is a link to {}, which is gone", fs::read_link(path)?.display())))
        }
        // A sandbox leaves empty files in the place of the folders that it protects.
        Some((path, entry)) if path == dir && entry.len() > 0 => Err(io::Error::other("it is a file")),
        _ => Ok(()),
    }
}

/// A shipped module would stand in for a replacement that cannot be reached.
fn check_tree(dir: &str) -> io::Result<()> {
    let named = |error: io::Error| io::Error::other(format!("in {dir}: {error}"));
    let names = files::walk(dir).map_err(named)?;
    let paths = names.iter().map(|name| format!("{dir}/{name}")).chain([dir.to_owned()]);
    let mut missing = paths.filter(|path| !path.ends_with(".rhai") && fs::metadata(path).is_err());
    missing.try_for_each(|path| check_absent(&path).map_err(|error| io::Error::other(format!("{path}: {error}"))))
}
