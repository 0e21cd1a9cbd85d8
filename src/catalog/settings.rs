//! A hook's settings, layered by trust, and the mistakes in them.

use super::config::type_name;
use super::{Catalog, Config, Level, Profile, RuleSpec, Script, Tier};
use crate::base::diagnostic::Diagnostic;
use serde_json::Value;
use std::rc::Rc;
use std::time::Duration;

impl Catalog {
    pub(super) fn configs(&self) -> [&Config; 4] {
        [&self.policy.config, &self.user_config, &self.project_config, &self.untrusted_config]
    }

    /// The header's default, then the value of the policy, the user and the project, as far as each has a say.
    pub fn setting(&self, hook: &Script, key: &str) -> Result<Option<Value>, Diagnostic> {
        let spec = hook.setting(key)?;
        let (adds, user_only) = spec.as_ref().map_or((false, false), |spec| (spec.adds, spec.user_only));
        let default = spec.map(|spec| spec.default);
        // A value of the wrong type is reported apart, and the hook goes on with the default.
        let fits = |value: &&Value| default.as_ref().is_none_or(|default| type_name(default) == type_name(value));
        let [managed, user, project, untrusted] =
            self.configs().map(|config| config.value(hook, key).filter(fits).cloned());
        let base = managed.or(default);
        // A shipped hook's empty text, such as the path of a blocklist, waits to be filled in.
        let is_open = !hook.is_enforced || hook.pack().is_some() && base.as_ref().is_some_and(|value| value == "");
        let (mut value, user) = if is_open { (user.or(base), None) } else { (base, user) };
        if let (Some(Value::Array(list)), true) = (&mut value, adds) {
            let more = [user, project, untrusted].into_iter().flatten().filter_map(|more| more.as_array().cloned());
            for item in more.flatten() {
                list.extend((!list.contains(&item)).then_some(item));
            }
            return Ok(value);
        }
        Ok(match (value, project.filter(|_| is_open && !user_only)) {
            (Some(Value::Object(table)), Some(Value::Object(more))) => {
                Some(Value::Object(table.into_iter().chain(more).collect()))
            }
            (value, project) => project.or(value),
        })
    }

    /// A rule's level. A config outranks the header in every profile. Any project may raise it; lowering
    /// takes trust and a hook that is not always on, and ends at the policy's floor.
    pub fn rule_level(&self, hook: &Script, rule: &RuleSpec, profile: Profile) -> Level {
        let [managed, user, project, untrusted] = self.configs().map(|config| config.level(hook, rule));
        let base = user.or(managed).unwrap_or(if profile == Profile::Strict { rule.strict } else { rule.level });
        let level = project.filter(|level| hook.header.tier != Tier::AlwaysOn || *level > base).unwrap_or(base);
        [untrusted, self.policy.floor(hook, rule)].into_iter().flatten().fold(level, |a, b| if b > a { b } else { a })
    }

    /// Whether a config, and not the header, gives the rule its level.
    pub fn sets_rule(&self, hook: &Script, rule: &RuleSpec, profile: Profile) -> bool {
        let level = Some(self.rule_level(hook, rule, profile));
        self.configs().iter().any(|config| config.level(hook, rule) == level)
    }

    /// Whether the policy stands behind a stop by `hook`, so that no exception may lift it.
    pub fn is_enforced(&self, hook: &Script, rule: Option<&str>) -> bool {
        let is_open = |rule: &RuleSpec| self.policy.floor(hook, rule).is_none_or(|floor| floor == Level::Off);
        hook.is_enforced && rule.and_then(|name| self.with_rule(hook, name, is_open)) != Some(true)
    }

    /// Each level that a config gives a rule, with its file, and what holds instead if it does not.
    pub fn configured_rules(&self, profile: Profile) -> Vec<String> {
        let mut lines = Vec::new();
        for (hook, config) in self.hooks.iter().flat_map(|hook| self.configs().map(|config| (hook, config))) {
            for name in
                config.value(hook, "rules").and_then(Value::as_object).into_iter().flat_map(|levels| levels.keys())
            {
                let levels = self.with_rule(hook, name, |rule| {
                    Some((config.level(hook, rule)?, self.rule_level(hook, rule, profile)))
                });
                lines.extend(levels.flatten().map(|(set, holds)| {
                    let instead = if set == holds { String::new() } else { format!(", but {} holds", holds.name()) };
                    format!("{}: {name} = {}, from {}{instead}", hook.short_name(), set.name(), config.path)
                }));
            }
        }
        lines
    }

    /// The modules whose rules a config may set for `hook`.
    pub(super) fn rule_modules(&self, hook: &Script) -> Vec<(String, Rc<Script>)> {
        // A hook of the user's may import any module, so any module's rule may be meant.
        let family = if hook.pack().is_some() { format!("rules/{}", hook.short_name()) } else { "rules".to_owned() };
        self.library.modules_below(&family, hook)
    }

    fn with_rule<T>(&self, hook: &Script, name: &str, read: impl FnOnce(&RuleSpec) -> T) -> Option<T> {
        let modules = self.rule_modules(hook);
        let mut rules =
            [hook].into_iter().chain(modules.iter().map(|(_, module)| &**module)).flat_map(Script::rules).flatten();
        rules.find(|rule| rule.name == name).map(|rule| read(&rule))
    }

    /// How long `hook` may run: its `timeout`, plus the `timeout_s` that it gives its programs.
    pub fn time_allowed(&self, hook: &Script) -> Duration {
        let is_declared = memchr::memmem::find(hook.source.as_bytes(), b"timeout_s").is_some();
        let for_programs = is_declared.then(|| self.setting(hook, "timeout_s").ok()??.as_f64()).flatten();
        hook.header.timeout() + Duration::from_secs_f64(for_programs.unwrap_or_default().clamp(0.0, 3600.0))
    }

    pub fn configures(&self, hook: &Script) -> bool {
        self.configs().iter().any(|config| config.sections_of(hook).next().is_some())
    }
}
