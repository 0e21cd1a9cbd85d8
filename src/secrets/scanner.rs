//! Looks for prefixes first, and compiles a format's regex only once one of its prefixes turns up.

use super::formats::{byte_regex, is_token_byte};
use super::lists::Lists;
use super::named::{Assignment, Care};
use super::prefixes::{FormatLine, FormatTable, HashedPrefix, Mention, Prefix};
use super::{looks, urls};
use crate::base::pattern::Regex;
use crate::sys::threads;
use std::borrow::Cow::Borrowed;
use std::cell::{Cell, OnceCell};
use std::ops::Range;
use std::sync::OnceLock;

static SHIPPED: FormatTable = include!(concat!(env!("OUT_DIR"), "/formats.rs"));

/// A format is tried at this many places with a regex that is quick to build. Then one that is quick
/// to run searches all the rest, so that no text takes more than linear time.
const MAX_ATTEMPTS: usize = 128;
/// How far the quick-building regex looks. What may reach further is left to the other too.
const WINDOW: usize = 1024;
/// How much text is searched for prefixes at a time, which bounds the memory for text that is full of them.
const STRIPE: usize = 2 << 20;
/// How much of that a thread takes at a time.
const PART: usize = 32 << 10;
const WORTH_A_THREAD: usize = 256 << 10;
/// How much of a value is searched for placeholders. In a whole private key any word may turn up by chance.
const PLACEHOLDER_REACH: usize = 128;

const URL_PASSWORD: &str = "url-password";
/// The format of what a program is given on its command line. Manuals are full of those, so commits may hold them.
const ARGUMENT: &str = "password-argument";
/// What the placeholders for values under secret names are filed under.
const NAMED_VALUE: &str = "named-value";

#[derive(Clone, Debug, PartialEq)]
pub struct Finding {
    pub rule: &'static str,
    /// Where the value lies in the text.
    pub range: Range<usize>,
}

/// A value of any kind, with the name of its variable or format.
#[derive(Clone, Debug, PartialEq)]
pub struct Secret {
    pub name: String,
    pub range: Range<usize>,
}

impl Secret {
    /// `part` is a slice of `text`.
    pub fn within(text: &str, part: &str, name: &str) -> Self {
        let start = part.as_ptr().addr() - text.as_ptr().addr();
        Self { name: name.to_owned(), range: start..start + part.len() }
    }
}

/// In order, with those that overlap joined. Of two that start together, the earlier in the list gives the name.
pub fn merged(text: &str, mut secrets: Vec<Secret>) -> Vec<Secret> {
    secrets.sort_by_key(|secret| secret.range.start);
    secrets.dedup_by(|later, earlier| joins(&mut earlier.range, &later.range));
    // In `KEY:value` the key may be a secret too, which the mask of the value must not show.
    for index in 1..secrets.len() {
        let (before, Secret { name, range }) = (secrets[index - 1].range.clone(), &mut secrets[index]);
        let touching = text.floor_char_boundary((before.start + 1).saturating_sub(name.len()));
        if !text[before.end..range.start].contains(&**name) && text[touching..range.start].contains(&**name) {
            NAMED_VALUE.clone_into(name);
        }
    }
    secrets
}

/// Widens `earlier` to take in `later`, if they overlap.
fn joins(earlier: &mut Range<usize>, later: &Range<usize>) -> bool {
    let overlaps = later.start < earlier.end;
    if overlaps {
        earlier.end = earlier.end.max(later.end);
    }
    overlaps
}

pub struct Scanner {
    pub lists: Lists,
    table: FormatTable,
    /// For each format of the table, from when one of its prefixes first turns up.
    formats: Vec<OnceCell<Box<Format>>>,
    least_runs: Vec<OnceLock<usize>>,
}

struct Format {
    line: FormatLine<'static>,
    attempts: Cell<usize>,
    quick_to_build: OnceCell<regex_lite::Regex>,
    quick_to_run: OnceCell<regex::bytes::Regex>,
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

impl Scanner {
    /// `added` is a valid formats file, which adds to the shipped one.
    pub(super) fn new(added: &'static str, lists: Lists) -> Self {
        let table = SHIPPED.clone().with(added);
        let (formats, least_runs) = table.formats.iter().map(|_| Default::default()).unzip();
        Self { lists, formats, least_runs, table }
    }

    /// The values in `text` that have a known format, in order and without overlap.
    pub fn scan(&self, text: &str) -> Vec<Finding> {
        self.in_formats(text, None)
    }

    /// Those, and the values that are secret by the name or the option that they follow.
    pub fn find(&self, text: &str, care: Care) -> Vec<Secret> {
        let named = if care == Care::Settings { self.settings(text) } else { self.lists.assignments(text, care) };
        let named = named.into_iter().filter(|one| care == Care::Stored || !self.is_stand_in(&text[one.range.clone()]));
        let formats = self.in_formats(text, Some(care)).into_iter().map(|one| (one.rule, one.range));
        let all = formats.chain(named.map(|one| (one.name, one.range)));
        merged(text, all.map(|(name, range)| Secret { name: name.to_owned(), range }).collect())
    }

    /// The secret values of a settings file, placeholders included. A password that repeats another setting, as the
    /// name of a database, is a default.
    pub(super) fn settings<'a>(&self, text: &'a str) -> Vec<Assignment<'a>> {
        let mut found = self.lists.assignments(text, Care::Settings);
        let is_word = |one: &Assignment| !looks::is_distinctive(&text[one.range.clone()]);
        if found.iter().any(is_word) {
            let starts = std::collections::BTreeSet::from_iter(found.iter().map(|one| one.range.start));
            let values =
                text.lines().filter_map(|line| Some(line.split_once(['=', ':'])?.1.trim_matches([' ', '"', '\''])));
            let plain = values.filter(|value| !starts.contains(&Secret::within(text, value, "").range.start));
            let plain = std::collections::BTreeSet::from_iter(plain);
            found.retain(|one| !is_word(one) || !plain.contains(&text[one.range.clone()]));
        }
        found
    }

    /// The prefixes in `text` that pass the tests which need no regex, as ordinary text seldom does.
    fn mentions(&self, text: &str) -> impl Iterator<Item = Mention> {
        let (table, least_runs) = (&self.table, &self.least_runs);
        let is_likely = move |&Mention { format, start, length }: &Mention| {
            let (line, after) = (&table.formats[format], start + length);
            may_start(line, text, start)
                && if line.name == URL_PASSWORD && text[..after].ends_with("://") {
                    urls::password(text, after).is_some()
                } else {
                    let run = text.as_bytes().get(after..after + least_runs[format].get_or_init(|| line.least_run()));
                    run.is_some_and(|run| run.iter().all(|byte| is_token_byte(*byte)))
                }
        };
        let in_stripe = move |start: usize| {
            let end = text.len().min(start + STRIPE);
            let range = |part: usize| start + part * PART..end.min(start + (part + 1) * PART);
            let find = |part: usize| table.find(text.as_bytes(), range(part), is_likely);
            match (end - start).div_ceil(PART) {
                parts if end - start >= WORTH_A_THREAD => threads::map_on_two(parts, find),
                parts => (0..parts).map(find).collect(),
            }
        };
        (0..text.len()).step_by(STRIPE).flat_map(in_stripe).flatten()
    }

    fn in_formats(&self, text: &str, care: Option<Care>) -> Vec<Finding> {
        // For each format, the place before which no match starts.
        let mut resume_at = vec![0; self.formats.len()];
        let mut found = Vec::new();
        for Mention { format: index, start, length } in self.mentions(text) {
            let format = self.formats[index].get_or_init(|| Format::new(self.table.formats[index]).into());
            let resume_at = &mut resume_at[index];
            if start < *resume_at || care.is_none() && format.line.name == ARGUMENT {
                continue;
            }
            let mut keep =
                |hit: Match| found.extend(self.judge(format, text, hit, care).map(|finding| (finding, index)));
            match format.attempt(text, start, length) {
                Attempt::Missed => {}
                Attempt::Matched(hit) => {
                    *resume_at = hit.rest.end;
                    keep(hit);
                }
                Attempt::Undecided => {
                    *resume_at = usize::MAX;
                    format.search(text, start).filter(|hit| may_start(&format.line, text, hit.start)).for_each(keep);
                }
            }
        }
        // Of two formats for one value the later line is the more particular: a GitHub token in a header.
        found.sort_by_key(|(finding, index)| (finding.range.start, usize::MAX - index));
        let mut findings: Vec<Finding> = found.into_iter().map(|(finding, _)| finding).collect();
        findings.dedup_by(|later, earlier| joins(&mut earlier.range, &later.range));
        findings
    }

    /// Whether a value under a secret name is a placeholder or a well-known default.
    pub fn is_stand_in(&self, value: &str) -> bool {
        self.is_placeholder(&[NAMED_VALUE], value)
    }

    /// Whether `value` only stands in for a secret, by the lines that are for one of `rules`.
    fn is_placeholder(&self, rules: &[&str], value: &str) -> bool {
        let head = &value[..value.floor_char_boundary(PLACEHOLDER_REACH)];
        let lines =
            self.table.placeholders.iter().filter(|line| line.list.split('|').any(|name| rules.contains(&name)));
        lines.into_iter().any(|line| Regex::cached(line.regex).is_ok_and(|regex| regex.is_match(head)))
    }

    fn judge(&self, format: &Format, text: &str, hit: Match, care: Option<Care>) -> Option<Finding> {
        let whole_characters =
            |range: Range<usize>| text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end);
        let before = text.as_bytes()[..hit.start].iter().rev().take(if format.line.is_infix() { WINDOW } else { 0 });
        let start =
            hit.start - before.take_while(|byte| byte.is_ascii_alphanumeric() || b"_.~-".contains(byte)).count();
        let range = whole_characters(hit.group.clone().unwrap_or(start..hit.rest.end));
        let variable = &text[whole_characters(hit.group.unwrap_or(hit.rest))];
        // As in `app:app@db`, the default of a development database.
        let repeats_its_name = text[start..range.start].strip_suffix(':').is_some_and(|name| name.ends_with(variable));
        let (rule, is_stored) = (format.line.name, care == Some(Care::Stored));
        let is_secret = match rule {
            _ if range.is_empty() => false,
            ARGUMENT | URL_PASSWORD if is_stored => !variable.starts_with(['$', '[']),
            ARGUMENT => looks::is_distinctive(variable) && !self.is_placeholder(&[NAMED_VALUE, rule], variable),
            URL_PASSWORD if self.lists.is_example_password(text, range.clone()) => false,
            _ => !repeats_its_name && !self.is_placeholder(&["*", rule], variable),
        };
        is_secret.then_some(Finding { rule, range })
    }
}

impl Format {
    fn new(line: FormatLine<'static>) -> Self {
        let (quick_to_build, quick_to_run) = Default::default();
        Self { line, attempts: Cell::new(0), quick_to_build, quick_to_run }
    }

    fn attempt(&self, text: &str, start: usize, prefix_length: usize) -> Attempt {
        let after = start + prefix_length;
        let window = &text[after..text.floor_char_boundary(after + WINDOW)];
        let is_cut = after + window.len() < text.len();
        let is_one_word = || window.bytes().all(is_token_byte);
        self.attempts.update(|count| count + 1);
        if self.attempts.get() > MAX_ATTEMPTS || (is_cut && is_one_word()) {
            return Attempt::Undecided;
        }
        let compile = || regex_lite::Regex::new(&format!("^(?:{})", self.line.regex)).expect("formats are validated");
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
        let regex =
            self.quick_to_run.get_or_init(|| byte_regex(&self.line.whole_regex()).expect("formats are validated"));
        regex.captures_iter(&text.as_bytes()[from..]).filter_map(move |groups| {
            let range = |index| groups.get(index).map(|group| from + group.start()..from + group.end());
            Some(Match { start: range(0)?.start, rest: range(1)?, group: range(2) })
        })
    }
}

fn may_start(line: &FormatLine, text: &str, start: usize) -> bool {
    line.is_infix() || starts_word(text, start)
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
