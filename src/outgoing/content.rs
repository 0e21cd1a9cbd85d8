//! The pieces of outgoing content, and where in them something was found.

use crate::base::text;
use crate::secrets::{Finding, Scanner};
use crate::shell;
use crate::sys::files;
use std::io::{self, Read};
use std::ops::Range;
use std::rc::Rc;

pub const MAX_BYTES: usize = 16 << 20;
/// Like git, this takes a NUL within so many bytes as the sign of a binary file.
pub const SNIFFED_BYTES: usize = 8000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Added,
    /// Also a file that only moves to another folder.
    Changed,
    Deleted,
    /// A message, a body or the name of a ref.
    Text,
}

/// The lines that one commit adds to one file, or one text.
#[derive(Clone, Debug)]
pub struct Part {
    pub kind: Kind,
    /// The path below the root, or what the text is.
    pub name: String,
    /// Empty for what is yet to be committed.
    pub commit: String,
    pub text: String,
    /// The lines that the same change takes out of the file.
    pub removed: String,
    /// The secrets in `text`, if it was scanned while git went on writing.
    pub secrets: Option<Vec<Finding>>,
    /// False if it goes out only for some values of a word that is known at run time.
    pub is_certain: bool,
    /// For each run of added lines: how many lines of `text` come before it, and its line number in the file.
    pub(super) hunks: Vec<(usize, usize)>,
}

#[derive(Default)]
pub struct Outgoing {
    /// The top of the worktree. Empty where the content is bound for no repository on this machine.
    pub root: String,
    /// The top of the main worktree.
    pub project: String,
    /// Whether a commit or a push is among the commands.
    pub records: bool,
    pub(super) posts: bool,
    pub parts: Vec<Part>,
    /// The paths that the commits would record, deleted ones too. `None` if they could not be read.
    pub committed_paths: Option<Vec<String>>,
    /// Why some content is missing from `parts`.
    pub gaps: Vec<String>,
    pub(super) scanner: Option<Rc<Scanner>>,
    size: usize,
}

pub struct Hit<'a, T> {
    pub part: &'a Part,
    pub value: &'a str,
    /// What the search said of it.
    pub detail: T,
    pub is_in_path: bool,
    line: Option<usize>,
}

impl Part {
    pub(super) fn new(kind: Kind, name: impl Into<String>, text: String) -> Self {
        Self {
            kind,
            name: name.into(),
            commit: String::new(),
            text,
            removed: String::new(),
            secrets: None,
            is_certain: true,
            hunks: Vec::new(),
        }
    }

    pub(super) fn set_text(&mut self, text: String) {
        (self.text, self.secrets) = (text, None);
    }

    /// The same, with its lines numbered from the first.
    pub(super) fn numbered(self) -> Self {
        Self { hunks: vec![(0, 1)], ..self }
    }

    /// The number in the file of a line of `text`, which counts from 0.
    pub(super) fn line_number(&self, index: usize) -> Option<usize> {
        let (first, number) = self.hunks[..self.hunks.partition_point(|(first, _)| *first <= index)].last()?;
        Some(number + index - first)
    }

    /// The path, or what the text is, with the line and commit.
    pub fn place(&self, line: Option<usize>) -> String {
        let name = text::printable(&shell::display(&self.name)).replace('\n', "\\n");
        let line = line.map(|line| format!(":{line}")).unwrap_or_default();
        match self.commit.get(..7) {
            Some(commit) if self.kind == Kind::Text => format!("{name} of commit {commit}"),
            Some(commit) => format!("{name}{line} in commit {commit}"),
            None => format!("{name}{line}"),
        }
    }
}

impl<T> Hit<'_, T> {
    pub fn place(&self) -> String {
        if self.is_in_path { format!("the path {}", self.part.place(None)) } else { self.part.place(self.line) }
    }
}

impl Outgoing {
    /// What `search` finds, in order, in each text and each path that is not deleted. With a text it is given the part.
    pub fn search<'a, T>(&'a self, search: impl Fn(&str, Option<&Part>) -> Vec<(Range<usize>, T)>) -> Vec<Hit<'a, T>> {
        let mut hits = Vec::new();
        for part in self.parts.iter().filter(|part| part.kind != Kind::Deleted) {
            let path = if part.kind == Kind::Text { "" } else { &part.name };
            for (text, is_in_path) in [(path, true), (&part.text, false)] {
                let (mut index, mut counted) = (0, 0);
                for (range, detail) in
                    if text.is_empty() { Vec::new() } else { search(text, (!is_in_path).then_some(part)) }
                {
                    let range = text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end);
                    index += memchr::memchr_iter(b'\n', &text.as_bytes()[counted..range.start]).count();
                    counted = range.start;
                    hits.push(Hit { part, value: &text[range], detail, is_in_path, line: part.line_number(index) });
                }
            }
        }
        hits
    }

    /// Each file that is added or changed.
    pub fn paths(&self) -> impl Iterator<Item = Hit<'_, ()>> {
        let files = self.parts.iter().filter(|part| matches!(part.kind, Kind::Added | Kind::Changed));
        files.map(|part| Hit { part, value: &part.name, detail: (), is_in_path: false, line: None })
    }

    pub(super) fn of(root: &str, project: &str) -> Self {
        Self { root: root.to_owned(), project: project.to_owned(), ..Self::default() }
    }

    /// How much more text may be added.
    pub(super) fn room(&self) -> usize {
        MAX_BYTES.saturating_sub(self.size)
    }

    pub(super) fn add(&mut self, part: Part) {
        self.size += part.text.len();
        if self.size > MAX_BYTES {
            self.note_overflow();
        }
        self.parts.push(part);
    }

    pub(super) fn note_overflow(&mut self) {
        self.note_gap(format!("there is more than {} of text", files::size_name(MAX_BYTES as u64)));
    }

    pub(super) fn note_gap(&mut self, cause: String) {
        if !self.gaps.contains(&cause) {
            self.gaps.push(cause);
        }
    }

    /// The text of a file, as far as there is room. A binary file has none, nor has a folder or a missing file.
    pub(super) fn read(&mut self, path: &str) -> String {
        let read = || -> io::Result<Vec<u8>> {
            if !std::fs::metadata(path)?.is_file() {
                return Ok(Vec::new());
            }
            let ((mut file, size), mut bytes) = (files::open(path)?, Vec::new());
            bytes.reserve(SNIFFED_BYTES.min(size as usize));
            file.by_ref().take(SNIFFED_BYTES as u64).read_to_end(&mut bytes)?;
            if bytes.contains(&0) {
                return Ok(Vec::new());
            }
            // One byte more than fits shows that there was too much.
            let wanted = (size as usize).min(self.room() + 1);
            bytes.truncate(wanted);
            bytes.reserve(wanted - bytes.len());
            file.take((wanted - bytes.len()) as u64).read_to_end(&mut bytes)?;
            Ok(bytes)
        };
        let cause = match files::optional(read()) {
            Ok(None) if path.contains('\u{fffd}') => "its name is not UTF-8".to_owned(),
            Ok(bytes) => return lossy(bytes.unwrap_or_default()),
            Err(error) => error.to_string(),
        };
        self.note_gap(format!("cannot read {}: {cause}", text::printable(path)));
        String::new()
    }
}

pub(super) fn lossy(bytes: Vec<u8>) -> String {
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())
}
