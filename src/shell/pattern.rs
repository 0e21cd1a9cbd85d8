//! Command patterns, such as `git reset --hard` and `docker|podman volume rm|prune`.

use super::command::Command;
use super::wildcard::{fits, fits_any_case};

impl Command {
    /// Whether the command fits `pattern`: the program, then its first operands in order, then options
    /// in any order. `a|b` is either, `*` is any text within a word, `...` is any number of operands,
    /// `--option=value` also checks the value, and `!--option` must be absent.
    pub fn matches(&self, pattern: &str) -> bool {
        let (program, arguments) =
            pattern.trim_ascii().split_once([' ', '\t', '\n']).unwrap_or((pattern.trim_ascii(), ""));
        !program.is_empty() && fits_any_case(program, self.name()) && self.arguments_fit(arguments, 0)
    }

    /// The same for a pattern without the program, and without the first `skipped` operands.
    pub(super) fn arguments_fit(&self, pattern: &str, skipped: usize) -> bool {
        let words = pattern.split_ascii_whitespace();
        let (flags, operands): (Vec<_>, Vec<_>) = words.partition(|word| word.starts_with(['-', '!']));
        self.operands_fit(&operands, skipped)
            && flags.iter().all(|flag| match flag.strip_prefix('!') {
                Some(absent) => !self.flag_fits(absent),
                None => self.flag_fits(flag),
            })
    }

    fn word_fits(&self, pattern: &str, text: &str) -> bool {
        if self.usage.ignores_case() { fits_any_case(pattern, text) } else { fits(pattern, text) }
    }

    fn flag_fits(&self, pattern: &str) -> bool {
        match pattern.split_once('=') {
            Some((names, value)) => self.values(names).any(|word| self.word_fits(value, &word.text)),
            None => self.has_flag(pattern),
        }
    }

    fn operands_fit(&self, patterns: &[&str], skipped: usize) -> bool {
        let mut next = skipped;
        patterns.split(|pattern| *pattern == "...").enumerate().all(|(index, run)| {
            let fits_at = |start: &usize| {
                run.iter()
                    .zip(*start..)
                    .all(|(pattern, at)| self.operand(at).is_some_and(|word| self.word_fits(pattern, &word.text)))
            };
            let last_start = if index == 0 { skipped } else { self.operands().len() };
            (next..=last_start).find(fits_at).map(|start| next = start + run.len()).is_some()
        })
    }
}
