//! What a header asks for of an event, so that a script or module with nothing to do is never parsed.

use super::{Call, Target};
use crate::catalog::{Header, Script};
use crate::env::world::World;
use crate::shell::Command;
use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

/// A rule module, with the commands and files that it asks for.
pub struct Choice {
    pub name: String,
    pub module: Rc<Script>,
    pub commands: Vec<Rc<Command>>,
    pub targets: Vec<Target>,
}

/// Finding the binary takes a system call.
#[derive(Default)]
struct Binary(OnceCell<String>);

impl Call {
    /// Whether the keys `programs`, `effects`, `files` and `modules` let `hook` run.
    pub fn concerns(&self, hook: &Script) -> bool {
        let header = &hook.header;
        let is_shell = self.event.shell_command().is_some();
        let chooses_tools = !header.files.is_empty() || header.modules.is_some();
        let can_choose = chooses_tools && self.event.kind.is_about_a_tool() || header.chooses_commands() && is_shell;
        // An edited copy, or its settings, may add to what the modules ask for.
        let for_modules = |family: &String| {
            hook.pack().is_none()
                || self.site.catalog.configures(hook)
                || self.rule_modules(hook, family).is_none_or(|found| !found.is_empty())
        };
        !can_choose
            || hook.problem.is_some()
            || is_shell && self.analysis().problem.is_some()
            || header.chooses_commands() && self.analysis().commands.iter().any(|command| header.wants(command))
            || !self.wanted_targets(header).is_empty()
            || header.modules.as_ref().is_some_and(for_modules)
    }

    /// The modules below `rules/<family>` that ask for something of this event or are broken; `None` if
    /// there is no such family.
    pub fn rule_modules(&self, hook: &Script, family: &str) -> Option<Rc<Vec<Choice>>> {
        type Chosen = RefCell<BTreeMap<(String, String), Option<Rc<Vec<Choice>>>>>;
        let choose = || {
            let modules = self.site.catalog.library.modules_below(&format!("rules/{family}"), hook);
            let exists = !modules.is_empty();
            let choices = modules.into_iter().filter_map(|(name, module)| {
                let header = &module.header;
                let takes_commands = header.chooses_commands() || header.files.is_empty();
                let commands =
                    self.analysis().commands.iter().filter(|command| takes_commands && header.wants(command));
                let (commands, targets): (Vec<_>, _) = (commands.cloned().collect(), self.wanted_targets(header));
                let is_due = !commands.is_empty() || !targets.is_empty() || module.problem.is_some();
                is_due.then_some(Choice { name, module, commands, targets })
            });
            exists.then(|| Rc::new(choices.collect()))
        };
        self.shared::<Chosen>()
            .borrow_mut()
            .entry((hook.path.clone(), family.to_owned()))
            .or_insert_with(choose)
            .clone()
    }

    /// The path for a word such as `$config_dir/hooks`, which depends on the installation.
    fn place(&self, word: &str) -> Option<String> {
        let world = &self.site.world;
        let (name, rest) = word.split_at(word.starts_with('$').then(|| word.find('/').unwrap_or(word.len()))?);
        Some(match &*name.to_ascii_lowercase() {
            "$config_dir" => format!("{}{rest}", world.config_dir),
            "$state_dir" => format!("{}{rest}", world.state_dir),
            _ => self.shared::<Binary>().0.get_or_init(World::rhook_path).clone(),
        })
    }

    fn wanted_targets(&self, header: &Header) -> Vec<Target> {
        let is_wanted = |target: &&Target| {
            let lines = header.files.iter().filter(|line| line.actions.contains(&target.fact.action));
            let mut globs = lines.flat_map(|line| line.globs.split_whitespace()).peekable();
            globs.peek().is_some() && {
                let fits = target.matcher(self, true);
                globs.any(|glob| self.place(glob).map_or_else(|| fits(glob), |place| target.touches(self, &place)))
            }
        };
        if header.files.is_empty() { Vec::new() } else { self.targets().iter().filter(is_wanted).cloned().collect() }
    }
}
