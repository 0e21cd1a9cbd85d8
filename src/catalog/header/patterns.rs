//! Rules that are only command patterns: the `match` and `unless` lines of a header.

use crate::base::diagnostic::Diagnostic;
use crate::base::text::split_word;
use crate::shell::{Command, pattern_sieve};

/// A pattern, after the sieve for its programs.
type Sieved = (u128, String);

#[derive(Default)]
pub struct Patterns {
    /// The `unless` lines above the first rule, which hold for all.
    exceptions: Vec<Sieved>,
    rules: Vec<PatternRule>,
}

#[derive(Default)]
struct PatternRule {
    name: String,
    matches: Vec<Sieved>,
    exceptions: Vec<Sieved>,
}

impl Patterns {
    /// Takes a `rule` line, or a `match` or `unless` line for the rule above it.
    pub(super) fn add(&mut self, key: &str, value: &str) -> Result<(), Diagnostic> {
        let hint = || "write the program, its operands, then options, as in `git reset --hard`".to_owned();
        let sieved = || (pattern_sieve(value), value.to_owned());
        match (key, self.rules.last_mut()) {
            ("rule", _) => self.rules.push(PatternRule { name: split_word(value).0.into(), ..PatternRule::default() }),
            _ if value.is_empty() || value.starts_with(['-', '!']) || split_word(value).0.contains('/') => {
                return Err(Diagnostic::new("a pattern starts with the bare name of a program, or `*`").hint(hint()));
            }
            ("match", None) => return Err(Diagnostic::new("`match` needs a `rule` line above it")),
            ("match", Some(rule)) => rule.matches.push(sieved()),
            (_, Some(rule)) => rule.exceptions.push(sieved()),
            (_, None) => self.exceptions.push(sieved()),
        }
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.rules.iter().all(|rule| rule.matches.is_empty())
    }

    /// The names of the rules that `command` breaks.
    pub fn broken_by(&self, command: &Command) -> impl Iterator<Item = &str> {
        let any = |patterns: &[Sieved]| {
            patterns.iter().any(|(sieve, text)| command.may_be_among(*sieve) && command.matches(text))
        };
        let is_broken =
            move |rule: &&PatternRule| any(&rule.matches) && !any(&rule.exceptions) && !any(&self.exceptions);
        self.rules.iter().filter(is_broken).map(|rule| rule.name.as_str())
    }
}
