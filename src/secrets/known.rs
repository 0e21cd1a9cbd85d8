//! The values that the session's environment and the project's files really hold, wherever they turn up.

use super::files::{self, FileKind};
use super::named::{Care, NameKind, Style};
use super::scanner::{Scanner, Secret};
use super::{looks, urls};
use crate::base::paths;
use aho_corasick::AhoCorasick;
use std::cell::OnceCell;

/// A value is looked for by so many of its first bytes, so that it is also found where a line was cut short.
const HEAD: usize = 12;
/// From so many values on, one automaton is quicker than a search for each.
const MANY: usize = 48;
const MAX_VALUES: usize = 2000;

struct KnownValue {
    name: String,
    value: String,
    /// Judging placeholders takes a regex, so it waits until the value has turned up.
    is_real: OnceCell<bool>,
}

#[derive(Default)]
pub struct KnownValues {
    values: Vec<KnownValue>,
    automaton: OnceCell<Option<AhoCorasick>>,
}

impl KnownValues {
    /// A password that is a word counts only if the `call` names its variable.
    pub fn add_variable(&mut self, scanner: &Scanner, name: &str, value: &str, call: &str) {
        // Unlike a secret file, an environment is full of random ids.
        let care = if scanner.lists.name_kind(name) == NameKind::Other { Care::Output } else { Care::Settings };
        if value.len() >= 4 && scanner.lists.is_secret_value(name, value, Style::Variable, care) {
            value.lines().for_each(|line| self.add(name, line, || call.contains(name)));
        }
        self.add_url_passwords(scanner, value, || call.contains(name));
    }

    /// Likewise, if the `call` names the variable or the file.
    pub fn add_file(&mut self, scanner: &Scanner, path: &str, kind: FileKind, call: &str) {
        let Ok(Some(text)) = files::read_start(path) else { return };
        let is_named = |name: &str| call.contains(name) || call.contains(paths::file_name(path));
        match kind {
            FileKind::Ordinary => {
                for Secret { name, range } in scanner.find(&text, Care::Output) {
                    text[range].lines().for_each(|line| self.add(&name, line.trim(), || is_named(&name)));
                }
            }
            FileKind::Settings => {
                for found in scanner.settings(&text) {
                    self.add(found.name, &text[found.range], || is_named(found.name));
                }
                self.add_url_passwords(scanner, &text, || is_named("://"));
                let key = text.find("PRIVATE KEY-----").map_or("", |start| &text[start..]);
                let key = key.rfind("PRIVATE KEY-----").map_or(key, |end| &key[..end]);
                looks::key_like_runs(key).for_each(|run| self.add("private-key", run, || true));
            }
            FileKind::Key if files::is_public(&text) => {}
            FileKind::Key => looks::key_like_runs(&text).for_each(|run| self.add("key", run, || true)),
        }
    }

    fn add_url_passwords(&mut self, scanner: &Scanner, text: &str, is_named: impl Fn() -> bool) {
        for range in text.match_indices("://").filter_map(|(at, _)| urls::password(text, at + 3)) {
            if !text[range.clone()].contains(['$', '{']) && !scanner.lists.is_example_password(text, range.clone()) {
                self.add("url-password", &text[range], &is_named);
            }
        }
    }

    fn add(&mut self, name: &str, value: &str, is_named: impl Fn() -> bool) {
        let is_wanted = value.len() >= 4 && !value.starts_with("-----") && (looks::is_distinctive(value) || is_named());
        if is_wanted && self.values.len() < MAX_VALUES && self.values.iter().all(|known| known.value != value) {
            self.values.push(KnownValue { name: name.to_owned(), value: value.to_owned(), is_real: OnceCell::new() });
        }
    }

    /// Where `text` holds a value that cannot be there by chance.
    pub fn copied(&self, scanner: &Scanner, text: &str) -> Vec<Secret> {
        let is_telling = |Secret { name, range }: &Secret| {
            scanner.lists.name_kind(name) >= NameKind::Secret
                && range.len() >= 16
                && looks::is_random(&text[range.clone()])
        };
        let found = self.find(scanner, text).into_iter().filter(is_telling);
        found.map(|secret| Secret { name: format!("the value of {}", secret.name), ..secret }).collect()
    }

    /// Where the values are in `text`, in no order.
    pub fn find(&self, scanner: &Scanner, text: &str) -> Vec<Secret> {
        let mut found = self.as_written(scanner, text);
        let may_be_escaped =
            |known: &&KnownValue| known.value.contains(is_escapable) && looks::is_distinctive(&known.value);
        // Settings come before the many lines of keys.
        let escapable = self.values.iter().filter(may_be_escaped).take(MANY);
        found.extend(escapable.flat_map(|known| known.escaped(scanner, text)));
        found
    }

    fn as_written(&self, scanner: &Scanner, text: &str) -> Vec<Secret> {
        let heads = || self.values.iter().map(|known| &known.value.as_bytes()[..known.value.len().min(HEAD)]);
        let build = || AhoCorasick::new(heads()).ok();
        let at = |index: usize, start| self.values[index].at(scanner, text, start);
        if self.values.len() >= MANY
            && let Some(automaton) = self.automaton.get_or_init(build)
        {
            let hits = automaton.find_overlapping_iter(text);
            return hits.filter_map(|hit| at(hit.pattern().as_usize(), hit.start())).collect();
        }
        let starts = |(index, head)| memchr::memmem::find_iter(text.as_bytes(), head).map(move |start| (index, start));
        heads().enumerate().flat_map(starts).filter_map(|(index, start)| at(index, start)).collect()
    }
}

fn is_escapable(c: char) -> bool {
    c == ' ' || c.is_ascii_punctuation() && !matches!(c, '_' | '-' | '.')
}

impl KnownValue {
    /// Where the value stands with its punctuation escaped for a shell, a URL, JSON or XML.
    fn escaped(&self, scanner: &Scanner, text: &str) -> Vec<Secret> {
        let is_present = |piece: &str| memchr::memmem::find(text.as_bytes(), piece.as_bytes()).is_some();
        if !self.value.split(is_escapable).all(is_present) || scanner.is_stand_in(&self.value) {
            return Vec::new();
        }
        let spellings = |c: char| {
            let (plain, code) = (regex::escape(&c.to_string()), u32::from(c));
            let coded = format!(r#"(?i:%(?:25)?{code:x}|\\+(?:u00|x){code:x})|&#?\w{{2,4}};|'\\''|'"'"'"#);
            if is_escapable(c) { format!(r"(?:{coded}|\\*{plain}|\+)") } else { plain }
        };
        let regex = super::byte_regex(&String::from_iter(self.value.chars().map(spellings)));
        let hits = regex.iter().flat_map(|regex| regex.find_iter(text.as_bytes()));
        let escaped = hits.filter(|hit| hit.as_bytes() != self.value.as_bytes());
        escaped.map(|hit| Secret { name: self.name.clone(), range: hit.range() }).collect()
    }

    fn at(&self, scanner: &Scanner, text: &str, start: usize) -> Option<Secret> {
        let shared = text.bytes().skip(start).zip(self.value.bytes()).take_while(|(a, b)| a == b).count();
        let end = text.floor_char_boundary(start + shared);
        let joins = |c: char| c.is_alphanumeric() || c == '_';
        let goes_on = text[end..].starts_with(joins);
        // Tokens of one provider start alike, so a part counts only where the word ends with it.
        let is_enough = match shared == self.value.len() {
            true => looks::is_distinctive(&self.value) || !goes_on && !text[..start].ends_with(joins),
            false => !goes_on && shared >= self.value.len().min(192) / 4 && looks::is_random(&text[start..end]),
        };
        let is_secret = is_enough && *self.is_real.get_or_init(|| !scanner.is_stand_in(&self.value));
        is_secret.then(|| Secret { name: self.name.clone(), range: start..end })
    }
}
