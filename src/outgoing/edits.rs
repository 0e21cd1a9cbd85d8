//! What the earlier commands of the line do to files, which the disk does not show yet.

use super::content::Outgoing;
use crate::base::paths;
use crate::env::git::Repo;
use crate::shell::{Action, Command, Edit, Effect, WrittenFiles, name_matches};
use crate::sys::files;
use crate::undo::behind_links;
use std::collections::{BTreeSet, VecDeque};
use std::fs;
use std::ops::Bound;
use std::rc::Rc;

/// How many folder entries one wildcard is tried on.
const MAX_ENTRIES: usize = 200_000;
/// A copied folder is followed, from the top down, until it has shown this many files.
const MAX_COPIED_FILES: usize = 2000;

impl Outgoing {
    /// All that is written.
    pub(super) fn added(&mut self, edit: &Edit) -> String {
        edit.origins.iter().map(|origin| self.read(origin)).collect::<String>() + edit.text().as_str()
    }
}

/// The writes of the line by their real paths, with the folders and wildcards that only the disk can tell.
pub type Edits = WrittenFiles;

impl Edits {
    pub(super) fn note(&mut self, command: &Command) {
        let targets = || command.targets.iter().filter(|target| target.known && !command.is_remote);
        if command.matches("git mv") {
            // Its targets do not tell the sources from the destination.
            return moves(command).into_iter().for_each(|(from, to)| {
                self.copy(command, &from, &to);
                self.delete(&from);
            });
        }
        // A copy is listed both as `to` and as `to/name`; the disk tells which is meant.
        let copies: BTreeSet<&str> = targets().filter(|to| to.origin.is_some()).map(|to| to.path.as_str()).collect();
        let folders: BTreeSet<&str> = copies.iter().filter_map(|path| paths::parent(path)).collect();
        for target in targets().filter(|target| target.action == Action::Write) {
            let folder = paths::parent(&target.path).unwrap_or("/");
            match &target.origin {
                Some(_) if folders.contains(&*target.path) && is_folder(&target.path) => {}
                Some(_) if copies.contains(folder) && !is_folder(folder) => {}
                Some(origin) if target.glob && paths::file_name(origin) == paths::file_name(&target.path) => {
                    for file in self.expand(origin) {
                        self.copy(command, &file, &paths::join(folder, paths::file_name(&file)));
                    }
                }
                _ if target.glob => {}
                Some(origin) if is_folder(origin) => self.copy(command, origin, &target.path),
                None if target.recursive => {}
                _ if is_folder(&target.path) => {}
                _ => drop(self.write(command, target, |path| files::real_path(path).to_string())),
            }
        }
        for target in targets().filter(|target| matches!(target.action, Action::Delete | Action::Move)) {
            for path in if target.glob { self.expand(&target.path) } else { vec![target.path.clone()] } {
                self.delete(&path);
            }
        }
    }

    fn delete(&mut self, path: &str) {
        let path = behind_links(path);
        self.edits.retain(|written, _| paths::below(written, &path).is_none());
        self.deleted.insert(path);
    }

    /// Copies a file or a folder.
    fn copy(&mut self, command: &Command, from: &str, to: &str) {
        // Other programs link to a folder, or choose among its files.
        let takes_folders = command.has_fact("copies") && command.has_flag("-r|--archive")
            || command.has_fact("renames")
            || command.matches("git mv")
            || command.has_effect(Effect::RunCode);
        let (mut pending, mut count) = (VecDeque::from([(from.to_owned(), files::real_path(to))]), 0);
        while let Some((from, to)) = pending.pop_front() {
            if !fs::symlink_metadata(&from).is_ok_and(|file| file.is_dir()) {
                let mut edit = if command.has_fact("links") { Edit::default() } else { self.copy_of(&from) };
                edit.replaces = !command.has_flag("--no-clobber|--update");
                self.edits.insert(to, Rc::new(edit));
            } else if takes_folders && count < MAX_COPIED_FILES && fs::metadata(format!("{from}/.git")).is_err() {
                for entry in fs::read_dir(&from).into_iter().flatten().flatten() {
                    let name = entry.file_name().to_string_lossy().into_owned();
                    pending.push_back((paths::join(&from, &name).into(), paths::join(&to, &name).into()));
                    count += 1;
                }
            }
        }
    }

    pub(super) fn deletes_in(&self, root: &str) -> bool {
        self.deleted.iter().any(|path| paths::below(path, root).is_some())
    }

    /// The written files that belong to the worktree at `root`, as paths below it, that are `wanted`.
    pub(super) fn written_in<'a>(
        &'a self,
        root: &'a str,
        wanted: impl Fn(&str) -> bool + 'a,
    ) -> impl Iterator<Item = &'a str> {
        let has_below = |path: &str| {
            let start = format!("{path}/");
            let mut later = self.edits.range::<str, _>((Bound::Included(&*start), Bound::Unbounded));
            later.next().is_some_and(|(other, _)| other.starts_with(&start))
        };
        let is_own = move |path: &&String| Repo::find(path).is_none_or(|repo| repo.root.len() <= root.len());
        let files =
            self.edits.keys().filter(move |path| paths::below(path, root).is_some_and(&wanted) && !has_below(path));
        files
            .filter(is_own)
            .filter_map(move |path| paths::below(path, root))
            .filter(|path| !path.is_empty() && path.split('/').all(|name| name != ".git"))
    }

    /// The files that the shell finds for an absolute pattern, on the disk or yet to be written.
    pub(super) fn expand(&self, pattern: &str) -> Vec<String> {
        let mut found = files::expand(pattern, name_matches, &mut { MAX_ENTRIES });
        let depth = pattern.split('/').count();
        found.extend(self.edits.keys().filter_map(|path| {
            let names: Vec<&str> = path.split('/').take(depth).collect();
            let fits = |(part, name): (&str, &&str)| part == *name || name_matches(part, name);
            (names.len() == depth && pattern.split('/').zip(&names).all(fits)).then(|| names.join("/"))
        }));
        found
    }
}

/// Each source of a `git mv`, and where it goes.
pub fn moves(command: &Command) -> Vec<(String, String)> {
    let cwd = files::real_path(&command.cwd.text);
    let mut sources: Vec<String> =
        command.operands().skip(1).map(|word| paths::join(&cwd, &word.text).into()).collect();
    let Some(to) = sources.pop().filter(|_| !command.has_flag("--dry-run")) else { return Vec::new() };
    let is_inside = sources.len() > 1 || is_folder(&to) || command.args.last().is_some_and(|to| to.text.ends_with('/'));
    let place = |from: &str| if is_inside { paths::join(&to, paths::file_name(from)).into() } else { to.clone() };
    sources.iter().map(|from| (from.clone(), place(from))).collect()
}

fn is_folder(path: &str) -> bool {
    fs::metadata(path).is_ok_and(|file| file.is_dir())
}
