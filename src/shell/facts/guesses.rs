//! Second readings of a command, for a variable, an option or a wrapper that rhook knows nothing about.

use std::sync::Arc;

use crate::shell::command::Command;
use crate::shell::programs::{AddedFacts, Verb};
use crate::shell::syntax::pieces::name_length;
use crate::shell::word::Word;

/// The words of other commands that this one may amount to.
pub fn guesses(command: &Command, facts: AddedFacts) -> Vec<Vec<Word>> {
    [named_by_variable, wrapped_by_unknown, with_option_value]
        .iter()
        .filter_map(|guess| guess(command, facts))
        .collect()
}

/// `$PYTHON` and `$GIT_BIN` most likely hold the program that they are called after.
fn named_by_variable(command: &Command, facts: AddedFacts) -> Option<Vec<Word>> {
    let mut words = command.source.split(' ').take_while(|_| !command.is_name_known());
    let variable = words.find_map(|word| word.trim_start_matches('"').strip_prefix('$'))?.trim_start_matches('{');
    let name = variable[..name_length(variable)].to_ascii_lowercase();
    let program = ["_bin", "_cmd", "_exe", ""].iter().find_map(|ending| name.strip_suffix(ending)).map(Word::new)?;
    has_facts(&program, facts).then(|| [program].into_iter().chain(command.args.iter().cloned()).collect())
}

fn has_facts(word: &Word, facts: AddedFacts) -> bool {
    facts.of_program(crate::base::paths::file_name(&word.text)).iter().any(|entry| entry.key != "*")
}

/// An unknown program that is given a command line, as in `mywrap -p prod git push`.
fn wrapped_by_unknown(command: &Command, facts: AddedFacts) -> Option<Vec<Word>> {
    const MOST_OWN_OPERANDS: usize = 4;
    let starts = command.usage.operands.iter().take(MOST_OWN_OPERANDS).filter(|at| *at + 1 < command.args.len());
    let is_command = |at: &&usize| {
        let (program, args) = (command.args[**at].clone(), || command.args[**at + 1..].to_vec());
        has_facts(&program, facts)
            && Command::new(program, args(), command.cwd.clone(), Arc::clone(&command.source), facts)
                .does(Verb::Unmistakable)
    };
    let at = starts.filter(|_| !command.usage.has_facts).find(is_command)?;
    Some(command.args[*at..].to_vec())
}

/// An unlisted option may take the word after it, which was read as the subcommand or as the program to run.
fn with_option_value(command: &Command, facts: AddedFacts) -> Option<Vec<Word>> {
    let at = command.usage.doubtful?;
    let place = command.usage.operands.iter().position(|index| *index == at)?;
    let is_plain_name = |word: &Word| {
        word.text.starts_with(|c: char| c.is_ascii_lowercase())
            && word.text.chars().all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
    };
    let later = command.args[at + 1..].iter().filter(|arg| !arg.text.starts_with('-'));
    let is_likely = match command.traits(Verb::Wraps).chain(command.traits(Verb::Evaluates)).next() {
        Some(it) if command.operand(it.start()).is_none_or(|program| has_facts(program, facts)) => false,
        Some(_) => {
            let is_value = !is_plain_name(&command.args[at]) || command.args[at].text.contains(':');
            later.clone().next().is_some() && (is_value || later.take(3).any(|word| has_facts(word, facts)))
        }
        None if command.all_traits().any(|it| it.fact.verb == Verb::NothingElse) => false,
        None if command.all_traits().any(|it| it.fact.takes_operands() && it.fact.verb != Verb::Recipes) => false,
        None => (place + 1..place + 4).filter_map(|at| command.operand(at)).any(is_plain_name),
    };
    let joined = Word::join(&command.args[at - 1..=at], "=");
    let words = [&command.program].into_iter().chain(&command.args[..at - 1]).chain([&joined]);
    is_likely.then(|| words.chain(&command.args[at + 1..]).cloned().collect())
}
