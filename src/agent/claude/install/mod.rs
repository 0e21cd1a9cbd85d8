//! rhook's entries in Claude Code's settings: what they should be, the edit that makes them so,
//! and how they have drifted.

mod change;
mod drift;
mod edit;
mod json;
mod plan;
mod record;
mod registration;
mod scope;
mod settings;
mod stand_down;
mod switches;
mod validity;
mod wiring;

pub use change::FileChange;
pub use drift::{Drift, drift};
pub use edit::{Blanks, edit};
pub use plan::Plan;
pub use record::{InstallRecord, lock};
pub use registration::{Need, Needs, Registration};
pub use scope::{Scope, find_program};
pub use settings::{Handler, Settings};
pub use stand_down::user_runs_rhook;
pub use switches::Switches;
pub use wiring::{Wiring, missing_binary};
