//! What a hook program means by its exit code and output. Programs speak Claude Code's protocol to every agent.
//!
//! A refusal counts however it is spelt, where the client would drop it and run the call. What grants or alters
//! something counts only in the form that the client honours.

use crate::base::json;
use crate::model::Event;
use crate::model::outcome::{Channel, Decision, Outcome, Verdict};
use crate::sys::process::Finished;
use serde_json::{Value, json};
use std::mem::discriminant;

const REFUSING_CODE: i32 = 2;
/// Each may be read to the end of the output.
const MAX_BROKEN_OBJECTS: usize = 1000;
/// It is answered in a form of its own, and an exit code does not refuse it.
const PERMISSION_REQUEST: &str = "PermissionRequest";
const REPLY_KEYS: [&str; 5] = ["hookSpecificOutput", "decision", "permissionDecision", "continue", "systemMessage"];

type TypeTest = fn(&Value) -> bool;

/// The fields that pass as they are, each with a test of its type.
#[rustfmt::skip]
const FIELDS: &[(&str, Channel, TypeTest)] = &[
    ("/systemMessage", Channel::Notice, has_text),
    ("/suppressOutput", Channel::SuppressOutput, is_true),
    ("/terminalSequence", Channel::TerminalSequence, has_text),
    ("/hookSpecificOutput/additionalContext", Channel::Context, has_text),
    ("/hookSpecificOutput/classifierContext", Channel::ClassifierContext, has_text),
    ("/hookSpecificOutput/updatedInput", Channel::Input, Value::is_object),
    ("/hookSpecificOutput/decision/updatedInput", Channel::Input, Value::is_object),
    ("/hookSpecificOutput/decision/updatedPermissions", Channel::Permissions, Value::is_array),
    ("/hookSpecificOutput/retry", Channel::Retry, is_true),
    ("/hookSpecificOutput/sessionTitle", Channel::SessionTitle, has_text),
    ("/hookSpecificOutput/suppressOriginalPrompt", Channel::HidePrompt, is_true),
    ("/hookSpecificOutput/initialUserMessage", Channel::InitialMessage, has_text),
    ("/hookSpecificOutput/watchPaths", Channel::WatchPaths, Value::is_array),
    ("/hookSpecificOutput/reloadSkills", Channel::ReloadSkills, is_true),
    ("/hookSpecificOutput/displayContent", Channel::Display, Value::is_string),
    ("/hookSpecificOutput/worktreePath", Channel::WorktreePath, has_text),
];

fn has_text(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.trim().is_empty())
}

fn is_true(value: &Value) -> bool {
    *value == true
}

/// What `hook` said, and the cause if it also failed.
pub fn understand(hook: &str, event: &Event, finished: &Finished) -> (Outcome, Option<String>) {
    let [stdout, stderr] = [&finished.stdout, &finished.stderr].map(|bytes| String::from_utf8_lossy(bytes));
    let (stdout, stderr) = (stdout.trim_start_matches('\u{feff}').trim(), stderr.trim());
    let mut reader = ReplyReader { hook, event, outcome: Outcome::default() };
    let mut fault = reader.output(stdout, finished.code == 0).err();
    let is_refused = reader.outcome.verdict() == Some(Verdict::Deny);
    match finished.code {
        REFUSING_CODE => {
            reader.outcome.keep_only_cautions();
            if !event.kind.accepts(Verdict::Deny) || event.name() == PERMISSION_REQUEST {
                reader.emit(Channel::Notice, stderr.into());
            } else if !is_refused {
                reader.decide(Verdict::Deny, if stderr.is_empty() { stdout } else { stderr });
            }
            fault = None;
        }
        0 if finished.is_truncated => {
            fault = Some("the program's output is over the limit of 16 MiB".to_owned());
        }
        0 => {}
        _ if is_refused => {}
        code => {
            // A traceback ends in its cause.
            let words = if stderr.is_empty() { stdout } else { stderr };
            let last_words = &words[words.ceil_char_boundary(words.len().saturating_sub(600))..];
            fault = Some(format!("the program exited with {code}\n{last_words}").trim_end().to_owned());
        }
    }
    (reader.outcome, fault)
}

struct ReplyReader<'a> {
    hook: &'a str,
    event: &'a Event,
    outcome: Outcome,
}

impl ReplyReader<'_> {
    fn output(&mut self, stdout: &str, has_succeeded: bool) -> Result<(), String> {
        if let Some(reply) = stdout.starts_with('{').then(|| json::parse(stdout.as_bytes()).ok()).flatten() {
            return self.reply(&reply);
        }
        let plain_channel = match self.event.name() {
            "SessionStart" | "UserPromptSubmit" | "UserPromptExpansion" => Some(Channel::Context),
            "PreCompact" => Some(Channel::CompactInstructions),
            "WorktreeCreate" => Some(Channel::WorktreePath),
            _ => None,
        };
        let mut replies = replies_among(stdout)?;
        if let Some(channel) = plain_channel {
            // Text for the model may well quote a reply.
            replies.retain(|(json, _)| stdout.strip_suffix(json).is_some_and(|before| before.ends_with('\n')));
            let text = replies.last().and_then(|(json, _)| stdout.strip_suffix(json)).unwrap_or(stdout);
            if has_succeeded {
                self.emit(channel, text.trim_end().into());
            }
        }
        if replies.is_empty() {
            let was_meant_to_decide =
                ["hookSpecificOutput", "permissionDecision", "\"decision\""].iter().any(|key| stdout.contains(key));
            let is_broken = plain_channel.is_none() && stdout.starts_with('{') && was_meant_to_decide;
            return if is_broken { Err("the program's reply is not valid JSON".to_owned()) } else { Ok(()) };
        }
        replies.iter().try_for_each(|(_, reply)| self.reply(reply))?;
        // Stray output may be an echo of the event, which the agent wrote.
        let said = |outcome: &Outcome| outcome.decisions.len() + outcome.outputs.len();
        let before = said(&self.outcome);
        self.outcome.keep_only_cautions();
        if said(&self.outcome) < before {
            let notice =
                "Its reply stands among other output, so it approves and changes nothing. Print that to stderr.";
            self.emit(Channel::Notice, notice.into());
        }
        Ok(())
    }

    fn reply(&mut self, reply: &Value) -> Result<(), String> {
        let specific = &reply["hookSpecificOutput"];
        let is_addressed = specific["hookEventName"] == self.event.name();
        for (pointer, channel, fits) in FIELDS {
            let counts = is_addressed || !matches!(channel, Channel::Input | Channel::Permissions);
            if let Some(value) = reply.pointer(pointer).filter(|value| counts && fits(value)) {
                self.emit(*channel, value.clone());
            }
        }
        if reply["continue"] == false || specific["decision"]["interrupt"] == true {
            let reason = reply["stopReason"].as_str().filter(|reason| !reason.is_empty());
            self.emit(Channel::StopTurn, reason.unwrap_or("It ended the turn.").into());
        }
        let output = ["updatedToolOutput", "updatedMCPToolOutput"].into_iter().find_map(|key| specific.get(key));
        if let Some(output) = output.and_then(|output| self.in_shape_of_response(output)) {
            self.emit(Channel::ToolOutput, output);
        }

        let is_request = self.event.name() == PERMISSION_REQUEST;
        let approves = reply["decision"] == "approve" && self.event.name() == "PreToolUse";
        let decisions = [
            (&specific["permissionDecision"], &specific["permissionDecisionReason"], is_addressed && !is_request),
            (&specific["decision"]["behavior"], &specific["decision"]["message"], is_addressed && is_request),
            (&reply["permissionDecision"], &reply["permissionDecisionReason"], false),
            (&reply["decision"], &reply["reason"], approves),
        ];
        for (word, reason, may_grant) in decisions.into_iter().filter(|(word, ..)| has_text(word)) {
            let verdict = match word.as_str().unwrap_or_default().to_lowercase().as_str() {
                "deny" | "block" => Verdict::Deny,
                "ask" => Verdict::Ask,
                "defer" => Verdict::Defer,
                "allow" | "approve" if may_grant => Verdict::Allow,
                "allow" | "approve" => continue,
                _ => return Err(format!("the program's reply has the decision {word}, which is none")),
            };
            self.decide(verdict, reason.as_str().or(reply["reason"].as_str()).unwrap_or_default());
        }
        match specific["action"].as_str() {
            Some("decline") => self.decide(Verdict::Deny, reply["reason"].as_str().unwrap_or_default()),
            Some(action) => {
                self.emit(Channel::Elicitation, json!({ "action": action, "content": specific["content"] }))
            }
            None => {}
        }
        let input = self.outcome.latest(Channel::Input).map(|input| self.event.with_input(input.clone()));
        input.transpose().map(drop).map_err(|cause| format!("the tool cannot take the program's input: {cause}"))
    }

    /// The client would ignore another shape, and show the output as it was before any hook masked it.
    fn in_shape_of_response(&self, output: &Value) -> Option<Value> {
        match (self.event.tool_response(), output) {
            (old @ Value::Object(_), Value::Object(_)) => {
                Some(crate::model::sample::overlaid(old.clone(), output.clone()))
            }
            (Value::Array(_), Value::String(text)) => Some(json!([{ "type": "text", "text": text }])),
            (old, new) => (discriminant(old) == discriminant(new)).then(|| new.clone()),
        }
    }

    fn decide(&mut self, verdict: Verdict, reason: &str) {
        if self.event.kind.accepts(verdict) {
            let reason = if reason.trim().is_empty() { "No reason was given." } else { reason }.to_owned();
            self.outcome.decide(Decision::new(verdict, self.hook, reason));
        }
    }

    fn emit(&mut self, channel: Channel, value: Value) {
        let value = match value {
            Value::String(text) if channel == Channel::Notice => crate::base::text::printable(&text).into(),
            value => value,
        };
        if self.event.carries(channel) && (value != "" || channel == Channel::Display) {
            self.outcome.emit(channel, self.hook, value);
        }
    }
}

/// The JSON objects in `text` that look like replies, each with its own text.
fn replies_among(mut text: &str) -> Result<Vec<(&str, Value)>, String> {
    let (mut replies, mut attempts_left) = (Vec::new(), MAX_BROKEN_OBJECTS);
    while let Some(start) = text.find('{') {
        let object = &text[start..];
        text = &object[1..];
        if !text.trim_start().starts_with('"') {
            continue;
        }
        let mut values = serde_json::Deserializer::from_str(object).into_iter::<Value>();
        if let Some(Ok(value)) = values.next() {
            let json;
            (json, text) = object.split_at(values.byte_offset());
            replies.extend(REPLY_KEYS.iter().any(|key| value.get(key).is_some()).then_some((json, value)));
        } else {
            attempts_left = attempts_left.checked_sub(1).ok_or("the program printed too much that is almost JSON")?;
        }
    }
    Ok(replies)
}
