//! When rhook last answered an event, kept as the time of an empty file.

use super::world::World;
use crate::sys::files;
use std::time::SystemTime;

fn path(world: &World) -> String {
    format!("{}/last-event", world.state_dir)
}

/// An event that leaves nothing else behind makes no state folder for this, unless it opens a session.
pub fn mark(world: &World, opens_session: bool) {
    if opens_session {
        let _ = files::create_private_dir(&world.state_dir);
    }
    // A state folder that cannot be written changes no verdict, and `doctor` reports it.
    let _ = files::private().open(path(world)).and_then(|file| file.set_modified(SystemTime::now()));
}

pub fn last(world: &World) -> Option<SystemTime> {
    std::fs::metadata(path(world)).and_then(|file| file.modified()).ok()
}
