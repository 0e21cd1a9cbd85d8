//! A hook's settings, layered by trust, and the mistakes in them.

use super::config::Section;
use super::{Catalog, Config, Level, PACKS, Profile, RuleSpec, Script, Tier};
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use serde_json::Value;
use std::time::Duration;

impl Catalog {
    /// The header's default, then the user's value, then the project's as far as it is trusted.
    pub fn setting(&self, hook: &Script, key: &str) -> Result<Option<Value>, Diagnostic> {
        let spec = hook.setting(key)?;
        let (adds, user_only) = spec.as_ref().map_or((false, false), |spec| (spec.adds, spec.user_only));
        let default = spec.map(|spec| spec.default);
        // A value of the wrong type is reported apart, and the hook goes on with the default.
        let fits = |value: &&Value| default.as_ref().is_none_or(|default| type_name(default) == type_name(value));
        let user = self.user_config.value(hook, key).filter(fits).cloned();
        let project = self.project_config.value(hook, key).filter(fits).cloned();
        let may_replace = self.is_trusted && !user_only;
        Ok(match (user.or(default), project) {
            (Some(Value::Array(list)), Some(Value::Array(more))) if adds => Some([list, more].concat().into()),
            (Some(Value::Object(table)), Some(Value::Object(more))) if may_replace => {
                Some(Value::Object(table.into_iter().chain(more).collect()))
            }
            (base, project) => project.filter(|_| may_replace).or(base),
        })
    }

    /// A rule's level. A config outranks the header in every profile. Any project may raise it; lowering
    /// takes trust and a hook that is not always on.
    pub fn rule_level(&self, hook: &Script, rule: &RuleSpec, profile: Profile) -> Level {
        let level_in = |config| configured_level(config, hook, rule);
        let default = if profile == Profile::Strict { rule.strict } else { rule.level };
        let base = level_in(&self.user_config).unwrap_or(default);
        let may_lower = self.is_trusted && hook.header.tier != Tier::AlwaysOn;
        level_in(&self.project_config).filter(|level| may_lower || *level > base).unwrap_or(base)
    }

    /// Whether a config, and not the header, gives the rule its level.
    pub fn sets_rule(&self, hook: &Script, rule: &RuleSpec, profile: Profile) -> bool {
        let level = Some(self.rule_level(hook, rule, profile));
        [&self.user_config, &self.project_config].iter().any(|config| configured_level(config, hook, rule) == level)
    }

    /// How long `hook` may run: its `timeout`, plus the `timeout_s` that it gives its programs.
    pub fn time_allowed(&self, hook: &Script) -> Duration {
        let is_declared = memchr::memmem::find(hook.source.as_bytes(), b"timeout_s").is_some();
        let for_programs = is_declared.then(|| self.setting(hook, "timeout_s").ok()??.as_f64()).flatten();
        hook.header.timeout() + Duration::from_secs_f64(for_programs.unwrap_or_default().clamp(0.0, 3600.0))
    }

    pub fn configures(&self, hook: &Script) -> bool {
        [&self.user_config, &self.project_config].iter().any(|config| config.sections_of(hook).next().is_some())
    }

    /// Mistakes in the sections that configure `hook`.
    pub fn setting_problems(&self, hook: &Script) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        for config in [&self.user_config, &self.project_config] {
            for section in config.sections_of(hook) {
                problems.extend(section.values.iter().filter_map(|(key, value)| {
                    let (word, error) = self.check_setting(hook, section, key, value).err()?;
                    Some(config.error_at(section.offset, word, error))
                }));
            }
        }
        problems
    }

    fn check_setting<'a>(
        &self,
        hook: &Script,
        section: &Section,
        key: &'a str,
        value: &'a Value,
    ) -> Result<(), (&'a str, Diagnostic)> {
        if let ("rules", Value::Object(levels), Ok(None)) = (key, value, hook.setting(key)) {
            return levels.iter().try_for_each(|(rule, level)| {
                self.check_rule(hook, rule, level).map_err(|error| (rule.as_str(), error))
            });
        }
        let error = match hook.setting(key) {
            Ok(Some(spec)) if type_name(&spec.default) != type_name(value) => {
                Diagnostic::new(format!("`{key}` must be {}, not {}", type_name(&spec.default), type_name(value)))
            }
            // A script need not declare what it reads with `setting("key", default)`.
            Ok(None) if !hook.source.contains(&format!("\"{key}\"")) || hook.pack().is_some() => {
                let declared = hook.settings().flatten().map(|spec| spec.name);
                let read = hook.source.split("setting(\"").skip(1).filter_map(|rest| rest.split('"').next());
                let mut known: Vec<&str> = declared.chain(read).chain(["rules"]).collect();
                known.sort_unstable();
                known.dedup();
                Diagnostic::new(format!("`{}` has no setting `{key}`", section.name))
                    .hint(text::suggest_choice(key, known))
            }
            _ => return Ok(()),
        };
        Err((key, error))
    }

    fn check_rule(&self, hook: &Script, rule: &str, level: &Value) -> Result<(), Diagnostic> {
        Level::parse(&level.as_str().map_or_else(|| level.to_string(), str::to_owned))?;
        // A hook of the user's may import any module, so any module's rule may be meant.
        let family = if hook.pack().is_some() { format!("rules/{}", hook.short_name()) } else { "rules".to_owned() };
        let modules = self.library.modules_below(&family, hook);
        let scripts = modules.iter().map(|(_, module)| &**module).chain([hook]);
        let names: Vec<&str> = scripts.flat_map(Script::rules).flatten().map(|spec| spec.name).collect();
        if names.contains(&rule) {
            return Ok(());
        }
        Err(Diagnostic::new(format!("`{}` has no rule `{rule}`", hook.short_name()))
            .hint(text::did_you_mean(rule, names)))
    }

    /// Sections and `enable` entries that name no hook. An untrusted project's scripts are not
    /// read, so its names cannot be judged.
    pub fn unknown_names(&self) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        for config in [&self.user_config].into_iter().chain(self.is_trusted.then_some(&self.project_config)) {
            let sections = config.sections.iter().map(|section| (&section.name, section.offset));
            let enabled = config.enable.iter().filter(|name| !PACKS.contains(&name.as_str())).map(|name| (name, 0));
            for (name, offset) in sections.chain(enabled).filter(|(name, _)| self.find(name).is_none()) {
                let hint = text::did_you_mean(
                    name,
                    self.hook_names().chain(PACKS.iter().copied()).filter(|known| known != name),
                );
                let hint = hint.unwrap_or_else(|| "`rhook list` shows the hooks".to_owned());
                problems.push(config.error_at(
                    offset,
                    name,
                    Diagnostic::new(format!("there is no hook `{name}`")).hint(hint),
                ));
            }
        }
        problems
    }
}

fn configured_level(config: &Config, hook: &Script, rule: &RuleSpec) -> Option<Level> {
    let levels = config.value(hook, "rules")?;
    Level::parse(levels.get(rule.name).or_else(|| levels.get(rule.follows?))?.as_str()?).ok()
}

fn type_name(value: &Value) -> &'static str {
    match value {
        Value::Null => "nothing",
        Value::Bool(_) => "true or false",
        Value::Number(_) => "a number",
        Value::String(_) => "text",
        Value::Array(_) => "a list",
        Value::Object(_) => "a table",
    }
}
