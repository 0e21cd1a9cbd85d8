//! JSON as other programs write it.

use super::pattern::Regex;
use serde_json::Value;

/// Parses JSON as JavaScript writes it, which includes half an emoji as a lone surrogate escape.
pub fn parse(bytes: &[u8]) -> serde_json::Result<Value> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    serde_json::from_slice(bytes).or_else(|error| match without_lone_surrogates(bytes) {
        Some(repaired) => serde_json::from_slice(&repaired),
        None => Err(error),
    })
}

fn without_lone_surrogates(bytes: &[u8]) -> Option<Vec<u8>> {
    // Escaped backslashes and whole pairs are matched first, so that the group gets only halves.
    let escapes = r"(?i)\\\\|\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}|(\\ud[89a-f][0-9a-f]{2})";
    let (regex, text) = (Regex::cached(escapes).ok()?, std::str::from_utf8(bytes).ok()?);
    let mut repaired: Option<Vec<u8>> = None;
    for half in regex.matches(text).filter_map(|mut groups| groups.pop()?) {
        repaired.get_or_insert_with(|| bytes.to_vec())[half].copy_from_slice(br"\ufffd");
    }
    repaired
}

/// `text` with a space for each byte of a comment, so that all else keeps its place.
pub fn without_comments(text: &str) -> String {
    let settings = json_comments::CommentSettings::c_style();
    // A comment that the end of the text cuts short is an error to the reader.
    let ended = format!("{text}\n");
    let plain = std::io::read_to_string(settings.strip_comments(ended.as_bytes())).ok();
    plain.and_then(|plain| Some(plain.get(..text.len())?.to_owned())).unwrap_or_else(|| text.to_owned())
}
