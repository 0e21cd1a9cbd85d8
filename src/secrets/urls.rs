//! The password in a URL.

use super::lists::{List, Lists};
use super::looks;
use crate::base::text::ByteSet;
use std::ops::Range;

/// Where the password lies in the URL whose `://` ends at `start`.
pub fn password(text: &str, start: usize) -> Option<Range<usize>> {
    const ENDS: ByteSet = ByteSet::of(b"/\"'<>");
    let authority = text[start..].bytes().take_while(|byte| *byte > b' ' && !ENDS.has(*byte));
    let (length, _) = authority.enumerate().filter(|(_, byte)| *byte == b'@').last()?;
    Some(start + text[start..start + length].find(':')? + 1..start + length)
}

impl Lists {
    /// Whether the password at `range` is made of words, and is for a host that is local or reserved for examples.
    pub(super) fn is_example_password(&self, text: &str, range: Range<usize>) -> bool {
        let after = text.get(range.end + 1..).unwrap_or_default();
        let host = after.split(|c: char| !c.is_ascii_alphanumeric() && !"._-".contains(c)).next().unwrap_or_default();
        let host = host.trim_end_matches('.').to_ascii_lowercase();
        let is_local = match host.is_empty() {
            true => after.starts_with("[::1]"),
            false => !host.contains('.') || self.has_match(List::LocalHosts, &host),
        };
        // `p%40ss` and `s3cr3t` are words too.
        let spelt = text[range].replace("%20", " ").replace("%40", "a");
        let letters = spelt.replace('0', "o").replace('1', "i").replace('3', "e").replace(['4', '@'], "a");
        is_local && (spelt.len() < 8 || !looks::is_random(&spelt) || spelt.len() < 16 && !looks::is_random(&letters))
    }
}
