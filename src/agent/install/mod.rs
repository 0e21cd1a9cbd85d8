//! rhook's entries in the files of the agents other than Claude Code.
//!
//! Every event is registered, whichever hooks are on, so the entries change only when rhook moves.

mod entries;
mod plan;
mod record;
mod setup;

pub use entries::{Entries, HandlerFile, OwnHandler};
pub use plan::AgentPlan;
pub use record::{AgentRecord, drift};
pub use setup::{HANDLER_SECONDS, Launch, Layout, Obstacle, Setup, folder_in, read_json};
