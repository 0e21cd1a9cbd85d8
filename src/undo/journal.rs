//! The file in which a checkpoint is kept: a log that grows with each call, and is now and then written anew.

use super::{Item, UndoStore, lines};
use crate::env::state::folder_name;
use crate::sys::files;
use crate::sys::inodes::FileStamp;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;

/// Calls that may run side by side.
const MAX_RUNNING: usize = 32;
/// Past so many lines that no longer count, the log is written anew.
const MAX_STALE_LINES: usize = 64;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Scan {
    pub root: String,
    pub time: i64,
    /// Tells whether what is staged may have changed.
    pub index: (Option<String>, FileStamp),
    pub staged: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
pub enum LogLine {
    Scan(Scan),
    Item(Item),
    Dropped(String),
    /// A path to look at, with the key of the call that is known to be changing it.
    Watched(String, Option<String>),
    /// Files are about to arrive that only a scan will find.
    Stale,
    /// From now on, changes that were not announced are put down to the call with this key.
    Running(String),
}

#[derive(Default)]
pub struct Journal {
    path: String,
    pub scan: Scan,
    pub items: BTreeMap<String, Item>,
    pub watched: BTreeMap<String, Option<String>>,
    pub running: Vec<String>,
    line_count: usize,
}

impl UndoStore<'_> {
    pub(super) fn journal_path(&self, root: &str) -> String {
        format!("{}/checkpoints/{}", self.dir, folder_name(root))
    }

    /// Projects share a few locks, which then need no sweeping.
    pub(super) fn lock_journal(&self, root: &str) -> io::Result<File> {
        let number = root.bytes().fold(0_u8, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte));
        self.locked(&format!("locks/{number}"), false, self.means.deadline)
    }

    /// Says what is about to happen below `root`, without reading its checkpoint.
    pub(super) fn announce(&self, root: &str, news: Vec<LogLine>) -> io::Result<()> {
        let _lock = self.lock_journal(root)?;
        lines::append(&self.journal_path(root), news).map(drop)
    }

    /// The folders that have a checkpoint.
    pub(super) fn checkpoint_roots(&self) -> io::Result<Vec<String>> {
        let root = |name| Some(Journal::read(format!("{}/checkpoints/{name}", self.dir)).ok()?.scan.root);
        Ok(self.names_in("checkpoints")?.into_iter().filter_map(root).filter(|root| !root.is_empty()).collect())
    }
}

impl Journal {
    pub fn read(path: String) -> io::Result<Self> {
        let (lines, damaged) = lines::read(&path)?;
        let mut journal = Self { path, ..Self::default() };
        lines.into_iter().for_each(|line| journal.apply(line));
        if damaged > 0 {
            journal.scan = Scan { root: journal.scan.root, ..Scan::default() };
        }
        Ok(journal)
    }

    fn apply(&mut self, line: LogLine) {
        self.line_count += 1;
        match line {
            LogLine::Scan(scan) => self.scan = scan,
            LogLine::Item(item) => _ = self.items.insert(item.path.clone(), item),
            LogLine::Dropped(path) => _ = self.items.remove(&path),
            LogLine::Watched(path, key) => _ = self.watched.insert(path, key),
            LogLine::Stale => self.scan.time = 0,
            LogLine::Running(key) => {
                // An earlier call with the same key has ended.
                self.watched.values_mut().for_each(|by| _ = by.take_if(|by| *by == key));
                self.running.push(key);
            }
        }
    }

    pub fn extend(&mut self, store: &UndoStore, log: Vec<LogLine>) -> io::Result<()> {
        lines::append(&self.path, &log)?;
        log.into_iter().for_each(|line| self.apply(line));
        let is_bloated = self.line_count > self.items.len() + self.watched.len() + MAX_RUNNING + MAX_STALE_LINES;
        if is_bloated { self.rewrite(store) } else { Ok(()) }
    }

    pub fn rewrite(&mut self, store: &UndoStore) -> io::Result<()> {
        self.running.drain(..self.running.len().saturating_sub(MAX_RUNNING));
        let running = self.running.iter().cloned().map(LogLine::Running);
        let watched = self.watched.iter().map(|(path, key)| LogLine::Watched(path.clone(), key.clone()));
        let items = self.items.values().cloned().map(LogLine::Item);
        let aside = format!("{}.new", self.path);
        let _ = fs::remove_file(&aside);
        store.hold()?;
        lines::append(&aside, running.chain(watched).chain(items).chain([LogLine::Scan(self.scan.clone())]))?;
        self.line_count = 0;
        // Renaming over a file starts a write to disk, which takes longer than a whole event.
        if files::exchange(&aside, &self.path) { fs::remove_file(aside) } else { fs::rename(aside, &self.path) }
    }
}
