//! The operator's consent to run a checkout's hooks and tools. It is stored with a hash of the
//! project's rhook files, and lapses when they change.

use super::CONFIG_FILE;
use crate::base::text;
use crate::env::state;
use crate::env::world::World;
use crate::sys::files;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trust {
    Granted,
    /// Granted for other contents.
    Lapsed,
    Absent,
}

/// What was trusted. This is a stored format.
#[derive(Serialize, Deserialize)]
pub struct TrustRecord {
    pub version: u32,
    pub project: String,
    /// The SHA-256 of each file, by its absolute path.
    pub files: BTreeMap<String, String>,
}

fn record_path(world: &World) -> String {
    format!("{}/trust/{}.json", world.state_dir, state::folder_name(&files::real_path(world.project_dir())))
}

/// What was trusted in this project. A corrupt record counts as none.
pub fn stored(world: &World) -> Option<TrustRecord> {
    serde_json::from_slice(&files::read(record_path(world), 16 << 20).ok()?).ok()
}

/// The hash of each file in `hooks_dir` that rhook could run or obey.
fn hashes(hooks_dir: &str) -> Result<BTreeMap<String, String>> {
    let hooks_dir = files::real_path(hooks_dir);
    let is_ours =
        |name: &String| name.to_ascii_lowercase().ends_with(".rhai") || name.eq_ignore_ascii_case(CONFIG_FILE);
    let names = files::walk(&hooks_dir).with_context(|| format!("cannot read {hooks_dir}"))?;
    let hashed = names.into_iter().filter(is_ours).map(|name| {
        let path = format!("{hooks_dir}/{name}");
        let hash = text::sha256(files::read(&path, 1 << 20).with_context(|| format!("cannot read {path}"))?);
        Ok((path, hash))
    });
    hashed.collect()
}

/// Whether `hooks_dir` holds exactly what was trusted.
pub fn check(world: &World, hooks_dir: &str) -> Trust {
    let Some(mut record) = stored(world) else { return Trust::Absent };
    let real_dir = files::real_path(hooks_dir);
    record.files.retain(|path, _| crate::base::paths::below(path, &real_dir).is_some());
    if hashes(hooks_dir).is_ok_and(|now| now == record.files) { Trust::Granted } else { Trust::Lapsed }
}

/// Trusts the project as it is now.
pub fn grant(world: &World) -> Result<TrustRecord> {
    let mut record = TrustRecord { version: 1, project: files::real_path(world.project_dir()), files: BTreeMap::new() };
    for dir in super::project_hook_dirs(world) {
        record.files.extend(hashes(&dir)?);
    }
    let path = record_path(world);
    files::create_private_dir(format!("{}/trust", world.state_dir))
        // An empty file gives `replace` the private mode to keep.
        .and_then(|()| files::private().open(&path))
        .and_then(|_| files::replace(&path, &serde_json::to_vec_pretty(&record)?))
        .with_context(|| format!("cannot write {path}"))?;
    Ok(record)
}

/// Whether there was any trust to revoke.
pub fn revoke(world: &World) -> Result<bool> {
    let path = record_path(world);
    Ok(files::optional(std::fs::remove_file(&path)).with_context(|| format!("cannot remove {path}"))?.is_some())
}
