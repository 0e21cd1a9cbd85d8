//! What surrounds a hook: folders, stored state, git, and the gate for its side effects.

pub mod effects;
pub mod exceptions;
pub mod git;
pub mod pulse;
pub mod state;
pub mod world;
