//! A file or folder that a command acts on.

use std::sync::Arc;

use super::syntax::braces;
use super::word::{self, Word};
use crate::base::{paths, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Shows or copies the content.
    Read,
    /// Uses the content without showing it, as `source` and `grep -q` do.
    Load,
    Write,
    Delete,
    /// Moves it away.
    Move,
    Send,
    Permissions,
}

impl Action {
    /// The names that scripts use.
    pub const ALL: &[(&str, Action)] = &[
        ("read", Self::Read),
        ("load", Self::Load),
        ("write", Self::Write),
        ("delete", Self::Delete),
        ("move", Self::Move),
        ("send", Self::Send),
        ("permissions", Self::Permissions),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Access {
    pub action: Action,
    /// Normalized, and absolute unless it starts with a part that is not known. What `find` yields is
    /// a pattern with `**`.
    pub path: String,
    /// Whether its place is known. A date or process id in a name leaves it so.
    pub known: bool,
    /// Whether `path` is a wildcard pattern.
    pub glob: bool,
    /// Whether everything below a folder is affected too.
    pub recursive: bool,
    /// Whether a symlink at the end of `path` is followed, as it is for `rm -r link/` but not `rm -r link`.
    pub follows_link: bool,
    /// Whether a write keeps what the file holds, as `>>` does.
    pub appends: bool,
    /// Whether a write leaves nothing of what the file holds, as `>` and a copy do.
    pub replaces: bool,
    /// Whether it is the write of a formatter or a generator.
    pub is_refresh: bool,
    /// For a write, the new text; otherwise what the same command line wrote there earlier.
    pub content: Option<Arc<Word>>,
    /// For the destination of a copy, move or link, the path it is made from.
    pub origin: Option<String>,
}

/// `word` as a path seen from `cwd`.
pub(super) fn resolve(word: &Word, cwd: &Word) -> Word {
    let starts_anywhere = word.text.starts_with(|c| word::is_mark(c) && c != word::SOME_NAME);
    let is_relative = !starts_anywhere && !paths::is_absolute(&word.text);
    let mut path = word.with_text(paths::join(if starts_anywhere { "" } else { &cwd.text }, &word.text));
    if (word.is_unbounded() || is_relative && cwd.is_unbounded()) && !path.is_unbounded() {
        // `..` folded the unknown part away, but cannot undo it.
        path = word.with_text(format!("{}/{}", word::UNKNOWN, paths::file_name(&path.text)));
    }
    if let Some(rest) = paths::below(&path.text, "/proc/self/root") {
        path.text = format!("/{rest}");
    } else if let Some(rest) = paths::below(&path.text, "/proc/self/cwd") {
        path = word.with_text(paths::join(&cwd.text, rest));
    }
    path.glob |= is_relative && cwd.glob;
    path
}

impl Access {
    /// A target that is named outright, as by a file tool.
    pub fn named(action: Action, path: &str, cwd: &str) -> Self {
        Self::new(action, &Word::new(word::without_marks(path)), &Word::new(cwd), false)
    }

    pub(super) fn new(action: Action, word: &Word, cwd: &Word, recursive: bool) -> Self {
        let path = resolve(word, cwd);
        let glob = path.glob && path.text.contains(['*', '?', '[', '(', word::SOME_NAME]);
        let names_folder = word.text.ends_with('/') || word.text.ends_with("/.");
        Self {
            action,
            known: !path.is_unbounded(),
            glob,
            recursive: recursive || glob && path.text.contains("**"),
            follows_link: names_folder || !matches!(action, Action::Delete | Action::Move),
            path: path.text,
            appends: false,
            replaces: false,
            is_refresh: false,
            content: None,
            origin: None,
        }
    }

    /// Whether this takes in all of `place`: it names the place or a folder above it, or everything in one.
    /// A `*` in `place` stands for any one name, `?:` for any drive, and `{a,b}` for either.
    /// Letter case does not count, as it does not on many disks.
    pub fn covers(&self, place: &str) -> bool {
        let (path, place) = (text::lowercased(&self.path), text::lowercased(place));
        let mut parts = components(&path);
        while self.glob && parts.clone().next_back().is_some_and(matches_every_name) {
            parts.next_back();
        }
        self.known && reaches(parts, components(&place), self.glob)
    }

    /// Whether everything it stands for is `dir` or lies below it.
    pub fn is_within(&self, dir: &str) -> bool {
        self.known && paths::below(&self.path, dir).is_some()
    }
}

fn components(path: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    path.split(['/']).filter(|part| !part.is_empty())
}

fn matches_every_name(pattern: &str) -> bool {
    let is_stars = pattern.contains('*') && pattern.trim_matches(['*', '?']).is_empty();
    is_stars && pattern.matches('?').count() < 2 || pattern.starts_with("!(")
}

/// Whether `parts` name `place` or a folder above it.
fn reaches<'a>(
    mut parts: impl DoubleEndedIterator<Item = &'a str>,
    mut place: impl Iterator<Item = &'a str>,
    is_glob: bool,
) -> bool {
    while let Some(part) = parts.next() {
        // A search reaches a place only by its exact name: `**/*.pyc` says nothing about folders.
        if is_glob
            && part == "**"
            && let Some(last) = parts.next_back()
        {
            return place.any(|name| name == last);
        }
        let Some(name) = place.next() else { return false };
        let is_drive = name == "?:" && part.len() == 2 && part.ends_with(':');
        let fits = |name: &str| name == "*" || is_drive || part == name || is_glob && name_matches(part, name);
        let choices = name.strip_prefix('{').and_then(|name| name.strip_suffix('}'));
        if !choices.map_or_else(|| fits(name), |choices| choices.split(',').any(fits)) {
            return false;
        }
    }
    true
}

/// Matches one file name as the shell does, where only a leading dot matches a leading dot.
pub fn name_matches(pattern: &str, name: &str) -> bool {
    const LONGEST_NAME: usize = 255;
    let is_hidden = name.starts_with('.') && !pattern.starts_with('.');
    !is_hidden && pattern.len() <= LONGEST_NAME && !pattern.starts_with('!') && fast_glob::glob_match(pattern, name)
}

/// The globs without braces that `glob` stands for.
pub fn alternatives(glob: &str) -> Vec<String> {
    let mark = |c| match c {
        '{' => braces::OPEN,
        ',' => braces::COMMA,
        '}' => braces::CLOSE,
        c => c,
    };
    braces::expand(glob.chars().map(mark).collect()).unwrap_or_else(|| vec![glob.to_owned()])
}

/// Whether a shell pattern is after the files that `glob` describes: it could match one, and it spells out
/// at least half of the first name. `.en*` is after `.env`; `*.json` is not after `credentials.json`.
pub fn is_after(pattern: &str, glob: &str) -> bool {
    let spelt = |text: &str| text.chars().filter(|c| !"*?[]/".contains(*c) && !word::is_mark(*c)).count();
    // A leading `**` spells nothing, so the name after it counts as the first.
    let first = usize::from(glob.starts_with("**/"));
    let Some(lead) = components(pattern).nth(first).filter(|lead| spelt(lead) > 0) else { return false };
    // Most globs share too little with the pattern to be worth taking apart.
    let is_near = || lead.chars().take_while(|c| *c != '[').all(|c| glob.contains(c) || "*?".contains(c));
    let is_after = |glob: &str| {
        let (dir, is_tree) = glob.strip_suffix("/**").map_or((glob, false), |dir| (dir, true));
        let is_spelt = components(dir).nth(first).is_none_or(|name| 2 * spelt(lead) >= spelt(name));
        let mut parts = components(pattern);
        let fits = components(dir).all(|name| parts.next().is_some_and(|part| name_matches(part, name)));
        is_spelt && fits && parts.next().is_some() == is_tree
    };
    let is_after_any =
        || if glob.contains('{') { alternatives(glob).iter().any(|it| is_after(it)) } else { is_after(glob) };
    is_near() && spelt(pattern) > 1 && is_after_any()
}
