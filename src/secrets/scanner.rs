//! Looks for prefixes first, and compiles a format's regex only once one of its prefixes turns up.

use super::formats::{Line, PLACEHOLDER};
use super::prefixes::Prefixes;
use crate::base::pattern::Regex;
use std::borrow::Cow;
use std::cell::{Cell, OnceCell};
use std::ops::Range;

/// A format is tried at this many places with a regex that is quick to build. Then one that is quick
/// to run searches all the rest, so that no text takes more than linear time.
const MAX_ATTEMPTS: usize = 128;
/// How far the quick-building regex looks. What may reach further is left to the other too.
const WINDOW: usize = 1024;
/// How much of a value is searched for placeholders. In a whole private key any word may turn up by chance.
const PLACEHOLDER_REACH: usize = 128;

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: &'static str,
    /// Where the value lies in the text.
    pub range: Range<usize>,
}

pub struct Scanner {
    formats: Vec<Format>,
    placeholders: Vec<Line<'static>>,
    prefixes: Prefixes,
}

struct Format {
    line: Line<'static>,
    attempts: Cell<usize>,
    quick_to_build: OnceCell<Box<regex_lite::Regex>>,
    quick_to_run: OnceCell<Box<regex::bytes::Regex>>,
}

/// Where a format matched: the prefix and the rest, the rest alone, and the format's own group.
struct Match {
    start: usize,
    rest: Range<usize>,
    group: Option<Range<usize>>,
}

enum Attempt {
    Missed,
    Matched(Match),
    Undecided,
}

/// A linear-time regex for long text. It works on bytes, so its classes are ASCII.
pub fn byte_regex(pattern: &str) -> Result<regex::bytes::Regex, String> {
    regex::bytes::RegexBuilder::new(pattern).unicode(false).build().map_err(|error| {
        let error = error.to_string();
        let cause = error.lines().last().unwrap_or_default().trim_start_matches("error: ");
        format!("`{pattern}` is not a valid regex: {cause}")
    })
}

impl Scanner {
    /// `files` hold valid formats.
    pub(super) fn new(files: &[&'static str]) -> Self {
        let mut scanner = Self { formats: Vec::with_capacity(96), placeholders: Vec::new(), prefixes: Prefixes::new() };
        for line in files.iter().flat_map(|file| file.lines()).filter_map(Line::parse) {
            if line.name == PLACEHOLDER {
                scanner.placeholders.push(line);
                continue;
            }
            line.prefixes().for_each(|prefix| scanner.prefixes.add(prefix, scanner.formats.len()));
            scanner.formats.push(Format {
                line,
                attempts: Cell::new(0),
                quick_to_build: OnceCell::new(),
                quick_to_run: OnceCell::new(),
            });
        }
        scanner
    }

    /// The secrets in `text`, in order and without overlap.
    pub fn scan(&self, text: &str) -> Vec<Finding> {
        // For each format, the place before which no match starts.
        let mut resume_at = vec![0; self.formats.len()];
        let mut found = Vec::new();
        self.prefixes.find(text.as_bytes(), |index, start, length| {
            let (format, resume_at) = (&self.formats[index], &mut resume_at[index]);
            if start < *resume_at || !starts_word(text, start) {
                return;
            }
            let mut keep = |hit: Match| found.extend(self.judge(format, text, hit).map(|finding| (finding, index)));
            match format.attempt(text, start, length) {
                Attempt::Missed => {}
                Attempt::Matched(hit) => {
                    *resume_at = hit.rest.end;
                    keep(hit);
                }
                Attempt::Undecided => {
                    *resume_at = usize::MAX;
                    format.search(text, start).filter(|hit| starts_word(text, hit.start)).for_each(keep);
                }
            }
        });
        // Of two formats for one value the later line is the more particular: a GitHub token in a header.
        found.sort_by_key(|(finding, index)| (finding.range.start, usize::MAX - index));
        let mut findings: Vec<Finding> = found.into_iter().map(|(finding, _)| finding).collect();
        findings.dedup_by(|later, earlier| {
            let overlaps = later.range.start < earlier.range.end;
            if overlaps {
                earlier.range.end = earlier.range.end.max(later.range.end);
            }
            overlaps
        });
        findings
    }

    pub fn redact<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let (mut safe, mut copied) = (String::new(), 0);
        for Finding { rule, range } in self.scan(text) {
            safe.extend([&text[copied..range.start], "[redacted ", rule, "]"]);
            copied = range.end;
        }
        if safe.is_empty() { text.into() } else { (safe + &text[copied..]).into() }
    }

    /// Whether `value` only stands in for a secret of the format `rule`.
    fn is_placeholder(&self, rule: &str, value: &str) -> bool {
        let head = &value[..value.floor_char_boundary(PLACEHOLDER_REACH)];
        let applies = |line: &&Line| line.list.split('|').any(|name| name == "*" || name == rule);
        self.placeholders
            .iter()
            .filter(applies)
            .any(|line| Regex::cached(line.regex).is_ok_and(|regex| regex.is_match(head)))
    }

    fn judge(&self, format: &Format, text: &str, hit: Match) -> Option<Finding> {
        let whole_characters =
            |range: Range<usize>| text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end);
        let range = whole_characters(hit.group.clone().unwrap_or(hit.start..hit.rest.end));
        let variable = &text[whole_characters(hit.group.unwrap_or(hit.rest))];
        // As in `app:app@db`, the default of a development database.
        let repeats_its_name =
            text[hit.start..range.start].strip_suffix(':').is_some_and(|name| name.ends_with(variable));
        let is_secret = !range.is_empty() && !repeats_its_name && !self.is_placeholder(format.line.name, variable);
        is_secret.then_some(Finding { rule: format.line.name, range })
    }
}

impl Format {
    fn attempt(&self, text: &str, start: usize, prefix_length: usize) -> Attempt {
        let after = start + prefix_length;
        let window = &text[after..text.floor_char_boundary(after + WINDOW)];
        let is_cut = after + window.len() < text.len();
        let is_one_word = || window.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.+/=:%~".contains(&byte));
        self.attempts.update(|count| count + 1);
        if self.attempts.get() > MAX_ATTEMPTS || (is_cut && is_one_word()) {
            return Attempt::Undecided;
        }
        let compile =
            || regex_lite::Regex::new(&format!("^(?:{})", self.line.regex)).expect("formats are validated").into();
        let Some(groups) = self.quick_to_build.get_or_init(compile).captures(window) else { return Attempt::Missed };
        let range = |index| groups.get(index).map(|group| after + group.start()..after + group.end());
        match range(0) {
            // A match that ends near the edge might have gone on.
            Some(rest) if !is_cut || rest.len() < WINDOW / 2 => {
                Attempt::Matched(Match { start, rest, group: range(1) })
            }
            _ => Attempt::Undecided,
        }
    }

    fn search<'a>(&'a self, text: &'a str, from: usize) -> impl Iterator<Item = Match> + 'a {
        let regex = self
            .quick_to_run
            .get_or_init(|| byte_regex(&self.line.whole_regex()).expect("formats are validated").into());
        regex.captures_iter(&text.as_bytes()[from..]).filter_map(move |groups| {
            let range = |index| groups.get(index).map(|group| from + group.start()..from + group.end());
            Some(Match { start: range(0)?.start, rest: range(1)?, group: range(2) })
        })
    }
}

/// Whether a prefix at `start` is more than the end of a longer word. An escape such as `\n` or `%3D` ends a word.
fn starts_word(text: &str, start: usize) -> bool {
    let (before, after) = text.as_bytes().split_at(start);
    match before {
        _ if !after[0].is_ascii_alphanumeric() => true,
        [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', b'0'..=b'9', _] => true,
        _ => !before.last().is_some_and(u8::is_ascii_alphanumeric),
    }
}
