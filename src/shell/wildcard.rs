//! The wildcards of command patterns and program facts.

/// Whether `text` is any of the choices that `|` separates.
pub fn fits(pattern: &str, text: &str) -> bool {
    if !pattern.contains('*') {
        return pattern.as_bytes().split(|byte| *byte == b'|').any(|choice| choice == text.as_bytes());
    }
    pattern.split('|').any(|choice| wildcard_match(choice, text))
}

pub fn fits_any_case(pattern: &str, text: &str) -> bool {
    if !pattern.contains('*') {
        return pattern
            .as_bytes()
            .split(|byte| *byte == b'|')
            .any(|choice| choice.eq_ignore_ascii_case(text.as_bytes()));
    }
    fits(&pattern.to_ascii_lowercase(), &text.to_ascii_lowercase())
}

/// Whether `text` is `pattern`, in which `*` stands for any text.
pub fn wildcard_match(pattern: &str, text: &str) -> bool {
    let Some((head, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, tail) = rest.rsplit_once('*').unwrap_or(("", rest));
    let between = text.strip_prefix(head).and_then(|text| text.strip_suffix(tail));
    between.and_then(|text| middle.split('*').try_fold(text, |text, part| Some(text.split_once(part)?.1))).is_some()
}
