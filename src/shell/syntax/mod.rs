//! Reading shell text. `rable` parses the grammar and leaves each word as written; `pieces` takes a word
//! apart, as a shell does when it expands one. No type of `rable` leaves this folder.

mod bash;
pub mod batch;
pub mod braces;
pub mod closings;
mod escapes;
mod outline;
pub mod parts;
pub mod pieces;
pub mod powershell;
pub mod tree;
pub mod zsh;

pub use self::escapes::unescape;
use self::outline::Outline;
use self::tree::Node;
use super::Problem;
use crate::model::Dialect;
use crate::sys::{pool, threads};

/// How many bytes may be parsed again in search of the complete lines before an error.
const RECOVERY_BYTES: usize = 4 << 20;

/// The parser takes quadratic time over braces that never close.
const MAX_OPEN_BRACES: usize = 1024;

/// The commands of `text`; after an error, those of the complete lines before it.
fn parse(text: &str, dialect: Dialect) -> (Node, Option<Problem>) {
    parse_part(text, ScriptPart { dialect, lines_before: 0, is_last: true })
}

/// What is known of a part of a script, besides its text.
#[derive(Clone, Copy)]
struct ScriptPart {
    dialect: Dialect,
    lines_before: usize,
    /// An error in any other part may only mean that it was cut too early.
    is_last: bool,
}

fn parse_part(text: &str, part: ScriptPart) -> (Node, Option<Problem>) {
    let parsed = outline::spans(text).and_then(|spans| {
        let mut outline = Outline::of(text, &spans, part.lines_before);
        let (tree, problem) = parse_outline(&mut outline, part)?;
        // The parser has the last word on what is an expansion or a heredoc.
        if problem.is_some() || outline.is_restored() {
            Ok((tree, problem))
        } else {
            parse_outline(&mut Outline::of(text, &[], part.lines_before), part)
        }
    });
    parsed.unwrap_or_else(|problem| (Node::EMPTY, Some(problem)))
}

fn parse_outline(outline: &mut Outline, part: ScriptPart) -> Result<(Node, Option<Problem>), Problem> {
    let mut text = std::mem::take(&mut outline.text);
    if part.dialect == Dialect::Zsh {
        text = zsh::as_bash(&text).into();
    }
    let open_braces = |word: &str| word.matches('{').count().saturating_sub(word.matches('}').count());
    if text.len() > MAX_OPEN_BRACES
        && text.split([' ', '\n']).any(|word| word.len() > MAX_OPEN_BRACES && open_braces(word) > MAX_OPEN_BRACES)
    {
        return Err(Problem::too_deep());
    }
    let mut parse = || match parse_grammar(&text) {
        Ok(lines) => bash::convert(lines, outline),
        Err(error) if error.message().contains("depth") => (Node::EMPTY, Some(Problem::too_deep())),
        Err(error) => {
            let cause: String = super::display(error.message()).chars().take(120).collect();
            let problem = Problem::Syntax(format!("line {}: {cause}", outline.line(error.pos())));
            let complete = if part.is_last { lines_before(&text, error.pos()) } else { Vec::new() };
            (bash::convert(complete, outline).0, Some(problem))
        }
    };
    let Some(bytes) = stack_for(&text) else { return Ok(parse()) };
    pool::use_huge_pages();
    threads::with_stack(bytes, parse)
        .map_err(|error| Problem::Limit(format!("there is no room to read so long a command: {error}")))
}

fn parse_grammar(text: &str) -> Result<Vec<rable::Node>, rable::RableError> {
    rable::parse(text, true).or_else(|error| {
        let is_in_test = text.contains("[[") && text.contains('\n');
        is_in_test.then(|| rable::parse(&zsh::with_unbroken_tests(text), true).ok()).flatten().ok_or(error)
    })
}

/// Text that is past a limit counts, so that the limit is reported.
pub fn is_shell(text: &str) -> bool {
    !matches!(parse(text, Dialect::Bash).1, Some(Problem::Syntax(_)))
}

fn lines_before(text: &str, character: usize) -> Vec<rable::Node> {
    let error = text.char_indices().nth(character).map_or(text.len(), |(at, _)| at);
    let mut budget = RECOVERY_BYTES;
    memchr::memrchr_iter(b'\n', &text.as_bytes()[..error])
        .map_while(|end| budget.checked_sub(end).map(|left| (budget = left, end).1))
        .find_map(|end| rable::parse(&text[..=end], true).ok())
        .unwrap_or_default()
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
