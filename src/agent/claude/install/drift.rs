//! How installed settings have moved away from what `install` wrote.

use super::wiring::{Wiring, missing_binary};
use super::{InstallRecord, Needs, Registration, Scope, Settings};
use crate::base::diagnostic::Diagnostic;
use crate::catalog::Catalog;
use crate::env::world::World;

pub struct Drift {
    pub scope: Scope,
    pub file: String,
    /// What `install` would put right.
    pub differences: Vec<String>,
    /// What only a person can put right: invalid JSON, a script that is gone.
    pub damage: Vec<String>,
    /// Other tools' handlers.
    pub foreign: Vec<String>,
}

/// Looks only at the scopes that this user installed in.
pub fn drift(world: &World, catalog: &Catalog) -> Vec<Drift> {
    let (mut found, mut is_served) = (Vec::new(), false);
    for (scope, record) in Scope::all(world).filter_map(|scope| Some((scope, InstallRecord::read(world, scope)?))) {
        let settings = Settings::read(&scope.settings_path(world));
        let is_absent = settings.as_ref().is_ok_and(|settings| settings.dispatchers(&record.command).next().is_none());
        // As on a branch from before the project's install. The user's handlers miss nothing there.
        if is_absent && is_served {
            continue;
        }
        is_served = !is_absent;
        found.push(Drift::of(world, catalog, scope, &record, settings));
    }
    found.retain(|drift| [&drift.differences, &drift.damage, &drift.foreign].iter().any(|list| !list.is_empty()));
    found
}

impl Drift {
    fn of(
        world: &World,
        catalog: &Catalog,
        scope: Scope,
        record: &InstallRecord,
        read: Result<Settings, Diagnostic>,
    ) -> Self {
        let file = scope.settings_path(world);
        let mut drift = Self { scope, file, differences: Vec::new(), damage: Vec::new(), foreign: Vec::new() };
        match read {
            Ok(settings) => {
                drift.differences = differences(world, catalog, scope, record, &settings);
                for handler in settings.handlers().filter(|handler| !handler.is_dispatcher(&record.command)) {
                    match Wiring::of(world, catalog, &handler) {
                        Some(wiring) => drift
                            .damage
                            .extend(wiring.missing(world).iter().map(|what| format!("{}: {what}", handler.event))),
                        None => drift.foreign.push(format!("{}: {}", handler.event, handler.summary())),
                    }
                }
            }
            Err(error) => {
                let line = error.place.map(|place| format!("line {}: ", place.line));
                drift.damage.push(format!("{}{}", line.unwrap_or_default(), error.message));
            }
        }
        drift
    }
}

/// Scripts come and go without an install, so what only they need is never held against the settings.
fn differences(
    world: &World,
    loaded: &Catalog,
    scope: Scope,
    record: &InstallRecord,
    settings: &Settings,
) -> Vec<String> {
    // Every session starts with this, so the hooks are read again only if the event's may be others.
    let is_same = scope == Scope::User && loaded.project.is_empty() && !loaded.hooks.is_empty();
    let own = (!is_same).then(|| scope.catalog(world));
    let catalog = own.as_ref().unwrap_or(loaded);
    let now = record.projects.values().fold(Needs::of(catalog, |_| true), Needs::union);
    let due = Needs::of(catalog, |hook| hook.pack().is_some()).union(&record.needs);
    let if_missing = settings.if_missing();
    let registration =
        Registration { scope, command: record.command.clone(), if_missing, needs: now.intersection(&due) };
    let mut found = registration.differences(settings, &now.union(&due));
    found.extend(missing_binary(world, &registration.program(world)));
    found
}
