//! The numbered saves that `rhook undo` lists, the calls that are still running, and when each session began.

use super::lines::{self, in_folder};
use super::{Item, UndoStore, Worth, now};
use crate::base::text;
use crate::sys::files;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::{fs, io};

/// The call that a save is for.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Cause {
    pub time: i64,
    pub project: String,
    pub cwd: String,
    /// Its command, or its tool and file. Empty for changes that no call accounts for.
    pub call: String,
    /// Its agent tells when a call has run, and has not yet: the user may have declined it.
    #[serde(default)]
    pub is_unconfirmed: bool,
}

#[derive(Serialize, Deserialize)]
enum SaveLine {
    Cause(Cause),
    Item(Item),
    /// The call has ended, or never ran, and these are as they were. The last such line counts.
    Spared(BTreeSet<String>),
    /// Git has turned out to have these.
    InGit(BTreeSet<String>),
    Restored,
    /// The agent has said that the call ran.
    Ran,
}

#[derive(Default)]
pub struct Save {
    pub number: u64,
    pub cause: Cause,
    /// Sorted by path, so a folder comes before what is in it.
    pub items: Vec<Item>,
    pub is_restored: bool,
    pub damaged_lines: usize,
    spared: BTreeSet<String>,
}

impl Save {
    pub(super) fn read(path: &str, number: u64) -> io::Result<Self> {
        let (lines, damaged_lines) = lines::read(path)?;
        let mut save = Self { number, damaged_lines, ..Self::default() };
        let mut has_run = false;
        for line in lines {
            match line {
                // A save may be opened before all of its call is known.
                SaveLine::Cause(cause) if cause.call.len() >= save.cause.call.len() || !cause.call.ends_with('…') => {
                    save.cause = cause
                }
                SaveLine::Cause(_) => {}
                SaveLine::Item(item) if crate::base::paths::is_absolute(&item.path) => save.items.push(item),
                SaveLine::Item(_) => save.damaged_lines += 1,
                SaveLine::Spared(paths) => save.spared = paths,
                SaveLine::InGit(paths) => {
                    save.items
                        .iter_mut()
                        .filter(|item| paths.contains(&item.path))
                        .for_each(|item| item.worth = Worth::Recoverable);
                }
                SaveLine::Restored => save.is_restored = true,
                SaveLine::Ran => has_run = true,
            }
        }
        save.cause.is_unconfirmed &= !has_run;
        // The first word on a path is from just before the call.
        save.items.sort_by(|one, other| one.path.cmp(&other.path));
        save.items.dedup_by(|one, other| one.path == other.path);
        Ok(save)
    }

    /// What the call may have harmed. A file that it spared counts only once it is missing, as a command in the
    /// background goes on after its call has ended.
    pub fn suspects(&self) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(|item| !self.spared.contains(&item.path) || item.is_missing())
    }
}

/// A call that has not been seen to end.
#[derive(Default)]
pub struct OpenCall {
    pub(super) key: String,
    pub(super) cause: Cause,
    /// The checkpoints that it may harm.
    pub(super) roots: Vec<String>,
    pub save: Option<u64>,
}

#[derive(Serialize, Deserialize)]
enum CallLine {
    Cause(Cause),
    Root(String),
    Save(u64),
}

impl OpenCall {
    /// The first characters of a key, which all calls of a session share.
    pub(super) const SESSION_PART: usize = 16;

    /// `identity` is whatever the events before and after the call have in common.
    pub fn key(session: &str, identity: &str) -> String {
        [session, identity].map(|part| text::sha256(part)[..Self::SESSION_PART].to_owned()).concat()
    }

    pub fn exists(state_dir: &str, key: &str) -> bool {
        fs::symlink_metadata(format!("{state_dir}/undo/calls/{key}")).is_ok()
    }
}

#[derive(Clone, Copy)]
pub struct SessionTimes {
    pub start: i64,
    pub turn_start: i64,
    /// Whether its agent sends more than the events before calls.
    pub has_turns: bool,
}

impl UndoStore<'_> {
    fn save_path(&self, number: u64) -> String {
        format!("{}/saves/{number}", self.dir)
    }

    /// The numbers of the saves, newest first.
    pub fn save_numbers(&self) -> io::Result<Vec<u64>> {
        let mut numbers: Vec<u64> = self.names_in("saves")?.iter().filter_map(|name| name.parse().ok()).collect();
        numbers.sort_unstable_by(|one, other| other.cmp(one));
        Ok(numbers)
    }

    pub fn read_save(&self, number: u64) -> io::Result<Save> {
        Save::read(&self.save_path(number), number)
    }

    /// Records items whose content is in the store, in the save `number` or else a new one.
    pub fn record(&self, number: Option<u64>, cause: &Cause, items: Vec<Item>) -> io::Result<u64> {
        self.hold()?;
        let number = number.map_or_else(|| self.new_save(), Ok)?;
        let lines = [SaveLine::Cause(cause.clone())].into_iter().chain(items.into_iter().map(SaveLine::Item));
        self.added.set(self.added.get() + lines::append(&self.save_path(number), lines)?);
        Ok(number)
    }

    fn new_save(&self) -> io::Result<u64> {
        let exists = |number| fs::symlink_metadata(self.save_path(number)).is_ok();
        let mut created = Ok(());
        let ledger = self.update_ledger(|ledger| {
            // Only a ledger that was damaged, or a long pause, leaves no save with its number.
            if !exists(ledger.last_save) || exists(ledger.last_save.wrapping_add(1)) {
                let newest = self.save_numbers().ok().and_then(|numbers| numbers.first().copied());
                ledger.last_save = newest.unwrap_or_default();
            }
            ledger.last_save = ledger.last_save.wrapping_add(1);
            let path = self.save_path(ledger.last_save);
            created = in_folder(&path, || files::private().create_new(true).open(&path)).map(drop);
        })?;
        created.map(|()| ledger.last_save)
    }

    pub fn mark_restored(&self, save: &Save) -> io::Result<()> {
        lines::append(&self.save_path(save.number), [SaveLine::Restored]).map(drop)
    }

    pub(super) fn mark_run(&self, number: u64) -> io::Result<()> {
        lines::append(&self.save_path(number), [SaveLine::Ran]).map(drop)
    }

    /// Notes which items of a save its call has spared, and gives the others. `in_git` picks those that git has.
    pub(super) fn review(
        &self,
        number: u64,
        in_git: impl FnOnce(&[Item]) -> BTreeSet<String>,
    ) -> io::Result<Vec<Item>> {
        let items = self.read_save(number)?.items;
        let is_swept = items.is_empty();
        let (mut lost, spared): (Vec<_>, Vec<_>) = items.into_iter().partition(|item| item.is_lost(self.means));
        let in_git = if lost.is_empty() { BTreeSet::new() } else { in_git(&lost) };
        lost.retain(|item| !in_git.contains(&item.path));
        let lines = [SaveLine::Spared(spared.into_iter().map(|item| item.path).collect()), SaveLine::InGit(in_git)];
        lines::append(&self.save_path(number), lines.into_iter().filter(|_| !is_swept)).map(|_| lost)
    }

    pub(super) fn call_path(&self, key: &str) -> String {
        format!("{}/calls/{key}", self.dir)
    }

    /// Notes that a call starts. An earlier one with the same key has then ended.
    pub fn open_call(&self, key: &str, cause: Cause, roots: &[String]) -> io::Result<()> {
        let _ = fs::remove_file(self.call_path(key));
        let lines = roots.iter().cloned().map(CallLine::Root).chain([CallLine::Cause(cause)]);
        lines::append(&self.call_path(key), lines).map(drop)
    }

    pub(super) fn find_call(&self, key: &str) -> Option<OpenCall> {
        let (lines, _) = lines::read(&self.call_path(key)).ok().filter(|(lines, _)| !lines.is_empty())?;
        let mut call = OpenCall { key: key.to_owned(), ..OpenCall::default() };
        for line in lines {
            match line {
                CallLine::Cause(cause) => call.cause = cause,
                CallLine::Root(root) => call.roots.push(root),
                CallLine::Save(number) => call.save = Some(number),
            }
        }
        Some(call)
    }

    pub fn tie_to_call(&self, key: &str, save: u64) -> io::Result<()> {
        lines::append(&self.call_path(key), [CallLine::Save(save)]).map(drop)
    }

    /// A session begins with the first event of it that gets here, as an agent need not announce one.
    pub fn session(&self, id: &str, starts_turn: bool) -> SessionTimes {
        let (path, now) = (format!("{}/sessions/{}", self.dir, OpenCall::key(id, "")), now());
        let mut times: Vec<i64> = lines::read(&path).unwrap_or_default().0;
        let new = vec![now; usize::from(times.is_empty()) + usize::from(starts_turn)];
        if !new.is_empty() {
            times.extend(&new);
            // Without the note, all work counts as older than the session.
            let _ = lines::append(&path, new.iter().filter(|_| self.means.effects.is_real()));
        }
        SessionTimes { start: times[0], turn_start: times[times.len() - 1], has_turns: times.len() > 1 }
    }
}
