//! Puts the pieces of a command together into its arguments and redirections.

use super::strings::bare;
use super::{PowerShellText, Walker};
use crate::shell::syntax::powershell::{Ast, Kind};
use crate::shell::syntax::tree::Redirection;
use crate::shell::windows::{self, Argument, items};
use crate::shell::word::Word;

/// Typographic dashes start a parameter too.
const DASHES: [char; 4] = ['-', '–', '—', '―'];

fn text_of(piece: &Ast) -> Option<&str> {
    if let Kind::BareWord(text) = &piece.kind { Some(text) } else { None }
}

fn is_redirection(text: &str) -> bool {
    text.trim_start_matches(|c: char| c == '*' || c.is_ascii_digit()).starts_with(['>', '<'])
}

/// How many of the pieces are one word.
fn word_length(pieces: &[&Ast]) -> usize {
    let is_group = |piece: &Ast| matches!(piece.kind, Kind::Paren(_) | Kind::ScriptBlockExpression(_));
    let stands_alone = match text_of(pieces[0]) {
        Some(".") => pieces.get(1).is_some_and(|next| text_of(next).is_none()),
        Some(text) => matches!(text, "," | "&") || is_redirection(text),
        None => !matches!(pieces[0].kind, Kind::Variable(_) | Kind::SubExpression(_)),
    };
    let goes_on =
        |[last, next]: &[&Ast; 2]| last.span.end == next.span.start && text_of(next) != Some(",") && !is_group(next);
    if stands_alone { 1 } else { 1 + pieces.array_windows().take_while(|pair| goes_on(pair)).count() }
}

impl PowerShellText<'_> {
    /// The first argument is the name, unless that is `&` or `.`.
    pub(super) fn arguments(self, walker: &mut Walker, pieces: &[&Ast]) -> (Vec<Argument>, Vec<Redirection>) {
        let (mut arguments, mut redirections, mut rest) = (Vec::new(), Vec::new(), pieces);
        while let Some(first) = rest.first() {
            let word = rest.split_off(..word_length(rest)).unwrap_or_default();
            let mut next_value = |walker: &mut Walker| match rest {
                [] => Vec::new(),
                _ => self.word(walker, rest.split_off(..word_length(rest)).unwrap_or_default()),
            };
            match (text_of(first), arguments.last_mut()) {
                (Some(","), Some(last)) => match last {
                    Argument::Value(list) => {
                        *last = Argument::List([std::mem::take(list), next_value(walker)].concat())
                    }
                    Argument::List(list) | Argument::Block(list) | Argument::Parameter(_, Some(list)) => {
                        list.extend(next_value(walker));
                    }
                    Argument::Parameter(word, None) | Argument::Verbatim(word) => {
                        word.append(&Word::join([&Word::new("")].into_iter().chain(&next_value(walker)), ","));
                    }
                },
                (Some(operator), _) if is_redirection(operator) => {
                    let file = if operator.contains('&') { Vec::new() } else { next_value(walker) };
                    redirections.push(windows::redirection(operator, &Word::join(&file, " ")));
                }
                (Some("--%"), _) => {
                    let line = Vec::from_iter(word[1..].iter().map(|piece| self.of(piece))).concat();
                    arguments.push(Argument::Verbatim(walker.with_percents(&line)));
                }
                (Some(name), Some(_)) if name.starts_with(DASHES) && name.contains(char::is_alphabetic) => {
                    let text = Word::join(&self.word(walker, word), " ");
                    let text = text.with_text(text.text.replacen(DASHES, "-", 1));
                    arguments.push(match text.text.split_once(':').filter(|_| name.contains(':')) {
                        Some((head, _)) if name.ends_with(':') && word.len() == 1 => {
                            Argument::Parameter(Word::new(head), Some(next_value(walker)))
                        }
                        Some((head, value)) => Argument::Parameter(Word::new(head), Some(vec![text.with_text(value)])),
                        None => Argument::Parameter(text, None),
                    });
                }
                _ => match (&first.kind, word.len()) {
                    (Kind::Variable(name), 1) if name.starts_with('@') => {
                        arguments.extend(self.value(walker, first).into_iter().map(Argument::of));
                    }
                    (Kind::ScriptBlockExpression(body), _) => {
                        let piped = walker.input.as_deref().map(items);
                        arguments.push(Argument::Block(self.block(walker, body, piped)));
                    }
                    _ => arguments.push(Argument::Value(self.word(walker, word))),
                },
            }
        }
        (arguments, redirections)
    }

    fn word(self, walker: &mut Walker, pieces: &[&Ast]) -> Vec<Word> {
        let mut piece = |piece: &Ast| match &piece.kind {
            Kind::BareWord(text) => vec![bare(text)],
            // As in `@types/node`.
            Kind::Variable(name) if name.starts_with('@') => vec![Word::new(name)],
            _ => self.value(walker, piece),
        };
        match pieces {
            [only] => piece(only),
            _ => vec![Word::join(&Vec::from_iter(pieces.iter().map(|it| Word::join(&piece(it), " "))), "")],
        }
    }
}
