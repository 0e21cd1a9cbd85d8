//! What an agent reports of its own files.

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
