//! What a header asks for, taken apart. The build does so for the shipped scripts, with this file.

use crate::base::wildcard::sieve_bits;
use std::borrow::Cow;

/// The header keys that choose commands or files.
pub const CHOOSING_KEYS: [&str; 5] = ["programs", "effects", "variables", "secrets", "files"];

/// The lists of an [`Interest`].
#[derive(Clone, Copy)]
pub enum Wanted {
    /// Names in lower case, each with the subcommands that count.
    Programs,
    /// The same for the programs that `match` lines start with.
    Matched,
    Effects,
    Variables,
    /// The words of `secrets`.
    Signs,
    /// The globs of a line, with its actions.
    Files,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Wish {
    pub word: Cow<'static, str>,
    pub detail: Cow<'static, str>,
    /// The [`sieve_bits`] of the word.
    pub sieve: u128,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Interest {
    /// Each in the order of the sieves.
    pub lists: [Cow<'static, [Wish]>; Wanted::Files as usize + 1],
    /// Those of all its programs. Each command meets some fifty headers, and most need only this.
    pub sieve: u128,
}

impl Interest {
    /// Takes a header line, of whatever key.
    pub fn add(&mut self, key: &str, value: &str) {
        match key {
            "programs" => {
                let split = |word| str::split_once(word, ':').unwrap_or((word, ""));
                words(value).map(split).for_each(|(name, subcommand)| self.push(Wanted::Programs, name, subcommand));
            }
            "match" => {
                let mut operands = value.split_whitespace().filter(|word| !word.starts_with(['-', '!']));
                let names = operands.next().unwrap_or_default();
                let subcommands = operands.next().filter(|word| *word != "..." && !word.contains('*'));
                names.split('|').for_each(|name| self.push(Wanted::Matched, name, subcommands.unwrap_or_default()));
            }
            "effects" => words(value).for_each(|word| self.push(Wanted::Effects, word, "")),
            "variables" => words(value).for_each(|word| self.push(Wanted::Variables, word, "")),
            "secrets" => words(value).for_each(|word| self.push(Wanted::Signs, word, "")),
            "files" => {
                let (actions, globs) = value.split_once(char::is_whitespace).unwrap_or((value, ""));
                self.push(Wanted::Files, globs, actions);
            }
            _ => {}
        }
    }

    fn push(&mut self, list: Wanted, word: &str, detail: &str) {
        let keeps_case = matches!(list, Wanted::Variables | Wanted::Files);
        let word = if keeps_case { word.to_owned() } else { word.to_ascii_lowercase() };
        let sieve = sieve_bits(&word);
        if matches!(list, Wanted::Programs | Wanted::Matched) {
            self.sieve |= sieve;
        }
        let wishes = self.lists[list as usize].to_mut();
        let place = wishes.partition_point(|wish| wish.sieve <= sieve);
        wishes.insert(place, Wish { word: word.into(), detail: detail.to_owned().into(), sieve });
    }

    pub fn list(&self, list: Wanted) -> &[Wish] {
        &self.lists[list as usize]
    }
}

pub fn words(value: &str) -> impl Iterator<Item = &str> {
    value.split(|c: char| c.is_whitespace() || matches!(c, ',' | '|')).filter(|word| !word.is_empty())
}
