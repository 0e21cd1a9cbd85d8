//! The variables whose values a piece of shell text puts in its words.

/// So many characters of a secret tell which one it is, and no more.
pub const HARMLESS_LENGTH: usize = 8;

/// The names that `source` expands. A test such as `${NAME:+set}`, a length and a short slice show no value.
pub fn expanded(source: &str) -> Vec<&str> {
    let (mut names, mut quote, mut bytes) = (Vec::new(), None, source.bytes().enumerate());
    while let Some((at, byte)) = bytes.next() {
        match (byte, quote) {
            (b'\'' | b'"', None) => quote = Some(byte),
            (_, Some(open)) if byte == open => quote = None,
            (_, Some(b'\'')) => {}
            (b'\\', _) => _ = bytes.next(),
            (b'$', _)
                if let Some(rest) =
                    ["env:", "Env:", "ENV:"].iter().find_map(|it| source[at + 1..].strip_prefix(it)) =>
            {
                names.extend(shown_name(rest).filter(|name| !is_only_tested(&source[..at], &rest[name.len()..])));
            }
            (b'$', _) => names.extend(shown_name(&source[at + 1..])),
            _ => {}
        }
    }
    names
}

/// In PowerShell: `if ($env:NAME)`, `[bool]$env:NAME`, `$env:NAME -eq ...` and `$env:NAME.Length`.
fn is_only_tested(before: &str, after: &str) -> bool {
    ["if (", "Empty(", "WhiteSpace(", "[bool]", "-not ", "!"].iter().any(|test| before.ends_with(test))
        || [" -eq", " -ne", " -like", " -match", " ? ", ".Length", ".StartsWith"].iter().any(|it| after.starts_with(it))
}

fn shown_name(after_dollar: &str) -> Option<&str> {
    let braced = after_dollar.strip_prefix('{');
    let text = braced.unwrap_or(after_dollar);
    let (name, rest) =
        text.split_at(text.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'_').count());
    let operation = braced.and_then(|_| rest[..rest.floor_char_boundary(16)].split('}').next()).unwrap_or_default();
    let slice = operation.strip_prefix(":0:").or(operation.strip_prefix("::")).or(operation.strip_prefix(": -"));
    let is_short = slice.and_then(|length| length.parse().ok()).is_some_and(|length: usize| length <= HARMLESS_LENGTH);
    (!name.is_empty() && !is_short && !operation.trim_start_matches(':').starts_with('+')).then_some(name)
}
