//! What is wrong in a config, and whether it is reason to stop a call.

use super::config::{Section, type_name};
use super::{Catalog, Config, Level, Origin, PACKS, Script};
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use serde_json::Value;

pub struct Mistake {
    pub error: Diagnostic,
    /// A name that is left from a deleted hook, or that a newer rhook may know. Nothing that
    /// runs here is weaker for it, so the user is only told.
    pub is_harmless: bool,
}

impl Catalog {
    /// Mistakes in the sections that configure `hook`.
    pub fn setting_problems(&self, hook: &Script) -> Vec<Mistake> {
        let mut problems = Vec::new();
        for config in self.configs() {
            for section in config.sections_of(hook) {
                for (key, value) in &section.values {
                    problems.extend(self.check_setting(config, hook, section, key, value));
                }
            }
        }
        problems
    }

    /// Teammates share these, and need not have the same rhook.
    fn is_shared(&self, config: &Config) -> bool {
        !std::ptr::eq(config, &self.user_config)
    }

    fn check_setting(
        &self,
        config: &Config,
        hook: &Script,
        section: &Section,
        key: &str,
        value: &Value,
    ) -> Vec<Mistake> {
        let mistake =
            |word, error, is_harmless| Mistake { error: config.error_at(section.offset, word, error), is_harmless };
        if let ("rules", Value::Object(levels), Ok(None)) = (key, value, hook.setting(key)) {
            let known = self.rule_names(hook);
            let check = |(rule, level): (&String, &Value)| {
                if known.contains(rule) {
                    let error = Level::parse(&level.as_str().map_or_else(|| level.to_string(), str::to_owned)).err()?;
                    return Some((error, false));
                }
                let hint = text::did_you_mean(rule, known.iter().map(String::as_str));
                let is_harmless = self.is_shared(config) || hint.is_none();
                Some((Diagnostic::new(format!("`{}` has no rule `{rule}`", hook.short_name())).hint(hint), is_harmless))
            };
            let found = levels
                .iter()
                .filter_map(|entry| check(entry).map(|(error, harmless)| mistake(entry.0, error, harmless)));
            return found.collect();
        }
        match hook.setting(key) {
            Ok(Some(spec)) if type_name(&spec.default) != type_name(value) => {
                let error = format!("`{key}` must be {}, not {}", type_name(&spec.default), type_name(value));
                vec![mistake(key, Diagnostic::new(error), false)]
            }
            // A script need not declare what it reads with `setting("key", default)`.
            Ok(None) if !hook.source.contains(&format!("\"{key}\"")) || hook.pack().is_some() => {
                let declared = hook.settings().flatten().map(|spec| spec.name);
                let read = hook.source.split("setting(\"").skip(1).filter_map(|rest| rest.split('"').next());
                let mut known: Vec<&str> = declared.chain(read).chain(["rules"]).collect();
                known.sort_unstable();
                known.dedup();
                let error = Diagnostic::new(format!("`{}` has no setting `{key}`", section.name));
                vec![mistake(key, error.hint(text::suggest_choice(key, known)), self.is_shared(config))]
            }
            _ => Vec::new(),
        }
    }

    fn rule_names(&self, hook: &Script) -> Vec<String> {
        let modules = self.rule_modules(hook);
        let scripts = modules.iter().map(|(_, module)| &**module).chain([hook]);
        scripts.flat_map(Script::rules).flatten().map(|spec| spec.name.to_owned()).collect()
    }

    /// Keys, sections and `enable` entries that name nothing, and a version that this rhook is not.
    /// An untrusted project's scripts are not read, so its names cannot be judged.
    pub fn unknown_names(&self) -> Vec<Mistake> {
        let mut problems = Vec::new();
        for config in self.configs() {
            let is_shared = self.is_shared(config);
            problems.extend(config.unmet_version().map(|error| Mistake { error, is_harmless: true }));
            problems.extend(
                config.unknown_keys.iter().map(|error| Mistake { error: error.clone(), is_harmless: is_shared }),
            );
            if std::ptr::eq(config, &self.untrusted_config) {
                continue;
            }
            let sections = config.sections.iter().map(|section| (&section.name, Some(section)));
            let enabled = config.enable.iter().filter(|name| !self.has_pack(name)).map(|name| (name, None));
            for (name, section) in sections.chain(enabled).filter(|(name, _)| self.find(name).is_none()) {
                let known = || self.hook_names().chain(PACKS.iter().copied()).filter(|known| known != name);
                let is_typo = text::nearest(name, known()).is_some_and(|meant| self.was_meant(config, section, meant));
                let hint = text::did_you_mean(name, known());
                let hint = hint
                    .unwrap_or_else(|| "if its script is gone, delete this too; `rhook list` shows the hooks".into());
                let error = Diagnostic::new(format!("there is no hook `{name}`")).hint(hint);
                let error = config.error_at(section.map_or(0, |section| section.offset), name, error);
                problems.push(Mistake { error, is_harmless: is_shared || !is_typo });
            }
        }
        problems
    }

    /// A deleted script may have had a name much like its neighbour's, but hardly its settings too.
    fn was_meant(&self, config: &Config, section: Option<&Section>, meant: &str) -> bool {
        let Some(hook) = self.find(meant).filter(|hook| !matches!(hook.origin, Origin::Shipped(_))) else {
            return true;
        };
        section.filter(|_| config.sections_of(hook).next().is_none()).is_some_and(|section| {
            section.values.iter().all(|(key, value)| self.check_setting(config, hook, section, key, value).is_empty())
        })
    }
}
