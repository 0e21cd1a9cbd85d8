//! Finds the entries among a script's opening lines, and tells mistyped ones from prose.

use crate::base::diagnostic::Diagnostic;
use crate::base::text;
use crate::model::Kind;

const KEYS: &[&str] = &[
    "id",
    "tier",
    "on",
    "programs",
    "effects",
    "files",
    "modules",
    "on_error",
    "timeout",
    "order",
    "example",
    "setting",
    "rule",
    "match",
    "unless",
    "async",
    "command",
    "adopted",
    "secrets",
    "variables",
    "when",
    "inside",
];

/// The keys that count however they are capitalised.
const ANY_CASE: &[&str] = &["id", "tier", "on", "programs", "effects", "on_error", "timeout", "order"];

/// A shebang, comments and blank lines, each with its line end.
pub fn opening_lines(source: &str) -> impl Iterator<Item = &str> {
    let is_opening = |line: &&str| {
        let line = line.trim_ascii_start();
        line.is_empty() || (line.starts_with("//") && !line.starts_with("///")) || line.starts_with("#!")
    };
    lines_with_ends(source).take_while(is_opening)
}

/// Each event reads some fifty headers, and `split_inclusive` takes longer than the rest of that.
fn lines_with_ends(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let line;
        (line, text) = text.split_at(memchr::memchr(b'\n', text.as_bytes()).map_or(text.len(), |end| end + 1));
        (!line.is_empty()).then_some(line)
    })
}

fn doc_comment(line: &str) -> Option<&str> {
    let line = line.trim_ascii_start();
    let is_shebang = |rest: &str| rest.trim_ascii_start().starts_with('/');
    line.strip_prefix("//!").or_else(|| line.strip_prefix("#!").filter(|rest| !is_shebang(rest)))
}

/// The text of each `//!` line. A rule or a setting takes in the lines below it that are indented further.
pub fn comments(header: &str) -> impl Iterator<Item = &str> {
    let indent = |comment: &str| comment.len() - comment.trim_start().len();
    let mut lines = lines_with_ends(header).map(doc_comment).peekable();
    std::iter::from_fn(move || {
        let first = lines.find_map(|comment| comment)?;
        let is_more = |next: &str| {
            indent(next) > indent(first)
                && !next.trim().is_empty()
                && entry(next.trim()).is_none()
                && matches!(entry(first.trim()), Some(("rule" | "setting", ..)))
        };
        let last = std::iter::from_fn(|| lines.next_if(|next| next.is_some_and(is_more))?).last().unwrap_or(first);
        let offset = |part: &str| part.as_ptr().addr() - header.as_ptr().addr();
        Some(header[offset(first)..offset(last) + last.len()].trim())
    })
}

/// A value that may span lines, as one line.
pub fn unfolded(value: &str) -> String {
    Vec::from_iter(value.lines().map(|line| doc_comment(line).unwrap_or(line).trim())).join(" ").trim().to_owned()
}

/// A known key, that key as it is written, and its value.
pub fn entry(comment: &str) -> Option<(&'static str, &str, &str)> {
    let colon = comment.bytes().take(12).position(|byte| byte == b':')?;
    let (written, value) = (comment[..colon].trim_ascii_end(), &comment[colon + 1..]);
    let key = KEYS.iter().find(|key| key.eq_ignore_ascii_case(written))?;
    // "Example: …" and "Files: …" are how sentences start, too.
    let is_sentence = written != *key && !ANY_CASE.contains(key);
    (!is_sentence).then(|| (*key, written, value.trim()))
}

/// Tells a mistyped entry from a sentence.
pub fn check_prose(comment: &str, has_keys: bool, is_in_prose: bool) -> Result<(), (&str, Diagnostic)> {
    let is_among_keys = has_keys && !is_in_prose;
    let end = comment.find(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '-').unwrap_or(comment.len());
    let (word, rest) = (&comment[..end], comment[end..].trim_ascii_start());
    if rest.starts_with(':') && !rest.starts_with("://") && !word.is_empty() {
        let is_key_like = word.starts_with(|c: char| c.is_ascii_lowercase());
        if is_among_keys || (is_key_like && (!is_in_prose || text::nearest(word, KEYS.iter().copied()).is_some())) {
            let hint = text::suggest_choice(word, KEYS.iter().copied());
            return Err((word, Diagnostic::new(format!("there is no header key `{word}`")).hint(hint)));
        }
    } else if KEYS.contains(&word) && (is_among_keys || rest.starts_with('=') || !rest.contains(' ')) {
        return Err((word, Diagnostic::new(format!("`{word}` needs a colon")).hint(format!("write `{word}: …`"))));
    }
    Ok(())
}

/// An `on` line that is not read as one would leave a guard off in silence.
pub fn stray_entry(path: &str, source: &str) -> Option<Diagnostic> {
    memchr::memchr_iter(b':', source.as_bytes()).find_map(|colon| {
        let start = source.as_bytes()[..colon].iter().rev().take(16).position(|byte| *byte == b'\n');
        let lead = source.get(colon - start.or((colon < 16).then_some(colon))?..colon)?.trim_ascii();
        let value = source[colon + 1..].lines().next()?.trim_ascii();
        let is_stray = lead.contains('/') && Kind::named(value.split('(').next()?.trim_ascii()).is_some();
        is_stray.then(|| {
            let hint = format!("write `//! on: {value}` above all code");
            Diagnostic::new("this line is not part of the header").hint(hint).at_part(path, source, lead)
        })
    })
}
