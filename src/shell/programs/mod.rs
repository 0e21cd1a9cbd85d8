//! The program facts: those of `stdlib/programs`, which the build indexes, and those that people add.

mod format;

use self::format::Line;
pub use self::format::{Fact, FactEntry, FactMistake, Verb, parse};

/// Sorted by key, and otherwise as written.
static SHIPPED: &[FactEntry] = &include!(concat!(env!("OUT_DIR"), "/programs.rs"));
/// The [`head`] of each key. A search among the keys themselves would fault in a page at each step.
static HEADS: [u64; SHIPPED.len()] = {
    let (mut heads, mut index) = ([0; SHIPPED.len()], 0);
    while index < heads.len() {
        heads[index] = head(SHIPPED[index].key);
        index += 1;
    }
    heads
};

/// The entries from a user's file and from a project's.
#[derive(Clone, Copy, Default)]
pub struct AddedFacts<'a> {
    pub user: &'a [FactEntry],
    pub project: &'a [FactEntry],
}

impl AddedFacts<'_> {
    /// The added entries come first, as the first to speak of an option counts.
    pub(super) fn entries(self, key: &str) -> impl Iterator<Item = FactEntry> {
        let added = self.user.iter().chain(self.project).filter(move |entry| entry.key == key);
        added.chain(shipped(key)).copied()
    }

    /// The entries for a program. One that has none counts as what it is without its version, or as `git-*`.
    pub(super) fn of_program(self, name: &str) -> Vec<FactEntry> {
        let name = name.to_ascii_lowercase();
        let mut found = Vec::with_capacity(8);
        let mut add = |key: &str| {
            self.entries(key).for_each(|entry| found.push(entry));
            !found.is_empty()
        };
        let _ = add(&name)
            || add(name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.'))
            || name.split_once('-').is_some_and(|(family, _)| add(&[family, "-*"].concat()));
        add("*");
        found.retain(|entry| entry.line.languages.is_empty());
        found
    }

    /// What the program does whatever its arguments are.
    pub(super) fn always(self, name: &str) -> impl Iterator<Item = &'static Fact> + use<> {
        let is_general = |entry: &FactEntry| entry.path.is_empty() && entry.line.condition.is_empty();
        self.of_program(name).into_iter().filter(is_general).flat_map(|entry| entry.line.facts)
    }

    pub(super) fn always_does(self, name: &str, verb: Verb) -> bool {
        self.always(name).any(|fact| fact.verb == verb)
    }

    /// The program that a name such as `cmd.type` or `usual.shell` stands for.
    pub(super) fn called_by(self, name: &str) -> Option<&'static str> {
        self.always(name).find(|fact| fact.verb == Verb::Calls).map(|fact| fact.argument)
    }
}

fn shipped(key: &str) -> &'static [FactEntry] {
    let wanted = head(key);
    let start = HEADS.partition_point(|head| *head < wanted);
    let alike = &SHIPPED[start..][..HEADS[start..].iter().take_while(|head| **head == wanted).count()];
    if [alike.first(), alike.last()].iter().flatten().all(|entry| entry.key == key) {
        return alike;
    }
    let rest = &alike[alike.partition_point(|entry| entry.key < key)..];
    &rest[..rest.partition_point(|entry| entry.key == key)]
}

/// The first bytes of a key, as a number that sorts as they do.
const fn head(key: &str) -> u64 {
    let (mut bytes, mut index) = ([0; size_of::<u64>()], 0);
    while index < bytes.len() && index < key.len() {
        bytes[index] = key.as_bytes()[index];
        index += 1;
    }
    u64::from_be_bytes(bytes)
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
