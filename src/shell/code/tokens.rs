//! Names, strings and punctuation: as much of a scripting language as its plain calls need.

use crate::shell::programs::{Fact, Verb};
use crate::shell::syntax::pieces::unescaped_position;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    JavaScript,
    Perl,
    Ruby,
    Php,
    Awk,
    Other,
}

impl Language {
    const ALL: [(&str, Self); 6] = [
        ("python", Self::Python),
        ("javascript", Self::JavaScript),
        ("perl", Self::Perl),
        ("ruby", Self::Ruby),
        ("php", Self::Php),
        ("awk", Self::Awk),
    ];

    pub fn named(name: &str) -> Self {
        Self::ALL.iter().find(|(known, _)| *known == name).map_or(Self::Other, |(_, language)| *language)
    }

    /// What a program that `interprets` reads; `None` for a shell.
    pub fn of(fact: &Fact) -> Option<Self> {
        (fact.verb == Verb::Interprets).then(|| Self::named(fact.argument))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Name(&'a str),
    /// A string literal as written, and whether expressions in it are filled in.
    Text(&'a str, bool),
    /// Backticks, where they run a shell.
    Shell(&'a str),
    Symbol(char),
}

pub fn tokens(code: &str, language: Language) -> Vec<Token<'_>> {
    let has_slash_comments = matches!(language, Language::JavaScript | Language::Php | Language::Other);
    let (mut tokens, mut rest) = (Vec::new(), code);
    while let Some(c) = rest.chars().next() {
        let name = rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len());
        // `$s` and `$/` are variables.
        let is_variable = code[..code.len() - rest.len()].ends_with(['$', '@']);
        let length = if !is_variable && let Some((token, length)) = quote_like(rest, language) {
            tokens.push(token);
            length
        } else if !is_variable && let Some(length) = pattern_length(rest, language, tokens.last()) {
            tokens.push(Token::Symbol(';'));
            length
        } else if name > 0 {
            tokens.push(Token::Name(&rest[..name]));
            name
        } else if c == '#' && language != Language::JavaScript || has_slash_comments && rest.starts_with("//") {
            rest.find('\n').unwrap_or(rest.len())
        } else if has_slash_comments && rest.starts_with("/*") {
            rest.find("*/").map_or(rest.len(), |end| end + 2)
        } else if matches!(c, '"' | '\'' | '`') {
            string(rest, language, &mut tokens)
        } else {
            let is_blank = c.is_whitespace() && c != '\n' || c == '$';
            tokens.extend((!is_blank).then_some(Token::Symbol(c)));
            c.len_utf8()
        };
        rest = &rest[length..];
    }
    tokens
}

/// The literal that starts `text` if it has a delimiter of its choice, as `qx(...)` and `%w[...]` do, and its length.
fn quote_like(text: &str, language: Language) -> Option<(Token<'_>, usize)> {
    let (openings, runs): (&[&str], _) = match language {
        Language::Perl => (&["qx", "qq", "qw", "q"], "qx"),
        Language::Ruby => (&["%x", "%q", "%Q", "%w"], "%x"),
        Language::JavaScript if text.starts_with("$`") => (&["$"], "$"),
        _ => return None,
    };
    let opening = openings.iter().find(|opening| text.starts_with(**opening))?;
    let (inside, length) = delimited(&text[opening.len()..])?;
    Some((if *opening == runs { Token::Shell(inside) } else { Token::Text(inside, false) }, opening.len() + length))
}

/// What stands between the delimiter that starts `text` and its partner, and the length of it all.
fn delimited(text: &str) -> Option<(&str, usize)> {
    const LONGEST: usize = 1024;
    let close = match text.bytes().next()? {
        b'(' => b')',
        b'{' => b'}',
        b'[' => b']',
        same @ (b'/' | b'|' | b'#' | b'!' | b'~' | b'`') => same,
        _ => return None,
    };
    let end = unescaped_position(&text[1..text.floor_char_boundary(LONGEST)], close)?;
    Some((&text[1..=end], end + 2))
}

/// The length of the regular expression or the substitution that starts `text`. What it holds is data.
fn pattern_length(text: &str, language: Language, previous: Option<&Token>) -> Option<usize> {
    let on_one_line = |text| delimited(text).filter(|(inside, _)| !inside.contains('\n')).map(|(_, length)| length);
    if language == Language::Perl
        && let Some(rest) = text.strip_prefix('s').filter(|_| previous != Some(&Token::Symbol('-')))
    {
        let first = delimited(rest)?.1;
        // Unless they are brackets, the two parts share a delimiter.
        let second = first - usize::from(!rest.starts_with(['(', '{', '[']));
        let end = second + delimited(&rest[second..])?.1;
        let is_code = rest[end..].chars().take_while(char::is_ascii_lowercase).any(|flag| flag == 'e');
        return Some(1 + if is_code { first } else { end });
    }
    let expects_value = match previous {
        Some(Token::Symbol(symbol)) => !")]}<".contains(*symbol),
        Some(Token::Name(name)) => matches!(*name, "if" | "unless" | "and" | "or" | "split" | "return" | "m" | "qr"),
        Some(_) => false,
        None => true,
    };
    let has_patterns = matches!(language, Language::Perl | Language::Ruby | Language::JavaScript | Language::Awk);
    (has_patterns && expects_value && text.starts_with('/') && !text.starts_with("//") && !text.starts_with("/*"))
        .then(|| on_one_line(text))?
}

/// Adds the literal that starts `text`, and returns its length. One that never closes takes the rest of its line.
fn string<'a>(text: &'a str, language: Language, tokens: &mut Vec<Token<'a>>) -> usize {
    let is_triple = language == Language::Python && (text.starts_with("\"\"\"") || text.starts_with("'''"));
    let (quote, body) = text.split_at(if is_triple { 3 } else { 1 });
    let spans_lines = is_triple || quote == "`";
    let mut is_escaped = false;
    let end = body.char_indices().find(|(at, c)| {
        let ends = !is_escaped && (body[*at..].starts_with(quote) || *c == '\n' && !spans_lines);
        is_escaped = *c == '\\' && !is_escaped;
        ends
    });
    let Some((end, closer)) = end else { return text.len() };
    let is_prefix = |token: &mut Token| matches!(token, Token::Name("f" | "r" | "b" | "u" | "rf" | "fr" | "rb"));
    let prefix = tokens.pop_if(|token| language == Language::Python && is_prefix(token));
    tokens.push(match language {
        Language::Perl | Language::Ruby | Language::Php if quote == "`" => Token::Shell(&body[..end]),
        Language::Perl | Language::Ruby | Language::Php => Token::Text(&body[..end], quote == "\""),
        _ => Token::Text(&body[..end], quote == "`" || matches!(prefix, Some(Token::Name("f" | "rf" | "fr")))),
    });
    end + quote.len() + if closer == '\n' { 0 } else { quote.len() }
}
