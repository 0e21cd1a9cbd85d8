//! Small helpers for text that people read.

use std::borrow::Cow;

pub fn lossy(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}

/// `text` cut to at most `max` characters, ending in `…` if anything was lost.
pub fn clip(text: &str, max: usize) -> Cow<'_, str> {
    if text.len() <= max || text.chars().nth(max).is_none() {
        return Cow::Borrowed(text);
    }
    let kept = text.chars().take(max.saturating_sub(1));
    Cow::Owned(kept.chain((max > 0).then_some('…')).collect())
}

/// `text` with one space for each run of white space and control characters, and none at its ends.
pub fn one_line(text: &str) -> String {
    let words = text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

pub fn lowercased(text: &str) -> Cow<'_, str> {
    let may_change = text.bytes().any(|byte| byte.is_ascii_uppercase() || !byte.is_ascii());
    if may_change { text.to_lowercase().into() } else { text.into() }
}

/// `text` with a line feed for each line end, whichever editor saved it.
pub fn with_unix_line_ends(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

/// Some ASCII characters, for a test of each byte of a text. A slice would be searched every time.
pub struct ByteSet(u128);

impl ByteSet {
    pub const fn of(bytes: &[u8]) -> Self {
        match bytes {
            [first, rest @ ..] => Self(1 << *first | Self::of(rest).0),
            [] => Self(0),
        }
    }

    #[inline]
    pub fn has(&self, byte: u8) -> bool {
        byte.is_ascii() && self.0 >> byte & 1 == 1
    }
}

/// As in `1 line` and `2 lines`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `text` with everything that could steer a terminal written as an escape. Line breaks stay.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        let is_bidi_control = matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if is_bidi_control || (c.is_control() && c != '\n' && c != '\t') {
            safe.extend(c.escape_default());
        } else {
            safe.push(c);
        }
    }
    safe
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let tolerance = (word.len() / 3).clamp(1, 3);
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|(distance, _)| *distance <= tolerance)
        .min()
        .map(|(_, candidate)| candidate)
}

/// "did you mean …?" for the nearest candidate.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    nearest(word, candidates).map(|name| format!("did you mean `{name}`?"))
}

/// The nearest of a few choices, or else all of them.
pub fn suggest_choice<'a>(word: &str, choices: impl IntoIterator<Item = &'a str>) -> String {
    let choices: Vec<&str> = choices.into_iter().collect();
    did_you_mean(word, choices.iter().copied()).unwrap_or_else(|| match choices.as_slice() {
        [] => "there are none".to_owned(),
        _ => format!("use one of: {}", choices.join(", ")),
    })
}

/// The first word, and the rest without leading space.
pub fn split_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let (word, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
    (word, rest.trim_start())
}

/// The SHA-256 of `bytes` in hexadecimal.
pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    use sha2::Digest;
    hex(&sha2::Sha256::digest(bytes))
}

pub fn hex(bytes: &[u8]) -> String {
    let nibbles = bytes.iter().flat_map(|byte| [byte >> 4, byte & 15]);
    nibbles.filter_map(|nibble| char::from_digit(nibble.into(), 16)).collect()
}

/// `word` as one word of a shell command line.
pub fn shell_quote(word: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-./:@%+,".contains(&byte);
    if !word.is_empty() && word.bytes().all(is_plain) {
        return word.to_owned();
    }
    format!("'{}'", word.replace('\'', r"'\''"))
}

/// `SessionTitle` as `session-title`, if the `separator` is a dash.
pub fn with_words_apart(name: &str, separator: char) -> String {
    let letters = name.char_indices().flat_map(|(at, c)| [(at > 0 && c.is_uppercase()).then_some(separator), Some(c)]);
    letters.flatten().collect::<String>().to_lowercase()
}
