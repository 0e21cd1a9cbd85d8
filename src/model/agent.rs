//! What the rest of rhook needs of the agent that sent an event.

use super::Event;
use super::outcome::Outcome;
use crate::sys::failsafe::Reply;

pub trait Agent {
    /// The outcome in the one shape that this agent honours for the event.
    fn reply(&self, event: &Event, outcome: &Outcome) -> Reply;
}
