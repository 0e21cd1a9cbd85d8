//! An error in a user's file: what is wrong, where, and how to fix it.

use crate::base::text::{clip, printable};
use std::fmt;
use std::ops::Range;

/// Characters of a source line shown before the fault.
const LEAD_IN: usize = 80;

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub message: String,
    pub hint: Option<String>,
    pub place: Option<Box<Excerpt>>,
}

/// The line at fault. `line` and `column` count from 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    pub file: String,
    pub line: usize,
    pub column: usize,
    width: usize,
    text: String,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), hint: None, place: None }
    }

    pub fn hint(self, hint: impl Into<Option<String>>) -> Self {
        Self { hint: hint.into(), ..self }
    }

    /// Points at the word that starts at `line` and `column`.
    pub fn at(self, file: &str, source: &str, line: usize, column: usize) -> Self {
        let text = source.lines().nth(line.saturating_sub(1)).unwrap_or_default();
        let word = text.chars().skip(column.saturating_sub(1));
        let width = word.take_while(|c| c.is_alphanumeric() || *c == '_').count();
        let place = Excerpt { file: file.into(), line, column: column.max(1), width, text: text.into() };
        Self { place: Some(Box::new(place)), ..self }
    }

    /// Points at the whole of one line.
    pub fn at_line(self, file: &str, line: usize, text: &str) -> Self {
        let place = Excerpt { file: file.into(), line, column: 1, width: text.chars().count(), text: text.into() };
        Self { place: Some(Box::new(place)), ..self }
    }

    /// Points at a range of bytes.
    pub fn at_span(self, file: &str, source: &str, span: Range<usize>) -> Self {
        let before = source.get(..span.start).unwrap_or(source);
        let line = before.matches('\n').count() + 1;
        let column = before.chars().rev().take_while(|c| *c != '\n').count() + 1;
        let mut located = self.at(file, source, line, column);
        if let (Some(place), Some(spanned)) = (&mut located.place, source.get(span)) {
            place.width = spanned.chars().take_while(|c| *c != '\n').count();
        }
        located
    }

    /// Points at `part`, which must be a slice of `source`.
    pub fn at_part(self, file: &str, source: &str, part: &str) -> Self {
        let start = part.as_ptr().addr().saturating_sub(source.as_ptr().addr());
        self.at_span(file, source, start..start + part.len())
    }

    /// The error under another heading than `error`, and with a closing line.
    pub fn render(&self, heading: &str, outcome: Option<&str>) -> String {
        let mut lines = vec![format!("{heading}: {}", clip(&self.message, 2000))];
        let gutter = " ".repeat(self.place.as_ref().map_or(1, |place| place.line.to_string().len()));
        if let Some(place) = &self.place {
            let skipped = (place.column - 1).saturating_sub(LEAD_IN);
            let shown: String = place.text.replace('\t', " ").chars().skip(skipped).collect();
            let indent = " ".repeat(place.column - 1 - skipped);
            let caret = "^".repeat(place.width.clamp(1, LEAD_IN));
            let hint = self.hint.as_ref().map(|hint| format!(" {hint}")).unwrap_or_default();
            lines.push(format!("{gutter}--> {}:{}:{}", place.file, place.line, place.column));
            lines.push(format!("{gutter} |"));
            lines.push(format!("{} | {}", place.line, clip(&shown, 2 * LEAD_IN)));
            lines.push(format!("{gutter} | {indent}{caret}{hint}"));
        } else if let Some(hint) = &self.hint {
            lines.push(format!("{gutter} = {hint}"));
        }
        lines.extend(outcome.map(|outcome| format!("{gutter} = {outcome}")));
        printable(&lines.join("\n"))
    }
}

impl fmt::Display for Diagnostic {
    /// Leaves the heading to whoever reports the error.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.render("", None)[": ".len()..])
    }
}

impl std::error::Error for Diagnostic {}
