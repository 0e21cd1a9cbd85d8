//! Claude Code.

pub mod install;
mod read;
mod reply;
pub mod transcript;
pub mod workers;

pub use read::{Unreadable, read_event};
pub use reply::Claude;
