//! Backslash escapes, as the parser decodes them.

use rable::NodeKind;

use crate::shell::word::{has_marks, without_marks};

/// Decodes backslash escapes as `$'...'`, `printf` and `echo -e` do. `quotes_escaped` says that every
/// single quote in `text` already has its backslash.
pub fn unescape(text: &str, quotes_escaped: bool) -> String {
    if !text.contains('\\') {
        return text.to_owned();
    }
    let decode = |text: &str| {
        let quoted = if quotes_escaped { format!("$'{text}'") } else { format!("$'{}'", text.replace('\'', "\\x27")) };
        let node = rable::parse(&quoted, false).ok()?.pop()?;
        let NodeKind::Command { words, .. } = &node.kind else { return None };
        let NodeKind::Word { parts, .. } = &words.first()?.kind else { return None };
        let NodeKind::AnsiCQuote { decoded, .. } = &parts.first()?.kind else { return None };
        Some(if has_marks(text) { decoded.clone() } else { without_marks(decoded).into_owned() })
    };
    decode(text).unwrap_or_else(|| text.to_owned())
}
