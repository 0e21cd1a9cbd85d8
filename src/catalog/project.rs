//! A project's hooks: where they are, and which version of them may run.

use super::folder::{Folder, is_hook_file};
use super::script::{Origin, Script};
use super::trust::{Contents, TrustStore};
use crate::base::diagnostic::Diagnostic;
use crate::base::paths::{self, NormalPath};
use crate::base::text;
use crate::env::world::{CONFIG_FOLDER, World};
use crate::sys::files;
use anyhow::Result;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Trust {
    Granted,
    /// Not trusted, but the folder holds nothing that could run, such as only program facts.
    Needless,
    /// The files have changed, so the copy that was last trusted runs in their place.
    Outdated,
    /// The project was trusted, but there is no copy to run.
    Lapsed,
    Absent,
}

/// Where a checkout keeps hooks.
#[derive(Clone)]
pub struct HooksPlace {
    checkout: NormalPath,
    /// From the checkout's top.
    folder: String,
}

impl HooksPlace {
    /// Beside the agent's project settings, then at the git root.
    fn in_checkout(world: &World) -> impl Iterator<Item = Self> {
        let checkout = world.project_dir();
        project_hook_dirs(world)
            .filter_map(|dir| Some(Self { folder: paths::below(&dir, checkout)?.into(), checkout: checkout.clone() }))
    }

    /// For a linked worktree, the same place in the main checkout.
    fn in_main_checkout(&self, world: &World) -> Option<Self> {
        let main = world.launch_repo().filter(|repo| repo.root == self.checkout)?.origin()?;
        Some(Self { checkout: main, folder: self.folder.clone() }).filter(|main| main.dir() != world.hooks_dir())
    }

    /// All that `rhook trust` covers here, the main checkout first.
    pub fn all(world: &World) -> Vec<Self> {
        let mut places = Vec::new();
        for own in Self::in_checkout(world) {
            let serving = serving(world, &TrustStore::of(world), own.clone(), &mut Vec::new());
            let is_served = serving.iter().any(|hooks| hooks.dir == own.dir()) || serving.is_empty();
            places
                .extend(serving.iter().rev().map(|hooks| hooks.place.clone()).filter(|place| place.dir() != own.dir()));
            places.extend(is_served.then_some(own));
        }
        places
    }

    pub fn dir(&self) -> NormalPath {
        self.checkout.join(&self.folder)
    }

    /// What was last trusted here, as far as there is a copy.
    pub fn last_trusted(&self, world: &World) -> Option<Contents> {
        Contents::read(&TrustStore::of(world).last_copy(&self.checkout, &self.folder, false)?).ok()
    }

    pub fn grant(&self, world: &World, contents: &Contents) -> Result<()> {
        TrustStore::of(world).grant(&self.checkout, &self.folder, contents)
    }
}

/// Where a project's hooks may be: beside the agent's project settings, or at the git root.
pub fn project_hook_dirs(world: &World) -> impl Iterator<Item = NormalPath> {
    let root = std::iter::once_with(|| world.project_dir()).filter(|root| **root != world.launch_dir);
    let dirs = std::iter::once(&world.launch_dir).chain(root).map(|dir| dir.join(CONFIG_FOLDER).join("hooks"));
    dirs.filter(|dir| *dir != world.hooks_dir())
}

/// Trusts the project as it is now.
pub fn trust_project(world: &World) -> Result<()> {
    HooksPlace::all(world).iter().try_for_each(|place| place.grant(world, &Contents::read(&place.dir())?))
}

/// A hooks folder that serves the project.
pub struct ProjectHooks {
    pub dir: NormalPath,
    pub trust: Trust,
    /// Names what the folder holds now.
    pub digest: String,
    place: HooksPlace,
    /// What was read to be hashed, as far as it could be.
    contents: Contents,
    pub(super) on_disk: Folder,
    /// The folder itself, its trusted copy, or nothing.
    pub(super) trusted: Folder,
}

impl ProjectHooks {
    /// The checkout's own folder, then what only the main checkout has.
    pub(super) fn find(world: &World, problems: &mut Vec<Diagnostic>) -> Vec<Self> {
        let store = TrustStore::of(world);
        let mut found = HooksPlace::in_checkout(world).map(|place| serving(world, &store, place, problems));
        found.find(|folders| !folders.is_empty()).unwrap_or_default()
    }

    fn at(store: &TrustStore, place: HooksPlace, on_disk: Folder, problems: &mut Vec<Diagnostic>) -> Option<Self> {
        let (dir, HooksPlace { checkout, folder }) = (place.dir(), &place);
        let contents = if on_disk.is_empty() { Ok(Contents::default()) } else { Contents::read(&dir) };
        let is_bare = contents.as_ref().is_ok_and(|contents| contents.0.is_empty());
        let unreadable = contents.as_ref().err().map(|error| Diagnostic::new(format!("{error:#}")));
        let contents = contents.unwrap_or_default();
        let digest = contents.digest();
        if !contents.0.is_empty() && (store.has(&digest) || store.migrates(checkout, folder, &contents)) {
            let trusted = on_disk.clone();
            return Some(Self { dir, trust: Trust::Granted, digest, place, contents, on_disk, trusted });
        }
        let copy = store.last_copy(checkout, folder, is_bare);
        let trusted = copy.map(|copy| Folder::list(&copy, problems)).unwrap_or_default();
        let trust = match trusted.is_empty() {
            true if on_disk.is_empty() => return None,
            true if is_bare && store.exists() => Trust::Granted,
            true if is_bare => Trust::Needless,
            // It was trusted while it had no hooks, and its tools still are.
            true if store.last_copy(checkout, folder, true).is_some() => Trust::Outdated,
            true if store.exists() => Trust::Lapsed,
            true => Trust::Absent,
            false => Trust::Outdated,
        };
        problems.extend(unreadable.filter(|_| trust != Trust::Absent));
        Some(Self { dir, trust, digest, place, contents, on_disk, trusted })
    }

    /// The hooks that may run. A script that is as it was trusted is not read a second time.
    pub(super) fn scripts(&self) -> Vec<Script> {
        if self.trust != Trust::Granted {
            return self.trusted.read_scripts(Origin::Project);
        }
        let script = |name: &String| {
            let path = format!("{}/{name}", self.dir);
            let bytes = self.contents.0.get(name).filter(|_| is_hook_file(name));
            match bytes.and_then(|bytes| str::from_utf8(bytes).ok()) {
                Some(source) => Script::new(
                    path,
                    Origin::Project,
                    text::with_unix_line_ends(source.trim_start_matches('\u{feff}').into()),
                ),
                None => Script::read(&path, Origin::Project),
            }
        };
        self.trusted.scripts.iter().map(script).collect()
    }

    pub fn is_trusted(&self) -> bool {
        matches!(self.trust, Trust::Granted | Trust::Outdated)
    }

    /// Whether `path` is a file that may run.
    pub fn covers(&self, path: &str) -> bool {
        self.is_trusted() && paths::below(path, &self.trusted.dir).is_some_and(files::is_walked)
    }

    /// What the user must be told, if not all of the folder counts.
    pub fn notice(&self) -> Option<String> {
        let (state, advice) = match self.trust {
            Trust::Granted | Trust::Needless => return None,
            Trust::Absent if self.on_disk.scripts.is_empty() => return None,
            Trust::Absent => ("are not trusted, so they do not run", "Read them, then run"),
            _ if self.trusted.is_empty() => {
                ("changed since you trusted them, so they do not run", "Read them, then run")
            }
            Trust::Lapsed | Trust::Outdated => (
                "changed since you trusted them, so the trusted copy keeps running",
                "`rhook trust --dry-run` shows the difference. To accept it, run",
            ),
        };
        Some(format!("The hooks in {} {state}. {advice} `rhook trust`.", self.dir))
    }
}

fn serving(world: &World, store: &TrustStore, own: HooksPlace, problems: &mut Vec<Diagnostic>) -> Vec<ProjectHooks> {
    let on_disk = Folder::list(&own.dir(), problems);
    let main = own.in_main_checkout(world).map(|main| (Folder::list(&main.dir(), problems), main));
    let own = ProjectHooks::at(store, own, on_disk, problems);
    let is_needed = |(folder, _): &(Folder, HooksPlace)| {
        let is_whole =
            |own: &ProjectHooks| own.trust == Trust::Granted && folder.clone().beyond(&own.on_disk).is_empty();
        !folder.is_empty() && !own.as_ref().is_some_and(is_whole)
    };
    let main = main.filter(is_needed).and_then(|(folder, main)| ProjectHooks::at(store, main, folder, problems));
    let (mut main, own) = match (main, own) {
        (Some(main), Some(own)) => (main, own),
        (main, own) => return Vec::from_iter(main.or(own)),
    };
    // A worktree gets the tracked files of a folder that may also hold untracked ones.
    if own.trust != Trust::Granted && own.contents.is_part_of(&main.contents) {
        return vec![main];
    }
    main.on_disk = main.on_disk.beyond(&own.on_disk);
    main.trusted = main.trusted.beyond(&own.trusted);
    let adds_something = !main.on_disk.is_empty() || !main.trusted.is_empty();
    [own].into_iter().chain(adds_something.then_some(main)).collect()
}
