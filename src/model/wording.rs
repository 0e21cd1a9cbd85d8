//! What several hooks said, as one text.

use super::outcome::{Channel, Decision, Outcome, Verdict};
use crate::base::text::shell_quote;
use std::cmp::Reverse;
use std::collections::BTreeSet;

/// Claude Code replaces a context of over 10,000 UTF-16 units with a preview.
const MAX_TEXT_UNITS: usize = 8000;

impl Outcome {
    /// The reasons for the verdict and for weaker objections, the strongest first, and then what can be done.
    pub fn reason_text(&self) -> String {
        let lines = self.worst_findings();
        let reasons = join_fairly(lines.iter().map(|(hook, reason)| (*hook, reason.as_str())));
        self.way_forward().map_or_else(|| reasons.clone(), |way| format!("{reasons}\n{way}"))
    }

    /// For the model, which never sees the reason of a question that the user turns down.
    pub fn question_context(&self) -> Option<String> {
        let first = self.decisions.iter().find(|decision| decision.verdict == Verdict::Ask && decision.rule.is_some());
        let Decision { hook, reason, .. } = first.filter(|_| self.verdict() == Some(Verdict::Ask))?;
        Some(format!(
            "[{hook}] The user was asked to approve this call. If they refused, nothing of it ran: do not try another \
             route to the same end. {reason}"
        ))
    }

    /// Each hook and reason. Of the rules that one command or file breaks, the worst speaks for all.
    fn worst_findings(&self) -> Vec<(&str, String)> {
        let is_allowed = self.verdict() == Some(Verdict::Allow);
        let mut decisions: Vec<_> =
            self.decisions.iter().filter(|decision| is_allowed || decision.verdict != Verdict::Allow).collect();
        decisions.sort_by_key(|decision| Reverse(decision.verdict));
        let mut lines = Vec::new();
        while !decisions.is_empty() {
            let worst = decisions.remove(0);
            let is_same = |other: &mut &Decision| {
                worst.rule.is_some()
                    && other.rule.is_some()
                    && worst.stop.part.is_some()
                    && other.stop.part == worst.stop.part
            };
            let others = decisions.extract_if(.., is_same).filter(|other| other.verdict == worst.verdict);
            let names = BTreeSet::from_iter(others.map(Decision::stop_name).filter(|name| *name != worst.stop_name()));
            let also = if names.is_empty() {
                String::new()
            } else {
                format!(" (Also: {}.)", Vec::from_iter(names).join(", "))
            };
            lines.push((worst.hook.as_str(), format!("{}{also}", worst.reason)));
        }
        lines
    }

    /// A hook that words its own reason, with no rule, is left to speak for itself.
    fn way_forward(&self) -> Option<String> {
        let verdict = self.verdict()?;
        let stops = Vec::from_iter(self.decisions.iter().filter(|decision| decision.verdict == verdict));
        let patterns: Option<Vec<&String>> = stops.iter().map(|decision| decision.stop.pattern.as_ref()).collect();
        if let Some(why) = stops.iter().find_map(|decision| decision.stop.unasked.as_ref()) {
            let advice = match patterns {
                Some(_) => "If the user approves, they can run `rhook allow --once`; then repeat the same call.",
                None if self.failures.is_empty() => "Tell the user; no exception lifts this.",
                None => "Tell the user; `rhook doctor` helps to find the fault.",
            };
            return Some(format!("{why} So the call did not run. {advice}"));
        }
        let has_rule = stops.iter().any(|decision| decision.rule.is_some());
        let patterns = patterns.filter(|_| has_rule)?;
        // A wrapper's pattern takes in the command that it runs.
        let widest = patterns.iter().max_by_key(|pattern| pattern.len())?;
        let is_enough = !widest.starts_with("call:") && patterns.iter().all(|pattern| widest.ends_with(*pattern));
        let argument = if is_enough { format!(" {}", shell_quote(widest)) } else { String::new() };
        Some(match verdict {
            Verdict::Ask => format!(
                "This needs the user's approval; without it, nothing of this call runs. \
                 To stop being asked in this project: rhook allow{argument}"
            ),
            _ => format!("Nothing of this call ran. Only the user can lift this: rhook allow --once{argument}"),
        })
    }

    /// The texts sent on `channel`, in the order of their hooks' ids.
    pub fn text(&self, channel: Channel) -> String {
        let mut outputs: Vec<_> = self.on(channel).collect();
        outputs.sort_by_key(|output| &output.hook);
        join_fairly(outputs.iter().filter_map(|output| Some((output.hook.as_str(), output.value.as_str()?))))
    }
}

/// Labels each text with its hook. Over the cap, the wordiest hooks are cut, not the last.
fn join_fairly<'a>(texts: impl Iterator<Item = (&'a str, &'a str)>) -> String {
    let texts: Vec<(&str, &str)> = texts.collect();
    let labelled = |(hook, text): &(&str, &str)| format!("[{hook}] {text}");
    let by_hook = texts.chunk_by(|a, b| a.0 == b.0);
    let mut parts: Vec<String> = by_hook.map(|texts| Vec::from_iter(texts.iter().map(labelled)).join("\n")).collect();
    let mut shortest_first: Vec<&mut String> = parts.iter_mut().collect();
    shortest_first.sort_by_key(|part| part.len());
    let (mut room, mut waiting) = (MAX_TEXT_UNITS, shortest_first.len());
    for part in shortest_first {
        let share = (room / waiting).saturating_sub("\n".len());
        if part.encode_utf16().nth(share).is_some() {
            let mut used = 1;
            let end = part.find(|c: char| {
                used += c.len_utf16();
                used > share
            });
            part.replace_range(end.unwrap_or_default().., if share > 0 { "…" } else { "" });
        }
        room = room.saturating_sub(part.encode_utf16().count() + "\n".len());
        waiting -= 1;
    }
    parts.retain(|part| !part.is_empty());
    parts.join("\n")
}
