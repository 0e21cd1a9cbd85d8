//! What several hooks said, as one text.

use super::outcome::{Channel, Outcome, Verdict};

/// Claude Code replaces a context of over 10,000 UTF-16 units with a preview.
const MAX_TEXT_UNITS: usize = 8000;

impl Outcome {
    /// The reasons for the verdict and for weaker objections, the strongest first.
    pub fn reason_text(&self) -> String {
        let is_allowed = self.verdict() == Some(Verdict::Allow);
        let mut decisions: Vec<_> =
            self.decisions.iter().filter(|decision| is_allowed || decision.verdict != Verdict::Allow).collect();
        decisions.sort_by_key(|decision| std::cmp::Reverse(decision.verdict));
        join_fairly(decisions.iter().map(|decision| (decision.hook.as_str(), decision.reason.as_str())))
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
