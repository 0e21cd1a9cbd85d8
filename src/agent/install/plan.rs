//! Installing in an agent and uninstalling: the change to its file, and the record that goes with it.

use super::{AgentRecord, Entries, Launch, Layout};
use crate::agent::adapter::Adapter;
use crate::agent::claude::install::{FileChange, find_program};
use crate::agent::wire::Wire;
use crate::base::paths;
use crate::env::world::World;
use anyhow::Result;
use std::fs;
use std::path::Path;

pub struct AgentPlan {
    pub adapter: &'static Adapter,
    pub file: FileChange,
    /// What the file will hold, and the record of that.
    pub record: AgentRecord,
    old_record: Option<AgentRecord>,
    is_wanted: bool,
}

impl Adapter {
    /// Whether the agent seems to be in use on this machine.
    pub fn is_found(&self, world: &World) -> bool {
        let is_on_path = || self.setup.programs.iter().any(|program| find_program(world, program).is_some());
        Path::new(&*(self.setup.folder)(world)).is_dir() || is_on_path()
    }

    /// The folders that are moved now stay so, whatever the environment of a hook says.
    pub fn launch(&self, world: &World, binary: String) -> Launch {
        let moved = self.unsafe_vars().iter().filter_map(|name| Some(format!("{name}={}", world.var(name)?)));
        let args = ["run", "--agent", self.name].map(str::to_owned).into_iter();
        Launch { binary, args: args.chain(moved.flat_map(|setting| ["--env".to_owned(), setting])).collect() }
    }

    fn entries(&self, launch: &Launch) -> Entries {
        match self.setup.layout {
            Layout::Plugin(text) => Entries::Plugin(text(launch)),
            Layout::Handlers { entry, has_version, allows_comments } => {
                let by_event = self.events.iter().filter_map(|(own, _)| Some(((*own).to_owned(), entry(own, launch)?)));
                Entries::Handlers { by_event: by_event.collect(), has_version, allows_comments }
            }
        }
    }
}

impl AgentPlan {
    /// Towards a file that has rhook's entries, or if they are not wanted, none.
    pub fn new(world: &World, adapter: &'static Adapter, launch: Launch, is_wanted: bool) -> Result<Self> {
        let mut file = FileChange::of(adapter.file(world))?;
        let old_record = AgentRecord::read(world, &file.path);
        let (mut blanks, made) = old_record.clone().map(|old| (old.blanks, old.created)).unwrap_or_default();
        let is_made = |path: &&str| made.iter().any(|made| made == path) || fs::symlink_metadata(path).is_err();
        let created: Vec<String> = paths::ancestors(&file.path).filter(is_made).map(str::to_owned).collect();

        let entries = adapter.entries(&launch);
        let mut text = file.text().to_owned();
        // Handlers of a binary that is not called `rhook` are known only by the recorded path.
        let old_binary =
            old_record.as_ref().map(|old| &old.launch.binary).filter(|old| paths::file_name(old) != "rhook");
        let stale = old_binary.filter(|old| **old != launch.binary).map(|old| (old, false));
        for (binary, is_wanted) in stale.into_iter().chain([(&launch.binary, is_wanted)]) {
            text = entries.edited(&entries.read(&file.path, &text, binary)?, &text, is_wanted, &mut blanks)?;
        }
        let is_ours = file.before.is_none() || created.contains(&file.path) || matches!(entries, Entries::Plugin(_));
        file.after = Some(text).filter(|text| !(text.is_empty() && is_ours));
        let (agent, path) = (adapter.name.to_owned(), file.path.clone());
        let record = AgentRecord { version: 1, agent, path, launch, entries, blanks, created };
        Ok(Self { adapter, file, record, old_record, is_wanted })
    }

    /// The caller holds the lock.
    pub fn apply(&self, world: &World) -> Result<()> {
        let store = |record| AgentRecord::store(world, &self.file.path, record);
        if self.is_wanted {
            // The record goes first: after a kill it still says how to undo the edit, or that it is due.
            store(Some(&self.record))?;
            return self.file.apply().or_else(|error| store(self.old_record.as_ref()).and(Err(error)));
        }
        self.file.apply()?;
        store(None)?;
        for folder in &self.record.created {
            // Only an empty folder goes.
            let _ = fs::remove_dir(folder);
        }
        Ok(())
    }
}
