//! An organisation's policy: scripts that always run, and a config that nobody can lower.

use super::config::Config;
use super::header::{Level, RuleSpec, Tier};
use super::script::{Origin, Script};

#[derive(Default)]
pub struct Policy {
    pub config: Config,
}

impl Policy {
    /// Whether `hook` runs for everyone, as it is shipped or as the organisation wrote it.
    pub(super) fn enforces(&self, hook: &Script) -> bool {
        self.enables(hook)
            || self.config.sections_of(hook).next().is_some() && self.config.switch(hook, true) != Some(false)
    }

    /// The level below which nobody can set `rule`. A policy that names only some rules of a hook
    /// leaves the others to each user.
    pub(super) fn floor(&self, hook: &Script, rule: &RuleSpec) -> Option<Level> {
        let default = || (self.enables(hook) || self.has_settings(hook)).then_some(rule.level);
        hook.is_enforced.then(|| self.config.level(hook, rule).or_else(default))?
    }

    /// A setting, such as a list of commands to deny, holds only while the rules that use it do.
    fn has_settings(&self, hook: &Script) -> bool {
        self.config.sections_of(hook).any(|section| section.values.keys().any(|key| key != "rules"))
    }

    /// A pack's name does not bring in the hooks that only the strict profile runs.
    fn enables(&self, hook: &Script) -> bool {
        hook.origin == Origin::Managed || self.config.switch(hook, hook.header.tier != Tier::StrictOnly) == Some(true)
    }
}
