//! What natives can reach while a script runs: its site, its event, and its own record.

mod call;
mod choice;
mod disk;
mod exceptions;
mod inside;
mod previews;
mod reports;
mod run;
mod secrets;
mod sources;
mod target;
mod targets;
mod watching;

pub use call::{Call, Site, SiteAgent};
pub use exceptions::Offence;
pub use reports::{DriftReport, WorkerDefinition};
pub use run::{Checkpoint, Equivalents, Run, current, has_overrun};
pub use sources::SecretSource;
pub use target::Target;
