//! Which hooks exist, how they are configured, and which of them an event may run.

mod config;
mod embedded;
mod folder;
mod gating;
mod header;
mod library;
mod mistakes;
mod policy;
mod program;
mod program_facts;
mod project;
mod script;
mod settings;
mod trust;

pub use config::{CONFIG_FILE, Config};
pub use folder::{PIN_FILE, hook_names_in, is_hook_file};
pub use gating::{Gates, PROFILES, Profile, Skip};
pub use header::{Header, Interest, Level, OnError, RuleSpec, SettingSpec, Tier};
pub use library::Library;
pub use mistakes::Mistake;
pub use policy::Policy;
pub use program::{HookCommand, is_program, is_source};
pub use program_facts::{FACTS_FILE, FactsFile, ProgramFacts};
pub use project::{HooksPlace, ProjectHooks, Trust, project_hook_dirs, trust_project};
pub use script::{Origin, PACKS, PACKS_FOLDER, Script};
pub use trust::{Contents, TrustStore, is_cache};

use crate::base::diagnostic::Diagnostic;
use crate::base::{paths, text};
use crate::env::world::{POLICY_FOLDER, World};
use folder::Folder;
use std::collections::BTreeSet;
use std::fs;
use std::rc::Rc;

#[derive(Default)]
pub struct Catalog {
    /// In run order, whether they are switched on or not.
    pub hooks: Vec<Rc<Script>>,
    pub policy: Policy,
    pub user_config: Config,
    /// As it was trusted.
    pub project_config: Config,
    /// The project's as it is now, if that is not trusted. It can only add restrictions.
    pub untrusted_config: Config,
    /// The checkout's own folder, then what only the main checkout of a worktree has.
    pub project: Vec<ProjectHooks>,
    pub is_trusted: bool,
    pub library: Library,
    pub program_facts: ProgramFacts,
    /// Faults that belong to no one hook.
    pub problems: Vec<Diagnostic>,
}

/// How much of a catalog to read.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Everything,
    /// May leave out shipped hooks that are switched off.
    Runnable,
    /// The same, without any code of the user's or the project's.
    NoOwnHooks,
    /// The configuration, for scripts that are run by name.
    NoHooks,
}

impl Catalog {
    pub fn load(world: &World, extent: Extent) -> Self {
        let mut catalog = Self::default();
        let problems = &mut catalog.problems;
        let managed = world.managed().map(|dir| Folder::list(&dir.join(POLICY_FOLDER), problems)).unwrap_or_default();
        catalog.policy.config = Folder::first_config([&managed], problems);
        catalog.library.managed_dir = managed.stdlib();
        catalog.library.has_policy = !managed.is_empty();
        let user_folder = Folder::list(&world.hooks_dir(), problems);
        catalog.user_config = Folder::first_config([&user_folder], problems);
        catalog.library.user_dir = user_folder.stdlib();

        let project = ProjectHooks::find(world, problems);
        let trusted = || project.iter().map(|hooks| &hooks.trusted);
        let untrusted = project.iter().filter(|hooks| hooks.trust != Trust::Granted).map(|hooks| &hooks.on_disk);
        catalog.is_trusted = project.iter().any(ProjectHooks::is_trusted);
        catalog.project_config = Folder::first_config(trusted(), problems);
        catalog.untrusted_config = Folder::first_config(untrusted, problems);
        catalog.library.project_dir = trusted().find_map(Folder::stdlib);
        catalog.program_facts.user_file = user_folder.facts.clone();
        catalog.program_facts.project_files = project.iter().filter_map(|hooks| hooks.on_disk.facts.clone()).collect();
        if catalog.library.has_policy {
            // Like a project's, the user's facts can then only make rhook see more.
            let users = std::mem::replace(&mut catalog.program_facts.user_file, managed.facts.clone());
            catalog.program_facts.project_files.extend(users);
        }
        if extent == Extent::NoOwnHooks {
            (catalog.library.user_dir, catalog.library.project_dir) = (None, None);
        }

        // A section can only be checked against the hook that it names.
        let has_config = catalog.configs().iter().any(|config| !config.is_empty());
        if extent != Extent::NoHooks || has_config {
            let packs = if extent == Extent::Everything || has_config { PACKS } else { &PACKS[..1] };
            catalog.hooks = shipped(packs).map(|hook| catalog.under_policy(hook)).collect();
            catalog.add(managed.read_scripts(Origin::Managed), Origin::Managed);
            if extent != Extent::NoOwnHooks {
                catalog.add(user_folder.read_scripts(Origin::User), Origin::User);
                catalog.add(project.iter().flat_map(ProjectHooks::scripts).collect(), Origin::Project);
            }
            catalog.hooks.sort_by(|a, b| a.run_order().cmp(&b.run_order()));
        }
        Self { project, ..catalog }
    }

    /// The shipped hooks with default settings, whatever this machine holds.
    pub fn shipped_only() -> Self {
        let mut hooks: Vec<_> = shipped(PACKS).map(Rc::new).collect();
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
    /// on and the newcomer is a project's, or a policy enforces it. Then both run.
    fn add(&mut self, scripts: Vec<Script>, origin: Origin) {
        let sound = scripts.iter().filter(|script| script.problem.is_none());
        let ids = BTreeSet::from_iter(sound.filter_map(|script| script.header.id.as_deref()));
        let is_protected = |old: &Script| match origin {
            Origin::Managed => false,
            _ => old.is_enforced || origin == Origin::Project && old.header.tier == Tier::AlwaysOn,
        };
        self.hooks.retain(|old| old.header.id.as_deref().is_none_or(|id| !ids.contains(id)) || is_protected(old));
        self.hooks.reserve(scripts.len());
        for script in scripts {
            self.hooks.push(self.under_policy(script));
        }
    }

    fn under_policy(&self, mut hook: Script) -> Rc<Script> {
        hook.is_enforced = matches!(hook.origin, Origin::Shipped(_) | Origin::Managed) && self.policy.enforces(&hook);
        Rc::new(hook)
    }

    pub fn has_pack(&self, name: &str) -> bool {
        PACKS.contains(&name) || self.hooks.iter().any(|hook| hook.shared_pack() == Some(name))
    }

    /// Whether this text of a project's script is among the hooks, and not an older copy or none.
    pub fn runs_as_written(&self, script: &Script) -> bool {
        self.hooks.iter().any(|hook| hook.origin == Origin::Project && hook.source == script.source)
    }

    /// The first of the project's folders that does not hold what was trusted.
    pub fn unapproved(&self) -> Option<&ProjectHooks> {
        self.project.iter().find(|hooks| !matches!(hooks.trust, Trust::Granted | Trust::Needless))
    }
}

fn shipped(packs: &'static [&str]) -> impl Iterator<Item = Script> {
    packs.iter().flat_map(|pack| {
        embedded::below(embedded::SCRIPTS, pack)
            .iter()
            .map(|file| Script::embedded("scripts", file, Origin::Shipped(pack)))
    })
}
