//! Events, tool calls and outcomes, in no agent's wire format.

mod agent;
mod event;
mod kinds;
mod matcher;
pub mod outcome;
pub mod sample;
mod wording;

pub use agent::Agent;
pub use event::{Event, FIELDS, ToolUse};
pub use kinds::{KINDS, Kind, Refusal};
pub use matcher::Matcher;
