//! What a test says that hooks should do.

use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::model::outcome::{Channel, Outcome};
use crate::runtime::{Judgement, RUNNER};

const WORDS: &[&str] = &["deny", "block", "ask", "allow", "defer", "none", "silent", "context", "rewrite", "notice"];

pub struct Expectation(&'static str);

impl Expectation {
    pub fn parse(word: &str) -> Result<Self, Diagnostic> {
        WORDS.iter().find(|known| known.eq_ignore_ascii_case(word.trim())).map(|word| Self(word)).ok_or_else(|| {
            Diagnostic::new(format!("`{word}` is not something to expect"))
                .hint(text::suggest_choice(word, WORDS.iter().copied()))
        })
    }

    /// A failure also says why a lone hook did not run, as its code is then the wrong place to look.
    pub fn check_judgement(&self, Judgement { outcome, steps, .. }: &Judgement) -> Result<(), Diagnostic> {
        let skip = if let [step] = steps.as_slice() { step.result.err() } else { None };
        self.check(outcome).map_err(|error| error.hint(skip.map(|skip| format!("the hook was skipped: {skip}"))))
    }

    pub fn check(&self, outcome: &Outcome) -> Result<(), Diagnostic> {
        // A crash asks too, and must not pass for a rule that does.
        if let Some(failure) = outcome.failures.iter().find(|failure| failure.hook != RUNNER) {
            return Err(Diagnostic::new(format!(
                "expected {}, but {} failed: {}",
                self.0, failure.hook, failure.error
            )));
        }
        let has = |channel| outcome.latest(channel).is_some();
        let is_met = match self.0 {
            "block" => outcome.verdict_name() == "deny",
            "silent" => outcome.decisions.is_empty() && outcome.outputs.is_empty(),
            "context" => outcome.decisions.is_empty() && (has(Channel::Context) || has(Channel::CompactInstructions)),
            "rewrite" => has(Channel::Input) || has(Channel::ToolOutput),
            "notice" => has(Channel::Notice),
            verdict => outcome.verdict_name() == verdict,
        };
        if is_met {
            return Ok(());
        }
        let got = match outcome.verdict_name() {
            "none" if has(Channel::Input) || has(Channel::ToolOutput) => "rewrite",
            "none" if has(Channel::Context) => "context",
            "none" if has(Channel::Notice) => "notice",
            verdict => verdict,
        };
        let said = [outcome.reason_text(), outcome.text(Channel::Context), outcome.text(Channel::Notice)].join("\n");
        Err(Diagnostic::new(format!("expected {}, got {got}\n{}", self.0, said.trim()).trim_end()))
    }
}
