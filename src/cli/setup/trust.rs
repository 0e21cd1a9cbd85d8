use super::{install::update_after, say};
use crate::agent::claude::Claude;
use crate::agent::claude::install::{self, Scope};
use crate::base::paths;
use crate::catalog::{Catalog, Extent, trust};
use crate::env::effects::Effects;
use crate::env::world::World;
use crate::host::Site;
use anyhow::Result;

#[derive(clap::Args)]
pub struct Args {
    /// Take the trust back
    #[arg(long)]
    revoke: bool,
}

pub(super) fn main(world: &World, args: Args) -> Result<()> {
    let _lock = install::lock(world)?;
    if args.revoke {
        let state = if trust::revoke(world)? { "No longer trusted:" } else { "Was not trusted:" };
        say(format!("{state} {}", world.project_dir()));
        return update_after(world, Scope::User);
    }
    let before = trust::stored(world).map(|record| record.files);
    let record = trust::grant(world)?;
    say(format!("Trusted {}", record.project));
    let shown = |path: &str| paths::below(path, &record.project).unwrap_or(path).replace('\n', "\\n");
    for (path, hash) in &record.files {
        let change = before.as_ref().map_or("", |before| match before.get(path) {
            None => " (new)",
            Some(old) if old != hash => " (changed)",
            Some(_) => "",
        });
        say(format!("  {}  {}{change}", &hash[..12], shown(path)));
    }
    let files = if record.files.is_empty() { "It has no hooks or rhook.toml." } else { "These files now count." };
    say(format!("{files} Enabled hooks may run its formatters, checkers and scanners."));
    say("Trust lapses when its hooks or rhook.toml change; `rhook trust --revoke` ends it.");
    update_after(world, Scope::Project)
}

/// The operator's own change through rhook does not end their trust, and does not start it.
pub(super) fn kept_through(world: &World, change: impl FnOnce() -> Result<()>) -> Result<()> {
    let was_trusted =
        Site::new(&Claude, world.clone(), Catalog::load(world, Extent::NoHooks), Effects::recorded()).is_trusted();
    change()?;
    if was_trusted {
        trust::grant(world)?;
    }
    Ok(())
}
