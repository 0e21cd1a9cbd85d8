//! The operator's consent to run a repository's hooks and tools. It holds in every worktree, for each
//! version of the hooks that they have trusted, and a copy of each version is kept.

use super::config::CONFIG_FILE;
use super::folder::PIN_FILE;
use super::program::{is_program, is_source};
use super::script::PACKS_FOLDER;
use crate::base::paths::{self, NormalPath};
use crate::base::text;
use crate::env::state;
use crate::env::world::World;
use crate::sys::files;
use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::fs;
use std::time::Duration;

const MAX_FILE_BYTES: u64 = 1 << 20;
const LOCK_PATIENCE: Duration = Duration::from_secs(2);

/// The files of a hooks folder that rhook could run or obey, by their paths in it.
#[derive(Default)]
pub struct Contents(pub BTreeMap<String, Vec<u8>>);

/// Whether trust covers the file `name` of the hooks folder `dir`. A program's copy needs the code beside it.
fn is_covered(dir: &str, name: &str, has_programs: bool) -> bool {
    let file = paths::file_name(name).to_ascii_lowercase();
    file.ends_with(".rhai") || file == CONFIG_FILE || (has_programs && is_source(name)) || is_hook_program(dir, name)
}

/// A pack is taken whole. `names` are sorted.
fn is_in_pack(name: &str, names: &[String]) -> bool {
    let pack = paths::below(name, PACKS_FOLDER).and_then(|rest| rest.split_once('/'));
    pack.is_some_and(|(pack, rest)| {
        !is_cache(rest) && names.binary_search(&format!("{PACKS_FOLDER}/{pack}/{PIN_FILE}")).is_ok()
    })
}

/// Whether running a program leaves this file behind.
pub fn is_cache(name: &str) -> bool {
    name.split('/').any(|part| part == "__pycache__")
}

fn is_hook_program(dir: &str, name: &str) -> bool {
    !name.contains('/') && is_program(&format!("{dir}/{name}"))
}

impl Contents {
    pub fn read(dir: &str) -> Result<Self> {
        let mut contents = Self::default();
        let names = files::walk(dir).with_context(|| format!("cannot read {dir}"))?;
        let has_programs = names.iter().any(|name| !name.ends_with(".hook") && is_hook_program(dir, name));
        for name in &names {
            let path = format!("{dir}/{name}");
            if is_in_pack(name, &names) || is_covered(dir, name, has_programs) {
                let bytes = files::read(&path, MAX_FILE_BYTES).with_context(|| format!("cannot read {path}"))?;
                contents.0.insert(name.clone(), bytes);
            }
        }
        Ok(contents)
    }

    /// Names this version.
    pub fn digest(&self) -> String {
        let mut hasher = Sha256::new();
        for (name, bytes) in &self.0 {
            [name.as_bytes(), b"\0", &(bytes.len() as u64).to_le_bytes(), bytes]
                .iter()
                .for_each(|part| hasher.update(part));
        }
        text::hex(&hasher.finalize())
    }

    pub fn is_part_of(&self, other: &Self) -> bool {
        self.0.iter().all(|(name, bytes)| other.0.get(name) == Some(bytes))
    }
}

/// What was trusted in one repository. This is a stored format.
#[derive(Default, Serialize, Deserialize)]
struct TrustRecord {
    version: u32,
    project: String,
    /// All that version 1 had: the SHA-256 of each file of one checkout, by its absolute path.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    files: BTreeMap<String, String>,
    /// The newest last.
    #[serde(default)]
    grants: Vec<Grant>,
}

#[derive(PartialEq, Serialize, Deserialize)]
struct Grant {
    checkout: String,
    /// The hooks folder, from the checkout's top.
    folder: String,
    digest: String,
}

/// One repository's record, and beside it a folder with a copy of each trusted version, named by its digest.
pub struct TrustStore<'a> {
    world: &'a World,
    pub repository: String,
    copies: String,
}

impl<'a> TrustStore<'a> {
    pub fn of(world: &'a World) -> Self {
        let shared = world.launch_repo().filter(|repo| repo.root == *world.project_dir());
        let repository =
            files::real_path(&shared.and_then(|repo| repo.origin()).unwrap_or(world.project_dir().clone()));
        Self { world, copies: place(world, &repository), repository }
    }

    /// Whether anything was ever trusted here.
    pub fn exists(&self) -> bool {
        read_record(&self.copies).is_some() || self.worktree_record().is_some()
    }

    /// Whether the version with this digest was trusted.
    pub fn has(&self, digest: &str) -> bool {
        fs::metadata(format!("{}/{digest}", self.copies)).is_ok()
    }

    /// Whether a record of version 1 lists just these files for `folder`. They then get their copy.
    pub fn migrates(&self, checkout: &NormalPath, folder: &str, contents: &Contents) -> bool {
        let is_listed = |record: TrustRecord| {
            let dir = files::real_path(&paths::join(&record.project, folder));
            let listed = record.files.iter().filter_map(|(path, hash)| Some((paths::below(path, &dir)?, hash.clone())));
            let now = contents.0.iter().map(|(name, bytes)| (name.as_str(), text::sha256(bytes)));
            !record.files.is_empty() && listed.eq(now)
        };
        let is_trusted = read_record(&self.copies).into_iter().chain(self.worktree_record()).any(is_listed);
        if is_trusted {
            // The hashes still count where no copy can be made.
            let _ = self.grant(checkout, folder, contents);
        }
        is_trusted
    }

    /// The copy of what was last trusted as `folder`: in `checkout`, or else in any other.
    /// That a folder was once trusted to be empty counts only while it `is_empty`.
    pub fn last_copy(&self, checkout: &NormalPath, folder: &str, is_empty: bool) -> Option<NormalPath> {
        let mut grants = read_record(&self.copies)?.grants;
        let nothing = Contents::default().digest();
        grants.retain(|grant| grant.folder == folder && (is_empty || grant.digest != nothing));
        let checkout = files::real_path(checkout);
        let last = grants.iter().rfind(|grant| grant.checkout == checkout).or(grants.last())?;
        Some(paths::join(&self.copies, &last.digest))
    }

    pub fn grant(&self, checkout: &NormalPath, folder: &str, contents: &Contents) -> Result<()> {
        let new = Grant { checkout: files::real_path(checkout), folder: folder.to_owned(), digest: contents.digest() };
        let stored = || -> Result<()> {
            files::create_private_dir(&self.copies)?;
            let _lock = files::lock(&self.copies, LOCK_PATIENCE)?;
            self.copy(&checkout.join(folder), contents, &new.digest)?;
            let old = read_record(&self.copies).unwrap_or_default();
            let mut record = TrustRecord { version: 2, project: self.repository.clone(), ..old };
            record.grants.retain(|grant| *grant != new);
            record.grants.push(new);
            Ok(files::replace(format!("{}.json", self.copies), &serde_json::to_vec_pretty(&record)?)?)
        };
        stored().with_context(|| format!("cannot write {}", self.copies))
    }

    /// A copy appears whole or not at all, as its being there is what counts as trust.
    fn copy(&self, dir: &str, contents: &Contents, digest: &str) -> std::io::Result<()> {
        let (aside, copy) = (format!("{}/new", self.copies), format!("{}/{digest}", self.copies));
        if Contents::read(&copy).is_ok_and(|kept| kept.0 == contents.0) {
            return Ok(());
        }
        files::optional(fs::remove_dir_all(&aside))?;
        for (name, bytes) in &contents.0 {
            let path = format!("{aside}/{name}");
            files::replace(&path, bytes)?;
            fs::set_permissions(&path, fs::metadata(format!("{dir}/{name}"))?.permissions())?;
        }
        files::optional(fs::remove_dir_all(&copy))?;
        fs::rename(aside, copy)
    }

    /// Whether there was any trust to revoke.
    pub fn revoke(&self) -> Result<bool> {
        let dir = format!("{}/trust", self.world.state_dir);
        let names = files::optional(fs::read_dir(&dir))?.into_iter().flatten().flatten().map(|entry| entry.file_name());
        let places = names.filter_map(|name| Some(format!("{dir}/{}", name.to_str()?.strip_suffix(".json")?)));
        let is_ours = |place: &String| {
            let there = read_record(place).map(|record| self.world.launched_in(&record.project));
            *place == self.copies || there.is_some_and(|there| TrustStore::of(&there).copies == self.copies)
        };
        let places = Vec::from_iter(places.filter(is_ours));
        files::optional(fs::remove_dir_all(&self.copies)).with_context(|| format!("cannot remove {}", self.copies))?;
        for path in places.iter().map(|place| format!("{place}.json")) {
            fs::remove_file(&path).with_context(|| format!("cannot remove {path}"))?;
        }
        Ok(!places.is_empty())
    }

    /// Version 1 kept a record for each worktree.
    fn worktree_record(&self) -> Option<TrustRecord> {
        let checkout = files::real_path(self.world.project_dir());
        (checkout != self.repository).then(|| read_record(&place(self.world, &checkout)))?
    }
}

fn place(world: &World, repository: &str) -> String {
    format!("{}/trust/{}", world.state_dir, state::folder_name(repository))
}

/// A corrupt record counts as none.
fn read_record(place: &str) -> Option<TrustRecord> {
    serde_json::from_slice(&files::read(format!("{place}.json"), 16 << 20).ok()?).ok()
}
