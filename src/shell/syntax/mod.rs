//! Reading shell text. `rable` parses the grammar and leaves each word as written; `pieces` takes a word
//! apart, as a shell does when it expands one. No type of `rable` leaves this folder.

mod bash;
pub mod braces;
pub mod pieces;
pub mod tree;

use rable::{NodeKind, RableError};

use self::tree::Node;
use super::word::without_marks;
use super::{MAX_NESTING, Problem};
use crate::sys::threads;

/// How many bytes may be parsed again in search of the complete lines before an error.
const RECOVERY_BYTES: usize = 4 << 20;

/// The parser takes quadratic time over braces that never close.
const MAX_OPEN_BRACES: usize = 1024;

/// The parser reads what a substitution holds again for each pair of those around it. This much of that is
/// allowed for one command, with all the text that it runs.
pub const MAX_REREAD_BYTES: usize = 12 << 20;

/// Rereading at such a depth is only a few times the text, and is not counted.
const ORDINARY_NESTING: usize = 3;

/// The commands of `text`; after an error, those of the complete lines before it.
pub fn parse(text: &str, rereads_left: &mut usize) -> (Node, Option<Problem>) {
    let Some(rereads) = rereads(text) else { return (Node::EMPTY, Some(Problem::too_deep())) };
    if rereads > *rereads_left {
        *rereads_left = 0;
        return (
            Node::EMPTY,
            Some(Problem::Limit("the command has too much text in deeply nested substitutions".to_owned())),
        );
    }
    *rereads_left -= rereads;
    let parsed = with_stack_for(text, || {
        let (lines, problem) = match rable::parse(text, true) {
            Ok(lines) => (lines, None),
            Err(error) => (lines_before(text, &error), Some(problem(&error))),
        };
        let mut converter = bash::Converter::new(text);
        (converter.script(lines), converter.problem.or(problem))
    });
    parsed.unwrap_or_else(|problem| (Node::EMPTY, Some(problem)))
}

/// Runs `parse` on a stack that is large enough for `text`.
fn with_stack_for<T: Send>(text: &str, parse: impl FnOnce() -> T + Send) -> Result<T, Problem> {
    let Some(bytes) = stack_for(text) else { return Ok(parse()) };
    threads::with_stack(bytes, parse)
        .map_err(|error| Problem::Limit(format!("there is no room to read so long a command: {error}")))
}

/// Text that is past a limit counts, so that the limit is reported.
pub fn is_shell(text: &str) -> bool {
    !matches!(parse(text, &mut { MAX_REREAD_BYTES }).1, Some(Problem::Syntax(_)))
}

fn problem(error: &RableError) -> Problem {
    if error.message().contains("depth") {
        return Problem::too_deep();
    }
    let cause: String = super::display(error.message()).chars().take(120).collect();
    Problem::Syntax(format!("line {}: {cause}", error.line()))
}

fn lines_before(text: &str, error: &RableError) -> Vec<rable::Node> {
    let mut budget = RECOVERY_BYTES;
    memchr::memrchr_iter(b'\n', &text.as_bytes()[..byte_offset(text, error.pos())])
        .map_while(|end| budget.checked_sub(end).map(|left| (budget = left, end).1))
        .find_map(|end| rable::parse(&text[..=end], true).ok())
        .unwrap_or_default()
}

/// The parser counts characters.
fn byte_offset(text: &str, characters: usize) -> usize {
    text.char_indices().nth(characters).map_or(text.len(), |(at, _)| at)
}

/// How many bytes the parser would read again, or `None` if the text nests too deep for it. The count is rough,
/// and blind to quoting.
fn rereads(text: &str) -> Option<usize> {
    let (mut expansions, mut braces, mut rereads, mut previous) = (0_usize, 0_usize, 0, b' ');
    let is_too_deep = text.bytes().any(|byte| {
        match (previous, byte) {
            (b'$', b'(' | b'{') | (b'<' | b'>', b'(') => expansions += 1,
            (_, b'{') => braces += 1,
            (_, b')') => expansions = expansions.saturating_sub(1),
            (_, b'}') => (expansions, braces) = (expansions.saturating_sub(1), braces.saturating_sub(1)),
            (_, b' ' | b'\n') => braces = 0,
            _ => {}
        }
        previous = byte;
        rereads += if expansions > ORDINARY_NESTING { expansions * expansions } else { 0 };
        expansions > MAX_NESTING || braces > MAX_OPEN_BRACES
    });
    (!is_too_deep).then_some(rereads)
}

/// The stack for parsing `text`, if an ordinary one may not do. The parser recurses once for each command of a list.
fn stack_for(text: &str) -> Option<usize> {
    const BYTES_FOR_EACH: usize = 512;
    const SAFE_LINKS: usize = 1000;
    let links = || text.bytes().filter(|byte| matches!(byte, b';' | b'&' | b'|' | b'(' | b'{' | b'!' | b'\n')).count();
    let is_long =
        text.len() > SAFE_LINKS && (links() > SAFE_LINKS || text.len() > 4 * SAFE_LINKS && text.contains("(("));
    is_long.then(|| (text.len() * BYTES_FOR_EACH).next_power_of_two().clamp(64 << 20, 512 << 20))
}

/// Where the `)` is that closes a substitution whose body starts `text`, according to the grammar.
fn substitution_end(text: &str) -> Option<usize> {
    with_stack_for(text, || first_closing(text)).ok()?
}

fn first_closing(text: &str) -> Option<usize> {
    let first = text.find(')')?;

    // To the parser, that `)` is the first error. The window grows so that a long tail is not read each time.
    let mut window = first + 1024;
    loop {
        let head = &text[..text.floor_char_boundary(window)];
        if let Err(error) = rable::parse(head, true) {
            let at = byte_offset(head, error.pos());
            if head[at..].starts_with(')') && rable::parse(&head[..at], true).is_ok() {
                return Some(at);
            }
        }
        if window >= text.len() {
            break;
        }
        window *= 4;
    }
    // A heredoc may end on the line of the `)`, which only holds inside a substitution.
    let mut budget = RECOVERY_BYTES;
    memchr::memchr_iter(b')', text.as_bytes())
        .map_while(|end| budget.checked_sub(end).map(|left| (budget = left, end).1))
        .find(|end| rable::parse(&format!("$({})", &text[..*end]), true).is_ok())
}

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
        Some(if super::word::has_marks(text) { decoded.clone() } else { without_marks(decoded).into_owned() })
    };
    decode(text).unwrap_or_else(|| text.to_owned())
}

/// Whether `text` is only literal words, quoted or not, that do not start with an assignment.
pub fn is_literal_line(text: &str) -> bool {
    let text = text.trim_matches([' ', '\t']);
    let is_literal = |piece| match piece {
        Ok(pieces::Piece::Quoted(_)) => true,
        Ok(pieces::Piece::Bare(text)) => text.chars().all(|c| c.is_alphanumeric() || " \t-_./:=,+@%^".contains(c)),
        _ => false,
    };
    let first = text.split([' ', '\t']).next().unwrap_or_default();
    !text.contains(['\n', '\r'])
        // Between double quotes these expand too, in zsh.
        && !["$=", "$~", "$^", "$+"].iter().any(|opening| text.contains(opening))
        && !first.contains('=')
        && !matches!(first, "time" | "coproc")
        && pieces::Pieces::new(text, pieces::Quoting::None).all(is_literal)
}
