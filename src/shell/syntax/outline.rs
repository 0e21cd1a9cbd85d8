//! Finds the expansions and heredocs of a script without parsing it.
//!
//! The parser reads what a substitution holds again for each one around it, and a heredoc letter by letter. So it is
//! given the outline of a script, in which a numbered mark stands for each, and the walk parses a substitution when it
//! gets there.

use std::borrow::Cow;
use std::fmt::Write;

use super::pieces::{Pieces, Quoting, Span};
use crate::shell::Problem;

/// Stands on both sides of a number.
const MARK: char = '\u{FDE7}';

#[derive(Default)]
pub struct Outline<'a> {
    pub text: Cow<'a, str>,
    /// What each mark stands for, and whether that is a heredoc. It is taken when it is put back.
    parts: Vec<Option<(&'a str, bool)>>,
    /// Where the lines of the script end, in characters of the outline, as the parser counts.
    line_ends: Vec<usize>,
    lines_before: usize,
}

impl<'a> Outline<'a> {
    pub fn of(script: &'a str, spans: &[Span], lines_before: usize) -> Self {
        let mut outline = Self { lines_before, ..Self::default() };
        let (mut text, mut done, mut characters) = (String::new(), 0, 0);
        let end = Span { range: script.len()..script.len(), is_heredoc: false };
        for (index, Span { range, is_heredoc }) in spans.iter().chain([&end]).enumerate() {
            for line in script[done..range.start].split_inclusive('\n') {
                characters += line.chars().count();
                outline.line_ends.extend(line.ends_with('\n').then_some(characters - 1));
            }
            if spans.is_empty() {
                return Self { text: script.into(), ..outline };
            }
            text.push_str(&script[done..range.start]);
            if index < spans.len() {
                let (part, start) = (&script[range.clone()], text.len());
                let _ = write!(text, "{MARK}{index}{MARK}{}", if *is_heredoc { "\n" } else { "" });
                outline.line_ends.extend(memchr::memchr_iter(b'\n', part.as_bytes()).map(|_| characters));
                outline.parts.push(Some((part, *is_heredoc)));
                characters += text[start..].chars().count();
            }
            done = range.end;
        }
        Self { text: text.into(), ..outline }
    }

    pub fn line(&self, character: usize) -> usize {
        1 + self.lines_before + self.line_ends.partition_point(|end| *end < character)
    }

    /// `text` with what its marks stand for.
    pub fn restore(&mut self, text: String, is_heredoc: bool) -> String {
        if self.parts.is_empty() || !text.contains(MARK) {
            return text;
        }
        let text = if is_heredoc { text.trim_end_matches('\n') } else { &text };
        let mut part = |number: &str| {
            let part = self.parts.get_mut(number.parse::<usize>().ok()?)?;
            Some(part.take_if(|(_, kind)| *kind == is_heredoc)?.0)
        };
        text.split(MARK)
            .enumerate()
            .filter_map(|(at, piece)| if at % 2 == 0 { Some(piece) } else { part(piece) })
            .collect()
    }

    /// Whether the parser found each mark where it was expected.
    pub fn is_restored(&self) -> bool {
        self.parts.iter().all(Option::is_none)
    }
}

/// The heredocs, and the expansions that hold more, outside of all others.
pub fn spans(script: &str) -> Result<Vec<Span>, Problem> {
    let mut spans = Vec::new();
    if memchr::memchr3(b'$', b'<', b'(', script.as_bytes()).is_some() {
        match Pieces::new(script, Quoting::None).skip_commands(Some(&mut spans)) {
            // The parser says better what is wrong.
            Err(Problem::Syntax(_)) | Ok(()) => {}
            Err(limit) => return Err(limit),
        }
    }
    Ok(spans)
}
