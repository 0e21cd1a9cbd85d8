//! What `install` did to one agent's file, and how the file has moved away from it. This is a stored format.

use super::{Entries, HandlerFile, Launch};
use crate::agent::claude::install::{Blanks, FileChange, missing_binary};
use crate::base::paths::{self, NormalPath};
use crate::env::world::World;
use crate::host::DriftReport;
use crate::sys::files;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::fs;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct AgentRecord {
    pub version: u32,
    pub agent: String,
    pub path: String,
    pub launch: Launch,
    pub entries: Entries,
    pub blanks: Blanks,
    /// The file and folders that `install` made, innermost first.
    pub created: Vec<String>,
}

fn folder(world: &World) -> NormalPath {
    world.state_dir.join("installs/agents")
}

/// One agent may have several homes, so a record is named after its file.
fn place(world: &World, path: &str) -> NormalPath {
    folder(world).join(&format!("{}.json", crate::env::state::folder_name(path)))
}

/// The drift of each file that rhook was installed in, unless its agent is gone.
pub fn drift(world: &World) -> Vec<DriftReport> {
    let stored = fs::read_dir(folder(world)).into_iter().flatten().flatten();
    let records = stored.filter_map(|entry| AgentRecord::load(entry.path()));
    let in_use = records.filter(|record| paths::parent(&record.path).is_some_and(|dir| fs::metadata(dir).is_ok()));
    let mut found = Vec::from_iter(in_use.map(|record| record.drift(world)).filter(|drift| !drift.is_empty()));
    found.sort_by(|a, b| a.file.cmp(&b.file));
    found
}

impl AgentRecord {
    /// The record of the agent's file at `path`. A corrupt one counts as none.
    pub fn read(world: &World, path: &str) -> Option<Self> {
        Self::load(place(world, path))
    }

    fn load(place: impl AsRef<std::path::Path>) -> Option<Self> {
        serde_json::from_slice(&files::read(place, 1 << 20).ok()?).ok()
    }

    /// Stores `record` for the file at `path`, or with `None` removes what is stored.
    pub(super) fn store(world: &World, path: &str, record: Option<&Self>) -> Result<()> {
        let place = place(world, path);
        let stored = match record {
            Some(record) => files::replace(&place, &serde_json::to_vec_pretty(record)?),
            None => files::optional(fs::remove_file(&place)).map(drop),
        };
        stored.with_context(|| format!("cannot write {place}"))
    }

    /// The agent's file as it is now, and its text.
    pub fn read_file(&self) -> Result<(HandlerFile, String)> {
        let text = FileChange::of(self.path.clone())?.before.unwrap_or_default();
        Ok((self.entries.read(&self.path, &text, &self.launch.binary)?, text))
    }

    pub fn drift(&self, world: &World) -> DriftReport {
        let mut report = DriftReport {
            agent: self.agent.clone(),
            file: self.path.clone(),
            repair: format!("rhook install --agent {}", self.agent),
            ..DriftReport::default()
        };
        match self.read_file() {
            Ok((file, text)) => report.differences = self.entries.differences(&file, &text),
            Err(error) => report.damage.push(format!("{error:#}")),
        }
        report.differences.extend(missing_binary(world, &self.launch.binary));
        report
    }
}
