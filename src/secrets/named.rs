//! Finds values by the names that they stand under, in env, JSON, YAML, TOML, INI and XML text.
//!
//! Output is seldom a whole document, so this reads around each separator and parses nothing.

use super::lists::{List, Lists};
use super::looks::{has_letter_and_digit, is_random};
use std::ops::Range;

/// A value is judged by so many bytes, which keeps the search linear.
const JUDGED_BYTES: usize = 256;
/// How far `value:` may come after the `name:` that it belongs to.
const PAIR_REACH: usize = 160;

/// How readily a value counts as a secret.
#[derive(Clone, Copy, PartialEq)]
pub enum Care {
    /// Any text, most of which is code that must stay as it is.
    Output,
    /// A file or an environment that is there to hold secrets.
    Settings,
    /// What is about to be stored, where hiding too much costs little.
    Stored,
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum NameKind {
    Other,
    Weak,
    Secret,
    Password,
}

pub struct Assignment<'a> {
    pub name: &'a str,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    /// `NAME=value`, or a name in capitals in YAML or JSON.
    Variable,
    Quoted,
    Bare,
}

impl Lists {
    pub fn name_kind(&self, name: &str) -> NameKind {
        let is_in = |list, name: &str| {
            self.may_be_secret_name(name) && self.words(list).iter().any(|ending| ends_with(name.as_bytes(), ending))
        };
        let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
        // `API_KEY_STAGING` may be a key, but `TOKEN_LIFETIME` is none.
        let has_inside = || {
            let mut heads = (0..name.len()).filter(|end| name.as_bytes()[*end] == b'_').map(|end| &name[..end]);
            is_capitals(name) && heads.any(|head| is_in(List::PasswordNames, head) || is_in(List::SecretNames, head))
        };
        match name {
            _ if is_in(List::PasswordNames, name) => NameKind::Password,
            _ if is_in(List::SecretNames, name) => NameKind::Secret,
            _ if is_in(List::WeakNames, name) || has_inside() => NameKind::Weak,
            _ => NameKind::Other,
        }
    }

    pub fn is_plain_name(&self, name: &str) -> bool {
        let mut snake = String::with_capacity(name.len() + 4);
        for (at, c) in name.char_indices() {
            snake.extend((c.is_ascii_uppercase() && name[..at].ends_with(char::is_lowercase)).then_some('_'));
            snake.push(if c.is_alphanumeric() { c.to_ascii_lowercase() } else { '_' });
        }
        self.has_match(List::PlainNames, snake.trim_start_matches('_'))
    }

    /// Whether `value` has the shape of a secret under this name. It may still be a placeholder.
    pub fn is_secret_value(&self, name: &str, value: &str, style: Style, care: Care) -> bool {
        let (value, kind) = (&value[..value.floor_char_boundary(JUDGED_BYTES)], self.name_kind(name));
        let is_drawn = |length| value.len() >= length && is_random(value) && !value.contains([' ', ':', '\\']);
        let is_chosen = || value.len() >= 8 && has_letter_and_digit(value) && !value.contains(' ');
        let is_phrase = || value.len() >= 16 && value.split('-').count() >= 3 && !value.contains(' ');
        // A lexer has tokens too, and a bare word may be a variable.
        let is_doubtful = name.eq_ignore_ascii_case("token") || style == Style::Bare;
        let is_secret = match (kind, care, style) {
            (NameKind::Password | NameKind::Secret, Care::Stored, _) => !value.is_empty(),
            (NameKind::Password, Care::Settings, _) => value.len() >= 4,
            (NameKind::Secret, Care::Settings, _) => value.len() >= 6,
            (NameKind::Other, Care::Settings, _) => {
                is_drawn(20) && !value.starts_with(['/', '~']) && value.matches(['-', '.', ',']).count() < 3
            }
            (NameKind::Other, ..) => false,
            (NameKind::Weak, Care::Settings, _) | (NameKind::Weak, _, Style::Variable) => is_drawn(12),
            (NameKind::Weak, ..) => name.len() > 6 && is_drawn(24),
            (NameKind::Password, _, Style::Variable) => value.len() >= 6,
            (NameKind::Secret, _, Style::Variable) => is_chosen() || is_drawn(8) || is_phrase(),
            (NameKind::Password, ..) => is_chosen() || is_drawn(8) || is_phrase(),
            (NameKind::Secret, ..) => is_drawn(12) || value.len() >= if is_doubtful { 20 } else { 10 } && is_chosen(),
        };
        is_secret && !is_reference(value, style == Style::Bare && care == Care::Output) && !self.is_plain_name(name)
    }

    /// The values in `text` that have the shape of a secret, in order.
    pub fn assignments<'a>(&self, text: &'a str, care: Care) -> Vec<Assignment<'a>> {
        let (mut found, mut resume_at, mut last_label) = (Vec::new(), 0, None);
        for at in memchr::memchr3_iter(b'=', b':', b'>', text.as_bytes()) {
            let Some(own_name) = (at >= resume_at).then(|| name_before(text, at)).flatten() else { continue };
            let mut name = &text[own_name.clone()];
            // Lists of variables, as in Kubernetes, give `name: X` and then `value: y`.
            let is_paired = name.eq_ignore_ascii_case("value");
            if name.eq_ignore_ascii_case("name") || name.eq_ignore_ascii_case("key") {
                last_label = Some(at);
            } else if let Some(label) = last_label.take_if(|label| is_paired && at - *label < PAIR_REACH) {
                name = value_after(text, label, false, PAIR_REACH).map_or(name, |(label, _)| &text[label]);
            }
            if care != Care::Settings && self.name_kind(name) == NameKind::Other {
                continue;
            }
            let is_tight = own_name.end == at && !text[at + 1..].starts_with(' ');
            if text.as_bytes()[at] == b'>' && !text[at..].split('<').nth(1).is_some_and(|next| next.starts_with('/')) {
                continue;
            }
            let before = &text[..own_name.start];
            // A badge's token is there to be published.
            if before.ends_with(".svg?") {
                continue;
            }
            let in_list = before.ends_with(['?', '&', ';', '(']) || before.ends_with(['"', '\'']) && !is_capitals(name);
            let is_tight_equals = is_tight && text.as_bytes()[at] == b'=';
            let is_whole = !in_list && (care == Care::Settings || is_tight_equals);
            let Some((mut range, is_quoted)) = value_after(text, at, is_whole, JUDGED_BYTES) else { continue };
            let (value, after) = (&text[range.clone()], &text[range.end..]);
            if care == Care::Output
                && (!is_tight_equals || after.starts_with(','))
                && is_code(name, value, is_quoted, after)
            {
                continue;
            }
            // In code, a constant in capitals is given other constants, or is followed by a comma.
            let is_setting = is_tight || text.as_bytes()[at] == b':' && !text[range.end..].starts_with([',', ';']);
            let style = match is_quoted {
                _ if is_capitals(name) && is_setting => Style::Variable,
                true => Style::Quoted,
                false => Style::Bare,
            };
            let is_cut = range.len() + 4 > JUDGED_BYTES;
            if self.is_secret_value(name, &text[range.clone()], style, care) {
                range = value_after(text, at, is_whole, text.len()).map_or(range, |(whole, _)| whole);
                resume_at = range.end;
                found.push(Assignment { name, range });
            } else if is_cut && !is_quoted {
                resume_at = range.end;
            }
        }
        found
    }
}

/// Whether `value` is a type, as in `NAME: Type = 1`, a label, as in `RESET_PASSWORD: "resetPassword"`, another
/// variable, as in `password: oldPassword2,`, a test that has passed, or a word of a sentence.
fn is_code(name: &str, value: &str, is_quoted: bool, after: &str) -> bool {
    let is_word = !is_quoted && value.len() < 16 && value.bytes().all(|byte| byte.is_ascii_alphabetic());
    let goes_on = after.strip_prefix(' ').is_some_and(|next| next.starts_with(|c: char| c.is_lowercase() || c == '|'));
    if is_word && (goes_on || after.starts_with([',', ';', ')'])) {
        return true;
    }
    // The digit of a version, as in `V1Secret`, makes no password of a name.
    let unversioned = value.trim_start_matches('.').strip_prefix(['v', 'V']);
    let value = unversioned.map_or(value, |rest| rest.trim_start_matches(char::is_numeric));
    let is_operand = after.starts_with([',', ';']);
    let is_wording = |byte: u8| {
        byte.is_ascii_alphabetic() || b"_-./ ".contains(&byte) || is_operand && b"0123456789$".contains(&byte)
    };
    let stem = name.trim_end_matches(char::is_numeric);
    let last_word = stem.rsplit(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or(name).to_ascii_lowercase();
    let repeats_name = value.bytes().all(is_wording) && value.to_ascii_lowercase().contains(&last_word);
    after.starts_with(" = ") || repeats_name || name == "PASS" && !is_random(value)
}

fn is_capitals(name: &str) -> bool {
    !name.bytes().any(|byte| byte.is_ascii_lowercase())
}

/// Compares from the end, without regard to case, `_`, `-` and `.`.
fn ends_with(name: &[u8], ending: &str) -> bool {
    let mut rest = name;
    for wanted in ending.bytes().rev().filter(u8::is_ascii_alphanumeric) {
        while let (false, [head @ .., b'_' | b'-' | b'.']) = (ending.len() < 6, rest) {
            rest = head;
        }
        match rest {
            [head @ .., last] if last.to_ascii_lowercase() == wanted => rest = head,
            _ => return false,
        }
    }
    let starts_word = |before: &u8| {
        !before.is_ascii_alphabetic() || before.is_ascii_lowercase() && name[rest.len()].is_ascii_uppercase()
    };
    rest.len() < name.len() && (!ending.starts_with('_') || rest.last().is_none_or(starts_word))
}

/// The name that ends at the separator `at`, perhaps in quotes or brackets.
fn name_before(text: &str, at: usize) -> Option<Range<usize>> {
    const LONGEST: usize = 96;
    let bytes = text.as_bytes();
    if let [b':', b':', ..] | [b':', b'/', b'/', ..] | [b'=', b'=' | b'~', ..] = &bytes[at..] {
        return None;
    }
    let skipped = |end: usize, test: fn(&u8) -> bool| bytes[..end].iter().rev().take_while(|byte| test(byte)).count();
    let end = at - skipped(at, |byte| matches!(byte, b' ' | b'\t'));
    let end = end - skipped(end, |byte| matches!(byte, b'"' | b'\'' | b'\\' | b']'));
    let mut start = end - skipped(end, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.'));
    // In a JSON string, `\n` ends the line before.
    start += usize::from(bytes[..start].ends_with(b"\\") && matches!(bytes[start], b'n' | b't'));
    let is_tag = bytes[..start].ends_with(b"<") && end == at;
    // Neither `${NAME:-default}` nor `module::Name` sets anything, and a diff's `-` is no part of a name.
    let is_expanded = bytes[..start].ends_with(b"${")
        || bytes[..start].ends_with(b"::")
        || bytes[..start].ends_with(b"://")
        || bytes[..start].ends_with(b"$") && bytes[at] == b':';
    start += bytes[start..end].iter().take_while(|byte| !byte.is_ascii_alphabetic()).count();
    (start < end && end - start <= LONGEST && is_tag == (bytes[at] == b'>') && !is_expanded).then_some(start..end)
}

/// The value after the separator `at`, and whether it is quoted. A bare one that `is_whole` may hold punctuation.
fn value_after(text: &str, at: usize, is_whole: bool, limit: usize) -> Option<(Range<usize>, bool)> {
    let rest = &text[at + 1..];
    let rest = rest.strip_prefix(['=', '>']).unwrap_or(rest);
    // After `NAME=`, a space starts the next word.
    let is_empty = text.as_bytes()[at] == b'=' && is_whole && !text[..at].ends_with([' ', '\t']);
    let rest = if is_empty && rest.starts_with(' ') { return None } else { rest.trim_start_matches([' ', '\t']) };
    // The value may start a list, a block or a string of several lines.
    let openings = ["|-\n", ">-\n", "|\n", ">\n", "\"\"\"", "[\""];
    let rest = match openings.into_iter().find(|opening| rest.starts_with(opening)) {
        Some(opening) if opening.ends_with('"') => &rest[opening.len() - 1..],
        Some(opening) => rest[opening.len()..].trim_start_matches(' '),
        None => rest,
    };
    let escapes = rest.bytes().take_while(|byte| *byte == b'\\').count();
    let quote = rest.as_bytes().get(escapes).copied().filter(|byte| matches!(byte, b'"' | b'\'' | b'`'));
    let start = text.len() - rest.len() + quote.map_or(0, |_| escapes + 1);
    let value = &text[start..text.floor_char_boundary(start.saturating_add(limit))];
    let mut is_escaped = false;
    let length = value.bytes().enumerate().position(|(at, byte)| {
        let was_escaped = std::mem::replace(&mut is_escaped, false);
        is_escaped = byte == b'\\' && !was_escaped;
        match quote {
            Some(quote) => matches!(byte, b'\n' | b'\r') || byte == quote && (escapes > 0 || !was_escaped),
            None => byte <= b' ' || b"\"'`\\".contains(&byte) || !is_whole && ends_bare_value(&value.as_bytes()[at..]),
        }
    });
    let value = &value[..length.unwrap_or(value.len())];
    let value = if quote.is_some() { value.trim_end_matches('\\') } else { value.trim_end_matches([',', ';']) };
    (!value.is_empty()).then_some((start..start + value.len(), quote.is_some()))
}

/// Whether punctuation at the start of `rest` closes a value or leads to the next, and is no part of a password.
fn ends_bare_value(rest: &[u8]) -> bool {
    match rest {
        [b'&' | b';' | b',', next @ ..] => {
            let name =
                next.iter().take(32).take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte)).count();
            next.get(name).map_or(name == 0, |byte| matches!(byte, b'=' | b':') || name == 0 && *byte <= b' ')
        }
        _ => matches!(rest, [b'<' | b')' | b'}' | b']', ..]),
    }
}

/// Whether `value` says where a secret is, or is a number. What `may_be_code` must not look like an expression.
fn is_reference(value: &str, may_be_code: bool) -> bool {
    let is_name = |text: &str| text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_.:$".contains(&byte));
    let is_variable = value.strip_prefix(['$', '%', '*', '&']).is_some_and(|rest| {
        is_name(rest.trim_end_matches(['%', ')'])) && (is_capitals(rest) || !is_random(rest) || rest.len() < 8)
    });
    let is_path =
        ["./", "../", "~/"].iter().any(|start| value.starts_with(start)) || value.starts_with('/') && !is_random(value);
    let is_expression = || match value.find(['(', '[', '<', '{']) {
        Some(open) => is_name(&value[..open]) && (may_be_code || !is_random(&value[..open])),
        None => {
            may_be_code && is_name(value) && (value.contains(['.', ':']) || !is_random(value) && value.contains('_'))
        }
    };
    let is_number = value.len() < 8 && value.bytes().all(|byte| byte.is_ascii_digit())
        || value.len() < 20 && value.starts_with("0x");
    let is_filled_in = ["${", "$(", "{{", "://", "[masked:", "[redacted"].iter().any(|mark| value.contains(mark));
    is_variable || is_path || is_number || is_filled_in || (may_be_code || !is_random(value)) && is_expression()
}
