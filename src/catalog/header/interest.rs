//! The keys by which a header asks for some commands or files, and is spared the rest.

use super::choose;
use super::wishes::{Interest, Wanted, Wish, words};
use crate::base::diagnostic::Diagnostic;
use crate::base::pattern::checked_glob;
use crate::base::text::split_word;
use crate::base::wildcard::{fits_any_case, sieve_bits};
use crate::shell::{Action, Command, Effect};

/// What `secrets` can ask for.
const SIGNS: &[(&str, ())] =
    &[("output", ()), ("input", ()), ("masks", ()), ("sources", ()), ("files", ()), ("text", ())];

impl Interest {
    fn has(&self, list: Wanted) -> bool {
        !self.list(list).is_empty()
    }

    /// Whether `secrets` has this word.
    pub fn has_sign(&self, sign: &str) -> bool {
        self.list(Wanted::Signs).iter().any(|wish| wish.word == sign)
    }

    /// Whether it asks for some commands and not for others.
    pub fn chooses_commands(&self) -> bool {
        self.names_commands() || self.has(Wanted::Matched) || self.has_sign("sources")
    }

    /// Whether it asks for some targets and not for others.
    pub fn chooses_targets(&self) -> bool {
        self.has(Wanted::Files) || self.has_sign("files") || self.has_sign("text")
    }

    fn names_commands(&self) -> bool {
        self.has(Wanted::Programs) || self.has(Wanted::Effects) || self.has(Wanted::Variables)
    }

    /// The test for commands that `programs`, `effects` or `variables` asks for, or might, as a word is not known.
    pub fn commands(&self) -> impl Fn(&Command) -> bool {
        let effects = self.list(Wanted::Effects).iter().map(|wish| choose("effect", &wish.word, Effect::ALL));
        let effects = effects.flatten().fold(0, |all, effect| all | effect.bit());
        let (takes_unknown, variables) = (self.names_commands(), self.list(Wanted::Variables));
        move |command| {
            let is_set = |glob: &Wish| command.env.iter().any(|(name, _)| fast_glob::glob_match(&*glob.word, name));
            // Scripts on disk are full of programs in variables, such as `$(CC)`.
            takes_unknown && !command.is_name_known() && command.flow.is_spelt()
                || command.has_any_effect(effects)
                || variables.iter().any(is_set)
                || self.lists_program(Wanted::Programs, command)
        }
    }

    /// False if no `match` line can fit.
    #[inline]
    pub fn may_match(&self, command: &Command) -> bool {
        self.lists_program(Wanted::Matched, command)
    }

    #[inline(always)]
    fn lists_program(&self, list: Wanted, command: &Command) -> bool {
        let is_listed = |command: &Command, is_script: bool| is_among(self.list(list), command, is_script);
        command.may_be_among(self.sieve)
            && (is_listed(command, false) || command.script.as_ref().is_some_and(|it| is_listed(it, true)))
    }

    /// The globs that `files` gives for this action.
    pub fn globs(&self, action: Action) -> impl Iterator<Item = &str> {
        let is_for_it = move |line: &&Wish| words(&line.detail).any(|word| word.eq_ignore_ascii_case(action.name()));
        self.list(Wanted::Files).iter().filter(is_for_it).flat_map(|line| line.word.split_ascii_whitespace())
    }
}

#[inline(never)]
fn is_among(programs: &[Wish], command: &Command, is_script: bool) -> bool {
    let may_be = |subcommands: &str| {
        let word = command.subcommand();
        subcommands.is_empty() || word.is_some_and(|it| !it.known || fits_any_case(subcommands, &it.text))
    };
    let own = sieve_bits(command.name());
    let alike = programs[programs.partition_point(|wish| wish.sieve < own)..].iter().take_while(|it| it.sieve == own);
    let wildcards = programs.iter().rev().take_while(|wish| wish.sieve == u128::MAX);
    alike.chain(wildcards).any(|Wish { word, detail, .. }| {
        fits_any_case(word, command.name())
            // Only a name with an ending surely means a script.
            && (!is_script || word.contains('.'))
            && may_be(detail)
    })
}

/// Checks a line with one of the choosing keys.
pub fn check(key: &str, value: &str) -> Result<(), Diagnostic> {
    match key {
        "files" => check_files(value),
        _ if words(value).next().is_none() => Err(Diagnostic::new(format!("`{key}` is empty"))),
        "effects" => words(value).try_for_each(|word| choose("effect", word, Effect::ALL).map(drop)),
        "secrets" => words(value).try_for_each(|word| choose("sign of secrets", word, SIGNS)),
        _ => words(value).try_for_each(check_program),
    }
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
