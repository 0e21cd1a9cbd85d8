//! What natives and the runner ask of an agent that takes a site or a call to answer.

use super::{Call, Site};
use crate::env::world::World;
use crate::model::Agent;

pub trait SiteAgent: Agent {
    /// Why an `ask` on this call would not reach the user. The runner then denies the call.
    fn drops_ask(&self, call: &Call) -> Option<&'static str> {
        self.may_drop_ask(&call.event)
    }

    /// The files that rhook was installed in and that have anything to report.
    fn drift(&self, site: &Site) -> Vec<DriftReport>;

    /// The skills and subagents that it can hand work to.
    fn workers(&self, _world: &World) -> Vec<WorkerDefinition> {
        Vec::new()
    }
}

/// How one file has moved away from what `install` wrote. The lists hold sentences.
#[derive(Default)]
pub struct DriftReport {
    pub agent: String,
    pub file: String,
    /// The command that puts `differences` right.
    pub repair: String,
    pub differences: Vec<String>,
    /// What only a person can put right.
    pub damage: Vec<String>,
    /// Other tools' handlers.
    pub foreign: Vec<String>,
}

impl DriftReport {
    pub fn is_empty(&self) -> bool {
        self.differences.is_empty() && self.damage.is_empty() && self.foreign.is_empty()
    }
}

pub struct WorkerDefinition {
    /// `agent` or `skill`.
    pub kind: &'static str,
    pub name: String,
    pub description: String,
    pub model: String,
}
