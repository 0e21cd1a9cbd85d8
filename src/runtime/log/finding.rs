//! What a hook said and what a call acts on, as the log and the reports name them.

use crate::base::diagnostic::Diagnostic;
use crate::model::outcome::{Decision, Failure};
use crate::runtime::Judgement;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::cmp::Reverse;

/// The parts of a tool's input that say what it acts on. File contents and prompts are not among them.
pub(super) const LOGGED_INPUTS: &[&str] =
    &["command", "file_path", "notebook_path", "path", "pattern", "url", "skill", "subagent_type"];

/// A hook's decision, or its failure.
#[derive(Serialize, Deserialize)]
pub struct Remark {
    pub hook: String,
    /// A verdict, or `failed`.
    pub verdict: String,
    pub rule: Option<String>,
    pub reason: String,
    pub file: Option<String>,
    pub line: Option<usize>,
    /// What `rhook allow` takes to lift it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
}

/// What a tool acts on: its command, path or the like.
pub fn subject<'a>(field: impl Fn(&str) -> Option<&'a Value>) -> &'a str {
    LOGGED_INPUTS.iter().find_map(|key| field(key)?.as_str()).unwrap_or_default()
}

impl Remark {
    pub const FAILED: &str = "failed";

    /// The decisions from the strongest down, then the failures. Nothing is redacted yet.
    pub fn all(judgement: &Judgement) -> Vec<Self> {
        let mut decisions: Vec<_> = judgement.outcome.decisions.iter().collect();
        decisions.sort_by_key(|decision| Reverse(decision.verdict));
        let failures = judgement.outcome.failures.iter().map(Self::failed);
        decisions.into_iter().map(Self::decided).chain(failures).collect()
    }

    fn decided(decision: &Decision) -> Self {
        let Decision { verdict, hook, rule, reason, place, stop } = decision.clone();
        let (file, line) = place.unzip();
        Self { hook, verdict: verdict.name().to_owned(), rule, reason, file, line, pattern: stop.pattern }
    }

    fn failed(Failure { hook, error: Diagnostic { message, place, .. } }: &Failure) -> Self {
        let (file, line) = place.as_ref().map(|place| (place.file.clone(), place.line)).unzip();
        Self {
            hook: hook.clone(),
            verdict: Self::FAILED.to_owned(),
            rule: None,
            reason: message.clone(),
            file,
            line,
            pattern: None,
        }
    }

    pub fn is_stop(&self) -> bool {
        self.verdict == "ask" || self.verdict == "deny"
    }

    /// `file:line`
    pub fn place(&self) -> Option<String> {
        Some(format!("{}:{}", self.file.as_ref()?, self.line?))
    }
}
