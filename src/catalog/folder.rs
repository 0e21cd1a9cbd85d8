//! What one hooks folder holds of rhook's. A part that is there and cannot be read is a fault, never an absence.

use super::config::{CONFIG_FILE, Config};
use super::program::is_program;
use super::program_facts::FACTS_FILE;
use super::script::{Origin, PACKS_FOLDER, Script};
use crate::base::diagnostic::Diagnostic;
use crate::base::paths::{self, NormalPath};
use crate::sys::{files, pool, threads};
use std::{fs, io};

/// Says where a pack came from. A folder without it is no pack.
pub const PIN_FILE: &str = "pack.toml";

const WORTH_A_THREAD: usize = 80;

#[derive(Clone, Default)]
pub(super) struct Folder {
    pub dir: NormalPath,
    /// Their paths in it, sorted. Its packs' are among them.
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
        folder.scripts.sort_unstable();
        folder
    }

    fn fill(&mut self) -> io::Result<()> {
        let Some(entries) = files::optional(fs::read_dir(&self.dir))? else { return check_absent(&self.dir) };
        for entry in entries {
            let name = entry?.file_name().into_string().unwrap_or_else(|name| name.to_string_lossy().into_owned());
            if is_hook_file(&name) {
                self.scripts.push(name);
            } else if name == CONFIG_FILE || (name.eq_ignore_ascii_case(CONFIG_FILE) && self.config.is_none()) {
                self.config = Some(name);
            } else if name.eq_ignore_ascii_case(FACTS_FILE) {
                self.facts = Some(self.dir.join(&name).into());
            } else if name == PACKS_FOLDER {
                self.add_packs()?;
            } else if name == "stdlib" {
                self.has_stdlib = true;
            } else if is_program(&format!("{}/{name}", self.dir)) {
                self.scripts.push(name);
            }
        }
        self.stdlib().map_or(Ok(()), |dir| check_tree(&dir))
    }

    fn add_packs(&mut self) -> io::Result<()> {
        for pack in names_in(&self.dir.join(PACKS_FOLDER))?.iter().filter(|name| !name.starts_with('.')) {
            let folder = format!("{PACKS_FOLDER}/{pack}");
            let dir = self.dir.join(&folder);
            let names = names_in(&dir)?;
            if names.iter().any(|name| name == PIN_FILE) {
                self.scripts
                    .extend(names.iter().filter(|name| is_hook(&dir, name)).map(|name| format!("{folder}/{name}")));
            }
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.scripts.is_empty() && self.config.is_none() && !self.has_stdlib && self.facts.is_none()
    }

    pub fn read_scripts(&self, origin: Origin) -> Vec<Script> {
        if self.scripts.len() < WORTH_A_THREAD {
            return self.scripts.iter().map(|name| Script::read(&self.dir.join(name), origin)).collect();
        }
        pool::use_huge_pages();
        let dir = files::OpenDir::new(&self.dir);
        threads::map_on_two(self.scripts.len(), |index| Script::read_in(&dir, &self.scripts[index], origin))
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

/// The scripts and programs at the top of `dir`.
pub fn hook_names_in(dir: &NormalPath) -> Vec<String> {
    let mut names = names_in(dir).unwrap_or_default();
    names.retain(|name| is_hook(dir, name));
    names.sort();
    names
}

fn is_hook(dir: &NormalPath, name: &str) -> bool {
    is_hook_file(name) || is_program(&dir.join(name))
}

/// A file, such as a README among the packs, has none.
fn names_in(dir: &str) -> io::Result<Vec<String>> {
    match fs::read_dir(dir) {
        Ok(entries) => entries.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect(),
        Err(error) if error.kind() == io::ErrorKind::NotADirectory => Ok(Vec::new()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => check_absent(dir).map(|()| Vec::new()),
        Err(error) => Err(error),
    }
    .map_err(|error| io::Error::other(format!("{dir}: {error}")))
}

/// Leaves out scenarios, and the hidden files that editors put beside the one that is open.
pub fn is_hook_file(name: &str) -> bool {
    let ends_with =
        |end: &str| name.as_bytes()[name.len().saturating_sub(end.len())..].eq_ignore_ascii_case(end.as_bytes());
    ends_with(".rhai") && !ends_with(".test.rhai") && !name.starts_with('.')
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
