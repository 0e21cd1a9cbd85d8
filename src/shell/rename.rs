//! Swaps one program for another in the text of a command line.

use std::sync::Arc;

use super::programs::Verb;
use super::{Analysis, Command};

/// Each mention of the name costs an analysis of the whole line.
const MAX_MENTIONS: usize = 64;

/// Stands for the replacement on trial, as that may itself run the old program.
const STAND_IN: &str = "rhook-stand-in";

/// `line` with the plain words `new` wherever it runs `old` on this machine, or `None` if some call would remain.
///
/// Expansion leaves no link from a command back to its letters. So each mention is changed on trial,
/// and the change stays only if it turns calls of `old` into as many calls of the stand-in, with its words apart.
pub fn replace_program(line: &str, old: &str, new: &str, analyse: impl Fn(&str) -> Analysis) -> Option<String> {
    let has_arguments = new.contains(' ');
    let stand_in = if has_arguments { &format!("{STAND_IN} {STAND_IN}") } else { STAND_IN };
    let wrapper = new.split_once(&format!(" {old}")).map_or("", |(wrapper, _)| wrapper);
    let calls = |line: &str| {
        let Analysis { commands, problem, .. } = analyse(line);
        let own = || commands.iter().filter(|command| command.flow.is_spelt() && !command.is_remote);
        // `uv run pytest` is already what `pytest` is to become.
        let is_wrapped = |command: &Command| {
            let outer = commands[..command.index].iter().rev();
            outer.take_while(|it| Arc::ptr_eq(&it.source, &command.source)).any(|it| it.matches(wrapper))
        };
        let is_whole = |command: &Command| !has_arguments || command.args.first().is_some_and(|it| it.text == STAND_IN);
        // What follows `python -m` is a module, and no other program can take its place.
        let is_module = own()
            .filter(|it| it.does(Verb::Interprets))
            .any(|command| command.values_for("command").chain(command.subcommand()).any(|word| word.text == STAND_IN));
        let left = own().filter(|command| command.name() == old && !is_wrapped(command)).count();
        let done = own().filter(|command| command.name() == STAND_IN && is_whole(command)).count();
        (problem.is_none() && !is_module).then_some((left, done))
    };
    let (mut left, mut done) = calls(line)?;
    let (mut tried, mut changed) = (line.to_owned(), line.to_owned());
    // A program of another name is unlikely to be in the same folder.
    let is_bare = |at: &usize| !line[..*at].ends_with('/');
    for at in line.rmatch_indices(old).map(|(at, _)| at).filter(is_bare).take(MAX_MENTIONS) {
        if left == 0 {
            break;
        }
        let trial = [&tried[..at], stand_in, &tried[at + old.len()..]].concat();
        if let Some(counts) = calls(&trial).filter(|(old, new)| *old < left && old + new == left + done) {
            (tried, (left, done)) = (trial, counts);
            changed.replace_range(at..at + old.len(), new);
        }
    }
    (left == 0).then_some(changed)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shell::{NoDisk, Surroundings, analyse};

    #[test]
    fn every_call_changes_and_no_other_mention_does() {
        // `@` marks a call.
        let parts = [
            "@ install",
            "CI=1 @ run npm",
            "sudo -u npm @ test > npm.log",
            "sh -c '@ test # npm'",
            "echo \"npm $(@ root)\"",
            "for n in 1 2; do @ ls; done",
            "git commit -m 'npm é'",
            "pnpm add npm-check",
            "ssh build npm test",
        ];
        let around = Surroundings { cwd: "/p", home: "/h", temp: "/tmp", project: "/p", disk: &NoDisk };
        let mut random = fastrand::Rng::with_seed(4);
        for _ in 0..100 {
            let joint = random.choice([" && ", "; ", "\n", " | "]).unwrap();
            let line = Vec::from_iter((0..random.usize(1..5)).map(|_| random.choice(parts).unwrap())).join(joint);
            let changed = replace_program(&line.replace('@', "npm"), "npm", "pnpm", |line| analyse(line, &around));
            assert_eq!(changed, Some(line.replace('@', "pnpm")));
        }
    }
}
