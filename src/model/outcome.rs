//! What hooks have to say about an event, in no agent's wire format.

use crate::base::diagnostic::Diagnostic;
use serde_json::Value;

/// Reasons kept from one hook for one verdict. A loop over a long command could give thousands.
const MAX_REASONS: usize = 20;
/// How far back a repeated output is looked for, which keeps a flood of them linear.
const REPEAT_WINDOW: usize = 100;

/// From the weakest to the strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Allow,
    Ask,
    Defer,
    Deny,
}

impl Verdict {
    pub fn name(self) -> &'static str {
        match self {
            Self::Allow => "allow",
            Self::Ask => "ask",
            Self::Defer => "defer",
            Self::Deny => "deny",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    pub verdict: Verdict,
    pub hook: String,
    pub rule: Option<String>,
    pub reason: String,
    /// The file and line that decided.
    pub place: Option<(String, usize)>,
    pub stop: StopDetails,
}

impl Decision {
    pub fn new(verdict: Verdict, hook: &str, reason: String) -> Self {
        Self { verdict, hook: hook.to_owned(), rule: None, reason, place: None, stop: StopDetails::default() }
    }

    /// What an exception knows it by.
    pub fn stop_name(&self) -> &str {
        self.rule.as_ref().unwrap_or(&self.hook)
    }
}

/// What is known of a decision that stops a tool call.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct StopDetails {
    /// The command or file that it is about, which only tells it from others and is never shown.
    pub part: Option<String>,
    /// What `rhook allow` takes to lift it, if anything does.
    pub pattern: Option<String>,
    /// Why it is a denial, if it was meant as a question.
    pub unasked: Option<String>,
}

/// Something a hook can hand back besides a verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Channel {
    Context,
    Notice,
    Input,
    ToolOutput,
    ClassifierContext,
    Permissions,
    Retry,
    StopTurn,
    SessionTitle,
    HidePrompt,
    InitialMessage,
    WatchPaths,
    ReloadSkills,
    CompactInstructions,
    Display,
    WorktreePath,
    Elicitation,
    SuppressOutput,
    TerminalSequence,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    pub channel: Channel,
    pub hook: String,
    pub value: Value,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Failure {
    pub hook: String,
    pub error: Diagnostic,
}

#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub decisions: Vec<Decision>,
    pub outputs: Vec<Output>,
    pub failures: Vec<Failure>,
    /// While the tool's output is still to be masked, what takes its place if anything fails.
    pub stand_in: Option<Value>,
}

impl Outcome {
    pub fn verdict(&self) -> Option<Verdict> {
        self.decisions.iter().map(|decision| decision.verdict).max()
    }

    /// The verdict's name, or `none`.
    pub fn verdict_name(&self) -> &'static str {
        self.verdict().map_or("none", Verdict::name)
    }

    pub fn decide(&mut self, decision: Decision) {
        let peers = self.decisions.iter().filter(|old| old.hook == decision.hook && old.verdict == decision.verdict);
        if peers.clone().count() < MAX_REASONS && peers.clone().all(|old| old.reason != decision.reason) {
            self.decisions.push(decision);
        }
    }

    pub fn emit(&mut self, channel: Channel, hook: &str, value: Value) {
        let output = Output { channel, hook: hook.to_owned(), value };
        if !self.outputs.iter().rev().take(REPEAT_WINDOW).any(|earlier| *earlier == output) {
            self.outputs.push(output);
        }
    }

    pub fn on(&self, channel: Channel) -> impl DoubleEndedIterator<Item = &Output> {
        self.outputs.iter().filter(move |output| output.channel == channel)
    }

    /// The value that was sent last on `channel`.
    pub fn latest(&self, channel: Channel) -> Option<&Value> {
        self.on(channel).next_back().map(|output| &output.value)
    }

    /// Removes all that was sent on `channel`, and returns the last of it.
    pub fn take(&mut self, channel: Channel) -> Option<Value> {
        self.outputs.extract_if(.., |output| output.channel == channel).last().map(|output| output.value)
    }

    /// Records that `hook` could not do its job. Without a verdict, the user is told instead.
    pub fn fail(&mut self, hook: &str, error: Diagnostic, verdict: Option<Verdict>) {
        let consequence = match verdict {
            _ if self.stand_in.is_some() => "could not check this output for secrets, so it is withheld",
            Some(Verdict::Ask) => "could not check this call, so you are being asked",
            Some(_) => "could not check this call, so it is refused",
            None => "did not finish; nothing was blocked for that",
        };
        let reason = error.render("error", Some(&format!("{hook} {consequence}")));
        let place = error.place.as_ref().map(|place| (place.file.clone(), place.line));
        match verdict {
            Some(verdict) => self.decide(Decision { place, ..Decision::new(verdict, hook, reason) }),
            None => self.emit(Channel::Notice, hook, reason.into()),
        }
        if let Some(stand_in) = self.stand_in.clone() {
            self.emit(Channel::ToolOutput, hook, stand_in);
            let advice =
                "The call did run, so do not repeat one that changes anything. Ask for less output, or tell the user.";
            self.emit(Channel::Context, hook, format!("rhook {consequence}: {}. {advice}", error.message).into());
        }
        let failure = Failure { hook: hook.to_owned(), error };
        if !self.failures.contains(&failure) {
            self.failures.push(failure);
        }
    }

    /// Drops all that grants or alters something, as a hook that failed cannot vouch for it.
    pub fn keep_only_cautions(&mut self) {
        self.decisions.retain(|decision| decision.verdict != Verdict::Allow);
        self.outputs.retain(|output| matches!(output.channel, Channel::Context | Channel::Notice | Channel::StopTurn));
    }

    /// Turns an `ask` into a denial, as the user would never see the question. `why` is a sentence that says so.
    pub fn deny_for_want_of_asking(&mut self, why: &str) {
        for decision in self.decisions.iter_mut().filter(|decision| decision.verdict == Verdict::Ask) {
            (decision.verdict, decision.stop.unasked) = (Verdict::Deny, Some(why.to_owned()));
        }
    }

    /// What stands if rhook cannot go on. `unasked` is why an `ask` might not reach the user.
    pub fn cut_short(mut self, hook: &str, cause: &str, verdict: Option<Verdict>, unasked: Option<&str>) -> Self {
        // What an earlier hook took out of a tool's output must stay out.
        let replaced = self.on(Channel::ToolOutput).rfind(|output| output.hook != hook).cloned();
        self.keep_only_cautions();
        self.outputs.extend(replaced);
        self.fail(hook, Diagnostic::new(cause), verdict.map(|verdict| unasked.map_or(verdict, |_| Verdict::Deny)));
        if let Some(why) = unasked.filter(|_| self.verdict() == Some(Verdict::Ask)) {
            self.deny_for_want_of_asking(why);
        }
        self
    }

    pub fn merge(&mut self, other: Self) {
        other.decisions.into_iter().for_each(|decision| self.decide(decision));
        for output in other.outputs {
            self.emit(output.channel, &output.hook, output.value);
        }
        for failure in other.failures {
            if !self.failures.contains(&failure) {
                self.failures.push(failure);
            }
        }
    }
}
