//! Whether what was saved has in fact been lost.

use super::{Held, Item, Means, Result, UndoStore, Worth, commits, index, means};
use crate::sys::files;
use crate::sys::inodes::{self, FileStamp, on_disk};
use std::{fs, io};

impl Item {
    /// Whether its place no longer holds it.
    pub fn is_lost(&self, means: Means) -> bool {
        if let Held::Commits { git_dir, name, tip, .. } = &self.held {
            return commits::are_lost(means, git_dir, name, tip).unwrap_or(true);
        }
        let path = on_disk(&self.path);
        let Ok(metadata) = fs::symlink_metadata(&path) else { return true };
        match &self.held {
            Held::Folder => !metadata.is_dir(),
            Held::Link(target) => fs::read_link(&path).ok().as_deref() != Some(&*on_disk(target)),
            _ if !metadata.is_file() || metadata.len() != self.stamp.size || inodes::mode(&metadata) != self.mode => {
                true
            }
            _ if FileStamp::of(&metadata) == self.stamp => false,
            Held::InGit { blob, .. } => index::blob_id(&path, blob.len() / 2).is_none_or(|id| id != *blob),
            _ => {
                let read = files::open(&path)
                    .and_then(|(mut file, _)| means::copy(&mut file, &mut io::sink(), means.deadline));
                !read.is_ok_and(|(name, _)| Some(&*name) == self.object())
            }
        }
    }
}

impl UndoStore<'_> {
    /// Marks the files among `items` that the repository in `git_dir` turns out to have, as after `git stash`.
    pub fn find_in_git<'i>(&self, git_dir: &str, items: impl Iterator<Item = &'i mut Item>) -> Result<()> {
        let id_bytes = index::id_bytes(git_dir);
        let id = |item: &Item| match &item.held {
            Held::File(name) => index::blob_id(self.object_path(name).ok()?.as_ref(), id_bytes),
            _ => None,
        };
        let (mut files, ids): (Vec<_>, String) = items.filter_map(|item| id(item).map(|id| (item, id + "\n"))).unzip();
        if files.is_empty() {
            return Ok(());
        }
        let answers = self.means.git_in(git_dir)?.answer(&["cat-file", "--batch-check"], ids.as_bytes())?;
        for (item, answer) in files.iter_mut().zip(String::from_utf8_lossy(&answers).lines()) {
            if answer.contains(" blob ") {
                item.worth = Worth::Recoverable;
            }
        }
        Ok(())
    }
}
