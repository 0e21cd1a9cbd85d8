//! The program facts: those of `stdlib/programs`, which the build indexes, and those that people add.

mod format;

use self::format::Line;
pub use self::format::{Entry, Fact, Mistake, Verb, parse};
use super::command::Command;
use super::word::Word;

/// Sorted by key, and otherwise as written.
static SHIPPED: &[Entry] = &include!(concat!(env!("OUT_DIR"), "/programs.rs"));

/// The entries from a user's file and from a project's.
#[derive(Clone, Copy, Default)]
pub struct AddedFacts<'a> {
    pub user: &'a [Entry],
    pub project: &'a [Entry],
}

impl AddedFacts<'_> {
    /// The added entries come first, as the first to speak of an option counts.
    pub(super) fn entries(self, key: &str) -> impl Iterator<Item = Entry> {
        let shipped = &SHIPPED[SHIPPED.partition_point(|entry| entry.key < key)..];
        let added = self.user.iter().chain(self.project).filter(move |entry| entry.key == key);
        added.chain(shipped.iter().take_while(move |entry| entry.key == key)).copied()
    }

    /// The entries for a program. One that has none counts as what it is without its version, or as `git-*`.
    pub(super) fn of_program(self, name: &str) -> Vec<Entry> {
        let name = name.to_ascii_lowercase();
        let unversioned = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.');
        let family = name.split_once('-').map(|(family, _)| format!("{family}-*"));
        let keys = [&*name, unversioned].into_iter().chain(family.as_deref());
        let found = keys.map(|key| Vec::from_iter(self.entries(key))).find(|entries| !entries.is_empty());
        found.into_iter().flatten().chain(self.entries("*")).filter(|entry| entry.line.languages.is_empty()).collect()
    }

    /// What the program does whatever its arguments are.
    pub(super) fn always(self, name: &str) -> impl Iterator<Item = &'static Fact> {
        let is_general = |entry: &Entry| entry.path.is_empty() && entry.line.condition.is_empty();
        self.of_program(name).into_iter().filter(is_general).flat_map(|entry| entry.line.facts)
    }
}

/// A fact of a line that is about this command's program or subcommand.
#[derive(Clone, Copy, Debug)]
pub struct Trait {
    pub fact: &'static Fact,
    pub line: &'static Line,
    /// How many of the operands are the subcommands that the line names.
    pub depth: usize,
}

impl Trait {
    /// The index of the first operand that it is about.
    pub fn start(&self) -> usize {
        let number = self.fact.argument.split(['.', ':']).next().and_then(|number| number.parse().ok());
        (self.depth + number.unwrap_or(1_usize)).saturating_sub(1)
    }
}

impl Command {
    /// Whether the `if` or `unless` of a line holds.
    pub(super) fn meets(&self, condition: &str, depth: usize) -> bool {
        let Some((kind, patterns)) = condition.split_once(' ') else { return true };
        patterns.split(" or ").any(|pattern| self.arguments_fit(pattern, depth)) == (kind == "if")
    }

    pub(super) fn traits(&self, verb: Verb) -> impl Iterator<Item = &Trait> {
        self.usage.traits.iter().filter(move |it| it.fact.verb == verb && self.meets(it.line.condition, it.depth))
    }

    /// The traits whose conditions hold.
    pub(super) fn all_traits(&self) -> impl Iterator<Item = &Trait> {
        self.usage.traits.iter().filter(|it| self.meets(it.line.condition, it.depth))
    }

    pub(super) fn does(&self, verb: Verb) -> bool {
        self.traits(verb).next().is_some()
    }

    /// The word after the verb.
    pub(super) fn detail(&self, verb: Verb) -> Option<&'static str> {
        self.traits(verb).next().map(|it| it.fact.argument)
    }

    /// Whether a line of facts says `is` and this tag.
    pub fn is(&self, tag: &str) -> bool {
        self.traits(Verb::Is).any(|it| it.fact.argument == tag)
    }

    /// Each fact that holds, with the file and line that state it.
    pub fn explanation(&self) -> impl Iterator<Item = (String, &'static str, usize)> {
        let telling = self.all_traits().filter(|it| it.fact.verb != Verb::Takes);
        telling.map(|it| (it.fact.word(), it.line.file, it.line.number))
    }

    /// The words that a trait is about, or with a pattern the part of them that its `*` stands for.
    pub(super) fn chosen(&self, it: &Trait) -> Vec<Word> {
        let (sources, patterns) = it.fact.argument.split_once(':').unwrap_or((it.fact.argument, ""));
        let own = || self.operands().take(self.usage.own_operands);
        let words = sources.split('|').flat_map(|source| match source {
            "input" => Vec::from_iter(self.input.as_deref()),
            "last" => Vec::from_iter(own().skip(it.depth).last()),
            _ if source.starts_with('-') => self.values(source).collect(),
            _ if let Some(name) = source.strip_prefix('$') => Vec::from_iter(self.env_value(name)),
            _ if source.parse::<u8>().is_ok() => Vec::from_iter(own().nth(it.start())),
            _ => own().skip(it.start()).collect(),
        });
        if patterns.is_empty() {
            return words.cloned().collect();
        }
        let parts = |word: &Word| -> Vec<Word> {
            let part = |line: &str| patterns.split('|').find_map(|pattern| starred(pattern, line.trim_start()));
            word.text.lines().filter_map(part).map(|part| word.with_text(part)).collect()
        };
        words.flat_map(parts).collect()
    }
}

/// What the `*` of `pattern` stands for in `text`. Before it, case is ignored and `?` is any one character.
fn starred(pattern: &str, text: &str) -> Option<String> {
    let (head, tail) = pattern.split_once('*')?;
    let (start, rest) = text.split_at_checked(head.len())?;
    let fits = head.bytes().zip(start.bytes()).all(|(want, byte)| want == b'?' || want.eq_ignore_ascii_case(&byte));
    fits.then(|| rest.strip_suffix(tail).map(str::to_owned))?
}
