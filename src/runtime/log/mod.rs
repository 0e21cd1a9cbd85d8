//! The decision log: one JSON line for each event on which a hook decided or failed.

mod entry;
mod finding;

pub use entry::{Entry, redacted};
pub use finding::{Remark, subject};

use crate::env::world::World;
use crate::runtime::Judgement;
use crate::sys::files;
use anyhow::Context;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::time::Duration;

/// How long a reply may wait for the log.
pub const PATIENCE: Duration = Duration::from_millis(500);
/// A file of this size is set aside, in place of the one that was set aside before.
const MAX_FILE_BYTES: u64 = 2 << 20;
const CURRENT: &str = "decisions.jsonl";
const PREVIOUS: &str = "decisions.1.jsonl";

pub fn is_worth_recording(judgement: &Judgement) -> bool {
    !judgement.outcome.decisions.is_empty() || !judgement.outcome.failures.is_empty()
}

/// A log that cannot be written changes no verdict, so nothing is reported.
pub fn record(judgement: &Judgement) {
    if let Ok(line) = serde_json::to_string(&Entry::new(judgement)) {
        let _ = append(&judgement.call.site.world.state_dir, (line + "\n").as_bytes());
    }
}

/// One write in append mode, so that the lines of parallel hooks do not mix.
fn append(dir: &str, line: &[u8]) -> io::Result<()> {
    let path = format!("{dir}/{CURRENT}");
    let open = || files::private().append(true).open(&path);
    let mut file = open().or_else(|_| files::create_private_dir(dir).and_then(|()| open()))?;
    file.write_all(line)?;
    // Whoever comes second finds another file at the path, and leaves it.
    if file.metadata()?.len() >= MAX_FILE_BYTES && file.lock().is_ok() && files::is_at(&file, &path) {
        fs::rename(&path, format!("{dir}/{PREVIOUS}"))?;
    }
    Ok(())
}

#[derive(Default)]
pub struct Log {
    /// The oldest first.
    pub entries: Vec<Entry>,
    /// Lines that are damaged, or in a format of a later version.
    pub unreadable: usize,
}

impl Log {
    pub fn of(world: &World) -> anyhow::Result<Self> {
        Self::read(&world.state_dir).with_context(|| format!("cannot read the log in {}", world.state_dir))
    }

    pub fn read(state_dir: &str) -> io::Result<Self> {
        let mut log = Self::default();
        for name in [PREVIOUS, CURRENT] {
            if let Some((file, _)) = files::optional(files::open(format!("{state_dir}/{name}")))? {
                log.extend(file)?;
            }
        }
        Ok(log)
    }

    fn extend(&mut self, file: File) -> io::Result<()> {
        for line in BufReader::new(file).split(b'\n') {
            match Entry::parse(&line?) {
                Some(entry) => self.entries.push(entry),
                None => self.unreadable += 1,
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parallel_writers_keep_lines_whole_and_the_log_bounded() {
        let dir = tempfile::tempdir().unwrap();
        let dir = dir.path().to_str().unwrap();
        const WRITERS: u64 = 4;
        const LONGEST: u64 = 20_000;
        std::thread::scope(|scope| {
            for seed in 0..WRITERS {
                scope.spawn(move || {
                    let mut random = fastrand::Rng::with_seed(seed);
                    for _ in 0..200 {
                        let line = seed.to_string().repeat(random.usize(1..LONGEST as usize)) + "\n";
                        append(dir, line.as_bytes()).unwrap();
                    }
                });
            }
        });
        let previous = fs::read_to_string(format!("{dir}/{PREVIOUS}")).unwrap();
        assert!((MAX_FILE_BYTES..=MAX_FILE_BYTES + WRITERS * LONGEST).contains(&(previous.len() as u64)));
        assert!(previous.lines().all(|line| line.bytes().all(|byte| byte == line.as_bytes()[0])));
        assert!(fs::read_dir(dir).unwrap().count() <= 2);
    }
}
