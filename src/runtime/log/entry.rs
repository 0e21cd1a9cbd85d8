//! One line of the log, and what is kept out of it.

use super::finding::{LOGGED_INPUTS, Remark};
use crate::base::text;
use crate::catalog::Script;
use crate::env::exceptions::Exception;
use crate::host::Call;
use crate::model::{Event, Kind, sample};
use crate::runtime::Judgement;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

/// Raised when a field changes its meaning. New fields need no new version.
const FORMAT: u32 = 1;
const MAX_INPUT_CHARS: usize = 4000;
const MAX_TEXT_CHARS: usize = 1000;
const MAX_FINDINGS: usize = 10;
/// Redaction reads this far past what is kept, to recognise a secret that the cut would split.
const LOOK_AHEAD_CHARS: usize = 16 << 10;
const WITHHELD: &str = "(not logged, as it may quote a prompt)";

#[derive(Serialize, Deserialize)]
pub struct Entry {
    #[serde(rename = "v")]
    format: u32,
    /// Seconds since 1970.
    pub time: i64,
    pub event: String,
    pub session: String,
    pub cwd: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub tool: String,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub input: Map<String, Value>,
    pub verdict: String,
    /// The strongest first.
    pub findings: Vec<Remark>,
    /// For a stopped tool call, the project as exceptions know it, and a pattern for just that call.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub project: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub call: String,
    /// The process that judged it, if it is one piece of a call.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub piece_of: Option<u32>,
}

impl Entry {
    pub(super) fn new(judgement: &Judgement) -> Self {
        let (call, event) = (&judgement.call, &judgement.call.event);
        let mut findings = Remark::all(judgement);
        findings.truncate(MAX_FINDINGS);
        for finding in &mut findings {
            let hook = judgement.steps.iter().map(|step| &step.hook).find(|hook| hook.label() == finding.hook);
            finding.reason = match hook {
                Some(hook) if may_quote_a_prompt(call, hook, &finding.reason) => WITHHELD.to_owned(),
                _ => redacted(call, &finding.reason, MAX_TEXT_CHARS),
            };
        }
        let input = LOGGED_INPUTS.iter().filter_map(|key| {
            Some(((*key).to_owned(), redacted(call, event.tool_input()[*key].as_str()?, MAX_INPUT_CHARS).into()))
        });
        let clipped = |field: &str| text::clip(field, MAX_TEXT_CHARS).into_owned();
        let is_stop = event.kind.gates_tool() && findings.iter().any(Remark::is_stop);
        Self {
            format: FORMAT,
            time: call.site.world.now(),
            event: clipped(event.name()),
            session: clipped(event.session_id()),
            cwd: clipped(call.cwd()),
            tool: clipped(event.tool_name()),
            input: input.collect(),
            verdict: judgement.outcome.verdict_name().to_owned(),
            findings,
            project: if is_stop { Exception::project_of(&call.site.world) } else { String::new() },
            call: if is_stop { call.digest() } else { String::new() },
            piece_of: event.is_piece.then(std::process::id),
        }
    }

    /// Whether a tool call was stopped.
    pub fn is_stop(&self) -> bool {
        Kind::named(&self.event).is_some_and(Kind::gates_tool) && self.findings.iter().any(Remark::is_stop)
    }

    pub(super) fn parse(line: &[u8]) -> Option<Self> {
        serde_json::from_slice(line).ok().filter(|entry: &Self| entry.format == FORMAT)
    }

    /// The event again, as far as it was logged, with a sample's values for the rest.
    pub fn to_event(&self) -> anyhow::Result<Event> {
        let mut fields = json!({ "hook_event_name": self.event, "session_id": self.session });
        if !self.tool.is_empty() {
            fields = sample::overlaid(fields, json!({ "tool_name": self.tool, "tool_input": self.input }));
        }
        sample::checked(fields, &self.cwd)
    }
}

/// No search finds a prompt that a script has cut up or reworded. So a hook that can see prompts,
/// now or through its state, has a reason logged only if that stands in its source word for word.
fn may_quote_a_prompt(Call { site, event, .. }: &Call, hook: &Script, reason: &str) -> bool {
    let has_prompt = !event.field("prompt").is_null() || !event.tool_input()["prompt"].is_null();
    let hears_prompts = hook.header.on.iter().any(|on| on.kind.name.starts_with("UserPrompt"));
    let reads_transcript = || {
        let reads = |script: &Script| script.body().0.contains("transcript_");
        reads(hook) || (hook.source.contains("import ") && site.catalog.library.has_loaded(reads))
    };
    (has_prompt || hears_prompts || reads_transcript()) && !hook.source.contains(&format!("\"{reason}\""))
}

/// The start of `text`, without secrets.
pub fn redacted(call: &Call, text: &str, max_chars: usize) -> String {
    text::clip(&call.redact(&text::clip(text, max_chars + LOOK_AHEAD_CHARS)), max_chars).into_owned()
}
