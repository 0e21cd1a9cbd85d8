//! The handlers that rhook wants in a settings file, and how a file departs from them.

use super::launcher::{self, IfMissing};
use super::{Handler, Scope, Settings};
use crate::catalog::{Catalog, Script};
use crate::env::world::World;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, BTreeSet};

/// Registered whatever is enabled, so that a script that is dropped in works at once.
const ALWAYS: [&str; 5] = ["PreToolUse", "PostToolUse", "UserPromptSubmit", "Stop", "SessionStart"];
/// Where a failed hook lets a command run. A failed PermissionRequest hook leaves the question to
/// the user, and on a prompt event `onFailure` would lock the session.
const FAIL_CLOSED: [&str; 2] = ["PreToolUse", "PreSkillShellCommand"];
/// Keys that keep the client from calling a handler, or from waiting for its verdict.
const DISARMING_KEYS: [&str; 3] = ["async", "asyncRewake", "if"];
const MIN_TIMEOUT_SECONDS: u64 = 15;
/// For starting the process and choosing the hooks.
pub(super) const MARGIN_SECONDS: u64 = 10;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Need {
    pub timeout: u64,
    /// The matcher of FileChanged, which tells the client what to watch.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub watched: BTreeSet<String>,
}

/// What each event needs, by its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Needs(pub BTreeMap<String, Need>);

impl Needs {
    /// The needs of the hooks that `counts` picks among those switched on, under any profile.
    pub fn of(catalog: &Catalog, counts: impl Fn(&Script) -> bool) -> Self {
        let mut needs: BTreeMap<String, Need> = ALWAYS.map(|event| (event.to_owned(), Need::default())).into();
        for hook in catalog.hooks.iter().filter(|hook| counts(hook) && catalog.switched_off(hook, false).is_none()) {
            for event in hook.header.on.iter().map(|on| on.kind.name).collect::<BTreeSet<_>>() {
                let need = needs.entry(event.to_owned()).or_default();
                if !hook.header.is_async {
                    need.timeout += catalog.time_allowed(hook).as_secs_f64().ceil() as u64;
                }
                let named = hook.header.on.iter().filter(|on| event == "FileChanged" && on.kind.name == event);
                let files = named.flat_map(|on| on.pattern.split(['|', ',']).map(str::trim));
                // The matcher filters as well, so a hook for any file needs a part that matches all.
                need.watched.extend(files.map(|file| if file.is_empty() { ".*" } else { file }.to_owned()));
            }
        }
        for need in needs.values_mut() {
            need.timeout = (need.timeout + MARGIN_SECONDS).max(MIN_TIMEOUT_SECONDS);
        }
        Self(needs)
    }

    /// Enough for either.
    pub fn union(mut self, other: &Self) -> Self {
        for (event, more) in &other.0 {
            let need = self.0.entry(event.clone()).or_default();
            need.timeout = need.timeout.max(more.timeout);
            need.watched.extend(more.watched.iter().cloned());
        }
        self
    }

    /// What both ask for.
    pub fn intersection(&self, other: &Self) -> Self {
        let shared = self.0.iter().filter_map(|(event, need)| {
            let theirs = other.0.get(event)?;
            Some((
                event.clone(),
                Need { timeout: need.timeout.min(theirs.timeout), watched: &need.watched & &theirs.watched },
            ))
        });
        Self(shared.collect())
    }
}

/// One handler for each event of `needs`. With no needs, it stands for "not installed".
#[derive(Clone, Debug)]
pub struct Registration {
    pub scope: Scope,
    pub command: String,
    /// Set for a project's shell line. Without it, the client starts `command` itself.
    pub if_missing: Option<IfMissing>,
    pub needs: Needs,
}

/// A key of a handler that must be set to a value, or with `None` be removed.
pub(super) type Correction = (&'static str, Option<Value>);

impl Registration {
    /// What the handlers start on this machine.
    pub fn program(&self, world: &World) -> String {
        if self.if_missing.is_some() { launcher::program(world) } else { self.command.clone() }
    }

    /// A new entry for `hooks.<event>`.
    pub(super) fn group(&self, event: &str, need: &Need) -> Value {
        let handler: Map<_, _> =
            self.keys(event, need).filter_map(|(key, value)| Some((key.to_owned(), value?))).collect();
        if need.watched.is_empty() {
            return json!({"hooks": [handler]});
        }
        json!({"matcher": Vec::from_iter(need.watched.iter().cloned()).join("|"), "hooks": [handler]})
    }

    fn keys(&self, event: &str, need: &Need) -> impl Iterator<Item = Correction> {
        let line = self.if_missing.map(|if_missing| if_missing.line(event, FAIL_CLOSED.contains(&event)));
        let args = line.is_none().then(|| self.scope.args());
        let wanted = [
            ("type", Some("command".into())),
            ("command", Some(line.unwrap_or_else(|| self.command.clone()).into())),
            ("args", args),
            ("timeout", Some(need.timeout.into())),
            ("onFailure", FAIL_CLOSED.contains(&event).then(|| "block".into())),
        ];
        wanted.into_iter().chain(DISARMING_KEYS.map(|key| (key, None)))
    }

    /// A longer timeout and keys that do no harm are the user's to choose.
    pub(super) fn corrections(&self, handler: &Handler, need: &Need) -> Vec<Correction> {
        let is_wrong = |(key, wanted): &Correction| match (*key, handler.fields.get(key)) {
            ("timeout", Some(seconds)) => seconds.as_f64().is_none_or(|seconds| seconds < need.timeout as f64),
            ("command", _) if self.if_missing.is_some() => {
                !launcher::is_equivalent(handler.command(), wanted.as_ref().and_then(Value::as_str).unwrap_or_default())
            }
            (_, found) => found != wanted.as_ref(),
        };
        self.keys(handler.event, need).filter(is_wrong).collect()
    }

    /// How `settings` differs, a sentence each. Handlers for the `tolerated` events may be there or not.
    pub fn differences(&self, settings: &Settings, tolerated: &Needs) -> Vec<String> {
        let mut found = Vec::new();
        let mut seen = BTreeSet::new();
        for handler in settings.dispatchers(&self.command) {
            let event = handler.event;
            match self.needs.0.get(event) {
                _ if !seen.insert(event) => found.push(format!("{event}: rhook is registered twice")),
                None if tolerated.0.contains_key(event) => {}
                None => found.push(format!("{event}: rhook is registered, but no hook needs it")),
                Some(need) if !need.is_matched_by(&handler) => {
                    found.push(format!("{event}: the matcher {} hides events from rhook", handler.matcher));
                }
                Some(need) => found.extend(self.corrections(&handler, need).into_iter().map(|(key, wanted)| {
                    let is = handler.fields.get(key).map_or("missing".to_owned(), Value::to_string);
                    let should_be = wanted.map_or("absent".to_owned(), |value| value.to_string());
                    format!("{event}: `{key}` is {is}, and should be {should_be}")
                })),
            }
        }
        let missing = self.needs.0.keys().filter(|event| !seen.contains(event.as_str()));
        missing.map(|event| format!("{event}: rhook's handler is missing")).chain(found).collect()
    }
}

impl Need {
    /// Whether the handler's matcher lets through all that is needed.
    pub fn is_matched_by(&self, handler: &Handler) -> bool {
        match handler.matcher.as_str() {
            None => handler.matcher.is_null() && self.watched.is_empty(),
            Some(matcher) if self.watched.is_empty() => matches!(matcher, "" | "*"),
            Some(matcher) => self.watched.iter().all(|file| matcher.split('|').any(|part| part == file)),
        }
    }
}

impl Handler<'_> {
    /// Whether the client calls it and waits for its reply, as far as its own keys tell.
    pub fn is_armed(&self) -> bool {
        self.fields["type"] == "command"
            && DISARMING_KEYS.iter().all(|key| self.fields.get(key).is_none_or(|value| *value == false))
    }
}
