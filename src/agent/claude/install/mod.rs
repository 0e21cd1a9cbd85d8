//! rhook's entries in Claude Code's settings: what they should be, the edit that makes them so,
//! and how they have drifted.

mod adoptee;
mod adoption;
mod change;
mod drift;
mod edit;
mod editor;
mod json;
mod launcher;
mod managed;
mod plan;
mod plugins;
mod record;
mod registration;
mod scope;
mod settings;
mod stand_down;
mod switches;
mod validity;
mod wiring;

pub use adoptee::Adoptee;
pub use adoption::{Adopted, Adoption};
pub use change::FileChange;
pub use drift::{Drift, drift};
pub use edit::edit;
pub use editor::{Blanks, Editor, HandlerPosition};
pub use launcher::IfMissing;
pub use managed::ManagedSettings;
pub use plan::Plan;
pub use plugins::Plugin;
pub use record::{InstallRecord, lock};
pub use registration::{Need, Needs, Registration};
pub use scope::{Scope, find_program};
pub use settings::{Handler, Settings, is_rhook, single_word};
pub use stand_down::is_served_by_any;
pub use switches::Switches;
pub use wiring::{Wiring, missing_binary, missing_files, missing_for_hook};
