//! Which hooks exist, how they are configured, and which of them an event may run.

mod config;
mod gating;
mod header;
mod library;
mod script;
mod settings;
pub mod trust;

pub use config::{CONFIG_FILE, Config};
pub use gating::{Gates, PROFILES, Profile, Skip};
pub use header::{Header, Level, OnError, RuleSpec, SettingSpec, Tier};
pub use library::Library;
pub use script::{Origin, Script};

use crate::base::diagnostic::Diagnostic;
use crate::base::paths::NormalPath;
use crate::base::{paths, text};
use crate::env::world::World;
use crate::sys::files;
use std::fs;
use std::rc::Rc;
use trust::Trust;

static SHIPPED: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/scripts.rs"));

/// The shipped packs. The first is on unless it is switched off.
pub const PACKS: &[&str] = &["guards", "quality", "continuity", "workflow"];

/// A project's `.claude/hooks` folder that holds something of rhook's.
pub struct ProjectHooks {
    pub dir: NormalPath,
    pub trust: Trust,
    pub has_scripts: bool,
}

#[derive(Default)]
pub struct Catalog {
    /// In run order, whether they are switched on or not.
    pub hooks: Vec<Rc<Script>>,
    pub user_config: Config,
    pub project_config: Config,
    pub project: Option<ProjectHooks>,
    pub is_trusted: bool,
    pub library: Library,
    /// Faults that belong to no one hook.
    pub problems: Vec<Diagnostic>,
}

/// How much of a catalog to read.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Everything,
    /// May leave out shipped hooks that are switched off.
    Runnable,
    /// The configuration, for scripts that are run by name.
    NoHooks,
}

impl Catalog {
    pub fn load(world: &World, extent: Extent) -> Self {
        let mut catalog = Self::default();
        let user_dir = world.hooks_dir();
        let user_folder = catalog.list(&user_dir).unwrap_or_default();
        catalog.user_config = catalog.read_config(&user_dir, &user_folder);
        catalog.library.user_dir = user_folder.has_stdlib.then(|| format!("{user_dir}/stdlib"));

        let mut project_scripts = Vec::new();
        let found = project_hook_dirs(world).find_map(|dir| Some((catalog.list(&dir)?, dir)));
        if let Some((folder, dir)) = found.filter(|(folder, _)| !folder.is_empty()) {
            let trust = trust::check(world, &dir);
            catalog.is_trusted = trust == Trust::Granted;
            catalog.project_config = catalog.read_config(&dir, &folder);
            catalog.project = Some(ProjectHooks { dir: dir.clone(), trust, has_scripts: !folder.scripts.is_empty() });
            if catalog.is_trusted {
                catalog.library.project_dir = folder.has_stdlib.then(|| format!("{dir}/stdlib"));
                project_scripts = folder.scripts;
            }
        }

        // A section can only be checked against the hook that it names.
        let has_config = !catalog.user_config.is_empty() || !catalog.project_config.is_empty();
        if extent != Extent::NoHooks || has_config {
            let packs = if extent == Extent::Everything || has_config { PACKS } else { &PACKS[..1] };
            catalog.hooks = shipped(packs).collect();
            catalog.add(&user_folder.scripts, Origin::User);
            catalog.add(&project_scripts, Origin::Project);
            catalog.hooks.sort_by(|a, b| a.run_order().cmp(&b.run_order()));
        }
        catalog
    }

    /// The shipped hooks with default settings, whatever this machine holds.
    pub fn shipped_only() -> Self {
        let mut hooks: Vec<_> = shipped(PACKS).collect();
        hooks.sort_by(|a, b| a.run_order().cmp(&b.run_order()));
        Self { hooks, ..Self::default() }
    }

    /// The hook with this id or short name.
    pub fn find(&self, name: &str) -> Option<&Rc<Script>> {
        let by_id = self.hooks.iter().find(|hook| hook.header.id.as_deref() == Some(name));
        by_id.or_else(|| self.hooks.iter().find(|hook| hook.is_called(name)))
    }

    /// The script that a command line names: a path, an id, or a file in the user's hooks folder.
    /// One that cannot be loaded comes back with its problem, and fails when it is run.
    pub fn named(&self, world: &World, name: &str) -> Rc<Script> {
        let cwd = || {
            std::env::current_dir()
                .map_or_else(|_| world.launch_dir.clone(), |dir| paths::normalize(&dir.to_string_lossy()))
        };
        let path = if name.starts_with(['/', '~']) { world.resolve("/", name) } else { paths::join(&cwd(), name) };
        if name.contains('/') {
            return Rc::new(Script::read(&path, Origin::Named));
        }
        if let Some(hook) = self.find(name) {
            return hook.clone();
        }
        // The user's folder comes first, so that a checkout cannot slip in a file of that name.
        let in_user_dir = world.hooks_dir().join(&format!("{}.rhai", name.trim_end_matches(".rhai")));
        if let Some(path) =
            [&in_user_dir, &path].into_iter().find(|path| fs::metadata(path).is_ok_and(|file| file.is_file()))
        {
            return Rc::new(Script::read(path, Origin::Named));
        }
        let hint = text::did_you_mean(name, self.hook_names()).unwrap_or_else(|| "`rhook list` shows the ids".into());
        Rc::new(Script::broken(
            name,
            Origin::Named,
            Diagnostic::new(format!("there is no script or hook `{name}`")).hint(hint),
        ))
    }

    /// The ids and short names of all hooks.
    pub fn hook_names(&self) -> impl Iterator<Item = &str> {
        self.hooks.iter().flat_map(|hook| [hook.label(), hook.short_name()])
    }

    /// A script takes the place of one with its id from an earlier origin, unless that is always
    /// on and the newcomer is a project's. Then both run.
    fn add(&mut self, paths: &[String], origin: Origin) {
        for path in paths {
            let script = Script::read(path, origin);
            if script.header.id.is_some() && script.problem.is_none() {
                let is_protected = |old: &Script| origin == Origin::Project && old.header.tier == Tier::AlwaysOn;
                self.hooks.retain(|old| old.header.id != script.header.id || old.origin == origin || is_protected(old));
            }
            self.hooks.push(Rc::new(script));
        }
    }

    fn list(&mut self, dir: &str) -> Option<Folder> {
        Folder::list(dir).unwrap_or_else(|error| {
            self.problems.push(Diagnostic::new(format!("cannot read the folder {dir}: {error}")));
            None
        })
    }

    fn read_config(&mut self, dir: &str, folder: &Folder) -> Config {
        let config = folder.config.as_ref().map(|name| Config::read(&format!("{dir}/{name}"))).transpose();
        config.map_err(|problem| self.problems.push(problem)).ok().flatten().unwrap_or_default()
    }
}

/// Where a project's hooks may be: beside Claude Code's project settings, or at the git root.
pub fn project_hook_dirs(world: &World) -> impl Iterator<Item = NormalPath> {
    let root = std::iter::once_with(|| world.project_dir()).filter(|root| **root != world.launch_dir);
    let dirs = std::iter::once(&world.launch_dir).chain(root).map(|dir| dir.join(".claude/hooks"));
    dirs.filter(|dir| *dir != world.hooks_dir())
}

fn shipped(packs: &'static [&str]) -> impl Iterator<Item = Rc<Script>> {
    SHIPPED.iter().filter_map(|(path, source)| {
        let pack = packs.iter().find(|pack| paths::below(path, pack).is_some())?;
        Some(Rc::new(Script::new(format!("scripts/{path}"), Origin::Shipped(pack), *source)))
    })
}

/// What a hooks folder holds of rhook's. One listing saves looking for each part.
#[derive(Default)]
struct Folder {
    scripts: Vec<String>,
    config: Option<String>,
    has_stdlib: bool,
}

impl Folder {
    fn list(dir: &str) -> std::io::Result<Option<Self>> {
        let Some(entries) = files::optional(fs::read_dir(dir))? else { return Ok(None) };
        let mut folder = Self::default();
        for entry in entries {
            let name = entry?.file_name().to_string_lossy().into_owned();
            if is_hook_file(&name) {
                folder.scripts.push(format!("{dir}/{name}"));
            } else if name == CONFIG_FILE || (name.eq_ignore_ascii_case(CONFIG_FILE) && folder.config.is_none()) {
                folder.config = Some(name);
            } else if name == "stdlib" {
                folder.has_stdlib = true;
            }
        }
        folder.scripts.sort();
        Ok(Some(folder))
    }

    fn is_empty(&self) -> bool {
        self.scripts.is_empty() && self.config.is_none() && !self.has_stdlib
    }
}

/// Leaves out scenarios, and the hidden files that editors put beside the one that is open.
pub fn is_hook_file(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    name.ends_with(".rhai") && !name.ends_with(".test.rhai") && !name.starts_with('.')
}
