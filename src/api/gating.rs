use super::Fallible;
use super::reference::type_name;
use super::values::{from_json, options};
use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::catalog::Tier;
use crate::host;
use rhai::plugin::*;
use rhai::{Map, Position};
use serde_json::Value;

#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Flags {
    always_on: bool,
    strict_only: bool,
}

/// Throws an error that has its own place, such as a line of the header.
pub(super) fn thrown(error: Diagnostic) -> Box<EvalAltResult> {
    EvalAltResult::ErrorRuntime(Dynamic::from(error), Position::NONE).into()
}

fn configured(key: &str) -> Fallible<Option<Value>> {
    let run = host::current();
    run.site().catalog.setting(&run.hook, key).map_err(thrown)
}

#[export_module(manifest)]
pub mod natives {
    /// Whether a hook with this id would run in this session, to gate one part of a script.
    /// The flags `always_on` and `strict_only` are false unless given.
    ///
    /// ```rhai
    /// assert(should_run("pre:bash:lint"));
    /// assert(!should_run("pre:bash:slow-lint", #{ strict_only: true }));
    /// ```
    pub fn should_run(id: &str) -> bool {
        host::current().site().gates.skip(id, Tier::Standard).is_none()
    }

    #[rhai_fn(name = "should_run", return_raw)]
    pub fn should_run_with(id: &str, flags: Map) -> Fallible<bool> {
        let tier = match options(flags, &["always_on", "strict_only"])? {
            Flags { always_on: true, .. } => Tier::AlwaysOn,
            Flags { strict_only: true, .. } => Tier::StrictOnly,
            _ => Tier::Standard,
        };
        Ok(host::current().site().gates.skip(id, tier).is_none())
    }

    /// The session's profile: `minimal`, `standard` or `strict`.
    ///
    /// ```rhai
    /// assert_eq(profile(), "standard");
    /// ```
    pub fn profile() -> ImmutableString {
        host::current().site().gates.profile.name().into()
    }

    /// Whether `OCTO_DISABLED_HOOKS` lists this id, whatever its tier.
    ///
    /// ```rhai
    /// assert(!is_disabled("pre:bash:lint"));
    /// ```
    pub fn is_disabled(id: &str) -> bool {
        host::current().site().gates.is_disabled(id)
    }

    /// Whether there is a hook with this id, and neither the config nor the profile nor a variable switches it off.
    ///
    /// ```rhai
    /// assert(!is_on("pre:bash:no-such-hook"));
    /// ```
    #[rhai_fn(volatile)]
    pub fn is_on(id: &str) -> bool {
        host::current().site().runs_a_hook(|hook| hook.header.id.as_deref() == Some(id))
    }

    /// A value from this hook's section of `rhook.toml`. The default comes from the header's
    /// `setting:` line, or from the second argument.
    ///
    /// ```rhai
    /// //! setting: limit = 3 # How many to list.
    /// assert_eq(setting("limit"), 3);
    /// assert_eq(setting("contexts", ["prod"]), ["prod"]);
    /// ```
    #[rhai_fn(return_raw)]
    pub fn setting(key: &str) -> Fallible<Dynamic> {
        configured(key)?.as_ref().map(from_json).ok_or_else(|| {
            let hook = &host::current().hook;
            let hint = text::did_you_mean(key, hook.settings().flatten().map(|spec| spec.name));
            let hint = hint.unwrap_or_else(|| "give it a default, or a `setting:` line in the header".to_owned());
            thrown(Diagnostic::new(format!("the setting `{key}` has no value")).hint(hint))
        })
    }

    #[rhai_fn(name = "setting", return_raw)]
    pub fn setting_or(key: &str, fallback: Dynamic) -> Fallible<Dynamic> {
        let Some(value) = configured(key)?.as_ref().map(from_json) else { return Ok(fallback) };
        let is_number = |value: &Dynamic| value.is_int() || value.is_float();
        // `"prod" in "production"` would work, and mean something else than with a list.
        if fallback.is_unit() || value.type_id() == fallback.type_id() || (is_number(&value) && is_number(&fallback)) {
            return Ok(value);
        }
        let [wanted, got] = [fallback, value].map(|value| type_name(value.type_name()));
        Err(format!("the setting `{key}` in rhook.toml must be {wanted}, not {got}").into())
    }

    /// Whether the operator has run `rhook trust` in this repository.
    /// Check it before running a tool that obeys the repository's files.
    ///
    /// ```rhai
    /// assert(!is_trusted());
    /// ```
    pub fn is_trusted() -> bool {
        host::current().site().is_trusted()
    }
}
