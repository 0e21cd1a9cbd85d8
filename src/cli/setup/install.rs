use super::{say, switch};
use crate::agent::claude::install::{self, FileChange, Plan, Scope, Switches};
use crate::base::text;
use crate::catalog::{Catalog, Extent, PACKS, Tier};
use crate::env::world::World;
use crate::tools::{Status, doctor};
use anyhow::{Context, Result, bail};

#[derive(clap::Args)]
pub struct ScopeArgs {
    /// Use the project's .claude/settings.json, which a team commits, not your own settings
    #[arg(long)]
    project: bool,
    /// Show the changes as a diff, and make none
    #[arg(long)]
    dry_run: bool,
}

#[derive(clap::Args)]
pub struct InstallArgs {
    #[command(flatten)]
    target: ScopeArgs,
    /// Switch these packs on beside the guards: quality, continuity, workflow, or all
    #[arg(long, value_delimiter = ',', value_name = "PACKS")]
    packs: Vec<String>,
}

pub(super) fn install(world: &World, InstallArgs { target, packs }: InstallArgs) -> Result<Status> {
    let scope = Scope::chosen(world, target.project)?;
    let packs = known_packs(&packs)?;
    let _lock = (!target.dry_run).then(|| install::lock(world)).transpose()?;
    let config = with_packs(world, scope, &packs).context("nothing was changed")?;
    let plan = Plan::install(world, scope, scope.command(world)?, Some(&config)).context("nothing was changed")?;
    if target.dry_run {
        show_diffs(&[&config, &plan.settings]);
        return Ok(Status::Success);
    }
    plan.apply(world)?;
    switch::save(world, scope, &config)?;
    if scope == Scope::Project && config.is_needed() {
        update(world, Scope::User)?;
    }

    let events = Vec::from_iter(plan.registration.needs.0.keys().cloned()).join(", ");
    let state = if plan.settings.is_needed() { "Installed" } else { "Already installed" };
    say(format!("{state} in {}\n  events: {events}", plan.settings.path));
    let catalog = scope.catalog(world);
    let is_on = |pack: &&str| {
        let mut hooks = catalog.hooks.iter().filter(|hook| hook.pack() == Some(pack));
        hooks.any(|hook| hook.header.tier != Tier::AlwaysOn && catalog.switched_off(hook, false).is_none())
    };
    let (on, off): (Vec<&str>, Vec<&str>) = PACKS.iter().copied().partition(is_on);
    let on = if on.is_empty() { "none".to_owned() } else { on.join(", ") };
    let off = if off.is_empty() { String::new() } else { format!(" (off: {})", off.join(", ")) };
    say(format!("  packs:  {on}{off}"));
    say(format!("  hooks:  drop scripts into {}", scope.hooks_dir(world)));
    if scope == Scope::Project {
        say("Everyone who works here needs `rhook` on PATH: without it Claude Code refuses every tool call.");
        let here = Catalog::load(world, Extent::NoHooks);
        if here.unapproved().is_some() {
            say("The project's hooks and config count once you have read them and run `rhook trust`.");
        }
    }
    Ok(doctor::check_install(world, &plan.registration))
}

pub(super) fn uninstall(world: &World, target: ScopeArgs) -> Result<()> {
    let scope = Scope::chosen(world, target.project)?;
    let _lock = (!target.dry_run).then(|| install::lock(world)).transpose()?;
    let plan = Plan::uninstall(world, scope).context("nothing was changed")?;
    if target.dry_run {
        show_diffs(&[&plan.settings]);
        return Ok(());
    }
    plan.apply(world)?;
    let state = if plan.settings.is_needed() { "Removed rhook from" } else { "rhook is not installed in" };
    say(format!("{state} {}", plan.settings.path));
    for other in Scope::all(world).filter(|other| *other != scope) {
        if let Ok(Some(_)) = Plan::installed_command(world, other) {
            say(format!(
                "It still runs from {}; `{}` ends that.",
                other.settings_path(world),
                other.usage("uninstall")
            ));
        }
    }
    Ok(())
}

/// Keeps an existing registration in step with what is enabled. The caller holds the lock.
fn update(world: &World, scope: Scope) -> Result<()> {
    let updated = Plan::update(world, scope).and_then(|plan| {
        // A teammate's install that is up to date stays theirs.
        let Some(plan) = plan.filter(|plan| plan.has_record() || plan.settings.is_needed()) else { return Ok(()) };
        plan.apply(world)?;
        if plan.settings.is_needed() {
            say(format!("Updated {}", plan.settings.path));
        }
        Ok(())
    });
    updated.with_context(|| format!("the settings were not updated; fix this, then run `{}`", scope.usage("install")))
}

/// The user's handlers serve the project too, so they follow a change in either scope.
pub(super) fn update_after(world: &World, changed: Scope) -> Result<()> {
    Scope::all(world)
        .filter(|scope| *scope == Scope::User || *scope == changed)
        .try_for_each(|scope| update(world, scope))
}

/// Whoever has switched a hook on, or sees it listed, expects it to run.
pub(super) fn warn_unless_installed(world: &World) {
    if !Scope::all(world).any(|scope| Plan::installed_command(world, scope).is_ok_and(|command| command.is_some())) {
        say("Claude Code does not call rhook here yet; run `rhook install`.");
    }
}

fn known_packs(names: &[String]) -> Result<Vec<&'static str>> {
    let mut packs = Vec::new();
    for name in names.iter().map(|name| name.trim().to_lowercase()) {
        match PACKS.iter().find(|pack| **pack == name) {
            Some(pack) => packs.push(*pack),
            None if name == "all" => packs.extend(PACKS),
            None => bail!(
                "there is no pack `{name}`; {}",
                text::suggest_choice(&name, PACKS.iter().copied().chain(["all"]))
            ),
        }
    }
    Ok(packs)
}

fn with_packs(world: &World, scope: Scope, packs: &[&str]) -> Result<FileChange> {
    if packs.is_empty() {
        return FileChange::of(scope.config_path(world));
    }
    let mut switches = Switches::read(scope.config_path(world))?;
    packs.iter().for_each(|pack| switch::set_pack(&mut switches, scope, pack, true));
    Ok(switches.finish())
}

fn show_diffs(changes: &[&FileChange]) {
    let diffs: String = changes.iter().filter(|change| change.is_needed()).map(|change| change.diff()).collect();
    say(if diffs.is_empty() { "Nothing would change." } else { diffs.trim_end() });
}
