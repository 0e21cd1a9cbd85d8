//! What `install` did to one settings file. This is a stored format.

use super::{Blanks, Needs, Scope};
use crate::base::paths;
use crate::env::state;
use crate::env::world::World;
use crate::sys::files;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;

const LOCK_PATIENCE: Duration = Duration::from_secs(30);

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct InstallRecord {
    pub version: u32,
    pub command: String,
    /// What was registered.
    pub needs: Needs,
    /// The user's handlers serve every trusted project, so each one's needs are kept, by its root.
    pub projects: BTreeMap<String, Needs>,
    pub blanks: Blanks,
    /// Files and folders that `install` made, innermost first.
    pub created: Vec<String>,
}

fn folder(world: &World) -> String {
    format!("{}/installs", world.state_dir)
}

fn path(world: &World, scope: Scope) -> String {
    format!("{}/{}.json", folder(world), state::folder_name(&files::real_path(&scope.dir(world))))
}

impl InstallRecord {
    /// A corrupt record counts as none.
    pub fn read(world: &World, scope: Scope) -> Option<Self> {
        serde_json::from_slice(&files::read(path(world, scope), 16 << 20).ok()?).ok()
    }

    /// Stores `record`, or with `None` removes what is stored.
    pub(super) fn store(world: &World, scope: Scope, record: Option<&Self>) -> Result<()> {
        let path = path(world, scope);
        let stored = match record {
            Some(record) => files::replace(&path, &serde_json::to_vec_pretty(record)?),
            None => files::optional(fs::remove_file(&path)).map(drop),
        };
        stored.with_context(|| format!("cannot write {path}"))
    }
}

/// Keeps other rhook commands from changing settings, config or records until it is dropped.
pub fn lock(world: &World) -> Result<File> {
    let folder = folder(world);
    // A state folder that cannot be made must not stand in the way of `uninstall` or `disable`.
    let _ = files::create_private_dir(&folder);
    let nearest = paths::ancestors(&folder).find(|dir| Path::new(dir).is_dir()).unwrap_or(&folder);
    files::lock(nearest, LOCK_PATIENCE).with_context(|| format!("cannot lock {nearest}"))
}
