//! What each shipped rule module asks for, so that an event need not read the headers of the others.

use std::collections::BTreeSet;
use std::{fs, io};

/// The header keys that choose a module, besides those that name programs.
const KEYS: &[&str] = &["effects", "files", "secrets", "variables"];

/// A Rust expression with an entry for each file of the stdlib.
pub fn table() -> io::Result<String> {
    let sources = crate::embed::files("stdlib")?.into_iter().map(fs::read_to_string);
    let interests: Vec<String> = sources.map(|source| Ok(interest(&source?))).collect::<io::Result<_>>()?;
    Ok(format!("&{interests:?}"))
}

/// The choosing lines of a header as `catalog::Interest` holds them, with the programs that its patterns name.
fn interest(source: &str) -> String {
    let (mut lines, mut programs) = (String::new(), BTreeSet::new());
    for (key, value) in source.lines().filter_map(|line| line.strip_prefix("//!")?.split_once(':')) {
        match key.trim() {
            "match" => programs.extend(programs_of(value)),
            "programs" => programs.extend(value.split_whitespace().map(str::to_owned)),
            key if KEYS.contains(&key) => lines += &format!("{key} {}\n", value.trim()),
            _ => {}
        }
    }
    if programs.is_empty() {
        lines
    } else {
        format!("programs {}\n{lines}", Vec::from_iter(programs).join(" ").to_lowercase())
    }
}

/// `git|jj push --force` gives `git:push` and `jj:push`.
fn programs_of(pattern: &str) -> impl Iterator<Item = String> {
    let mut words = pattern.split_whitespace().filter(|word| !word.starts_with(['-', '!']));
    let (programs, subcommand) = (words.next().unwrap_or_default(), words.next());
    let subcommand = subcommand.filter(|word| *word != "..." && !word.contains('*'));
    programs.split('|').map(move |name| subcommand.map_or_else(|| name.to_owned(), |word| format!("{name}:{word}")))
}
