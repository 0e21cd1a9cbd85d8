//! The keys by which a header asks for some commands or files, and is spared the rest.

use super::choose;
use crate::base::diagnostic::Diagnostic;
use crate::base::pattern::checked_glob;
use crate::base::text::split_word;
use crate::shell::{Action, Command, Effect};
use std::borrow::Cow;
use std::ops::Range;

/// What `secrets` can ask for.
const SIGNS: &[(&str, ())] =
    &[("output", ()), ("input", ()), ("masks", ()), ("sources", ()), ("files", ()), ("text", ())];

const KEYS: [&str; 5] = ["programs", "effects", "variables", "secrets", "files"];

/// One key and its words on each line. The build writes the same for the shipped rule modules.
#[derive(Default)]
pub struct Interest {
    text: Cow<'static, str>,
    /// For each of [`KEYS`], the part of the text that holds all its lines. Each event asks some fifty of these.
    parts: [Range<usize>; KEYS.len()],
}

impl Interest {
    pub fn indexed(lines: &'static str) -> Self {
        let mut interest = Self { text: Cow::Borrowed(lines), ..Self::default() };
        interest.note_lines(0);
        interest
    }

    fn note_lines(&mut self, from: usize) {
        let mut start = from;
        for end in memchr::memchr_iter(b'\n', &self.text.as_bytes()[from..]).map(|at| from + at) {
            if let Some(index) = KEYS.iter().position(|key| self.text[start..].starts_with(key)) {
                let part = &mut self.parts[index];
                *part = if part.end == 0 { start } else { part.start }..end;
            }
            start = end + 1;
        }
    }

    pub(super) fn add(&mut self, key: &str, value: &str) -> Result<(), Diagnostic> {
        let separators: &[char] = if key == "files" { &[] } else { &[',', '|'] };
        let words = value.split(|c: char| c.is_whitespace() || separators.contains(&c));
        let words: Vec<&str> = words.filter(|word| !word.is_empty()).collect();
        match key {
            "files" => check_files(value)?,
            _ if words.is_empty() => return Err(Diagnostic::new(format!("`{key}` is empty"))),
            "effects" => words.iter().try_for_each(|word| choose("effect", word, Effect::ALL).map(drop))?,
            "secrets" => words.iter().try_for_each(|word| choose("sign of secrets", word, SIGNS))?,
            _ => words.iter().try_for_each(|word| check_program(word))?,
        }
        let words = if key == "programs" { words.join(" ").to_ascii_lowercase() } else { words.join(" ") };
        let length = self.text.len();
        self.text.to_mut().extend([key, " ", &words, "\n"]);
        self.note_lines(length);
        Ok(())
    }

    /// The words of each line with this key.
    fn lines(&self, key: &'static str) -> impl Iterator<Item = &str> {
        let lines = Some(self.part(key)).filter(|part| !part.is_empty()).into_iter().flat_map(|part| part.split('\n'));
        lines.filter_map(move |line| line.strip_prefix(key)?.strip_prefix(' '))
    }

    fn part(&self, key: &'static str) -> &str {
        KEYS.iter().position(|own| *own == key).map_or("", |index| &self.text[self.parts[index].clone()])
    }

    pub fn has(&self, key: &'static str) -> bool {
        !self.part(key).is_empty()
    }

    pub fn has_word(&self, key: &'static str, word: &str) -> bool {
        self.lines(key).flat_map(str::split_ascii_whitespace).any(|own| own.eq_ignore_ascii_case(word))
    }

    /// Whether it asks for some targets and not for others.
    pub fn chooses_targets(&self) -> bool {
        self.has("files") || self.has_word("secrets", "files") || self.has_word("secrets", "text")
    }

    /// The test for commands that `programs`, `effects` or `variables` asks for, or might, as a word is not known.
    pub fn commands(&self) -> Option<impl Fn(&Command) -> bool> {
        let programs: Vec<&str> = self.lines("programs").collect();
        let effects = self.lines("effects").flat_map(str::split_ascii_whitespace);
        let effects: Vec<Effect> = effects.filter_map(|word| choose("effect", word, Effect::ALL).ok()).collect();
        let variables: Vec<&str> = self.lines("variables").flat_map(str::split_ascii_whitespace).collect();
        (programs.len() + effects.len() + variables.len() > 0).then_some(move |command: &Command| {
            // Scripts on disk are full of programs in variables, such as `$(CC)`.
            !command.is_name_known() && command.flow.is_spelt()
                || effects.iter().any(|effect| command.has_effect(*effect))
                || command.env.iter().any(|(name, _)| variables.iter().any(|glob| fast_glob::glob_match(glob, name)))
                || programs.iter().any(|entries| is_listed(entries, command))
                || command.script.as_ref().is_some_and(|script| {
                    programs.iter().flat_map(|it| it.split(' ')).any(|it| it.contains('.') && is_listed(it, script))
                })
        })
    }

    /// The globs that `files` gives for this action.
    pub fn globs(&self, action: Action) -> impl Iterator<Item = &str> {
        let lines = self.lines("files").filter_map(|line| line.split_once(' '));
        let is_for_it =
            move |actions: &str| actions.split([',', '|']).any(|word| word.eq_ignore_ascii_case(action.name()));
        lines.filter(move |(actions, _)| is_for_it(actions)).flat_map(|(_, globs)| globs.split_ascii_whitespace())
    }
}

/// Hundreds of entries meet each command, so only those that hold its name or a wildcard are taken apart.
fn is_listed(entries: &str, command: &Command) -> bool {
    let name = command.name().to_ascii_lowercase();
    let name = Some(&*name).filter(|name| !name.is_empty() && entries.contains(name));
    let named = name.into_iter().flat_map(|name| memchr::memmem::find_iter(entries.as_bytes(), name));
    named.chain(memchr::memchr_iter(b'*', entries.as_bytes())).any(|at| {
        let start = memchr::memrchr(b' ', &entries.as_bytes()[..at]).map_or(0, |space| space + 1);
        let entry = entries[start..].split(' ').next().unwrap_or_default();
        let (program, subcommand) = entry.split_once(':').map_or((entry, None), |(name, word)| (name, Some(word)));
        let may_be = |wanted: &str| {
            command
                .subcommand()
                .is_some_and(|word| !word.known || wanted.split('|').any(|name| name.eq_ignore_ascii_case(&word.text)))
        };
        command.matches(program) && subcommand.is_none_or(may_be)
    })
}

fn check_program(word: &str) -> Result<(), Diagnostic> {
    if word.contains(['/', '"', '\'', ']', ';']) {
        let hint = "list bare names, as in `npm yarn git:push`".to_owned();
        return Err(Diagnostic::new(format!("`{word}` is not the name of a program")).hint(hint));
    }
    Ok(())
}

/// `read,write GLOB...`
fn check_files(value: &str) -> Result<(), Diagnostic> {
    let (actions, globs) = split_word(value);
    actions.split([',', '|']).try_for_each(|word| choose("action", word, Action::ALL).map(drop))?;
    if globs.is_empty() {
        return Err(Diagnostic::new("`files` needs actions, then globs, as in `read,write *.pem`"));
    }
    globs.split_whitespace().try_for_each(|glob| match glob.split('/').next().filter(|name| name.starts_with('$')) {
        Some(name) if name.starts_with("$env:") => Ok(()),
        Some(name) => choose("place", name, &[("$config_dir", ()), ("$state_dir", ()), ("$rhook_path", ())]),
        None => checked_glob(glob).map(drop).map_err(Diagnostic::new),
    })
}
