//! Swaps one program for another in the text of a command line.

use super::Analysis;

/// Each mention of the name costs an analysis of the whole line.
const MAX_MENTIONS: usize = 64;

/// `line` with `new` wherever it runs `old` on this machine, or `None` if some call of `old` would remain.
///
/// Expansion leaves no link from a command back to its letters. So each mention is changed on trial,
/// and the change stays only if it turns calls of `old` into as many calls of `new`.
pub fn replace_program(line: &str, old: &str, new: &str, analyse: impl Fn(&str) -> Analysis) -> Option<String> {
    let calls = |line: &str| {
        let Analysis { commands, problem, .. } = analyse(line);
        let count = |name| {
            commands
                .iter()
                .filter(|command| command.flow.is_spelt() && !command.is_remote && command.name() == name)
                .count()
        };
        problem.is_none().then(|| (count(old), count(new)))
    };
    let (mut left, mut done) = calls(line)?;
    let mut changed = line.to_owned();
    // A program of another name is unlikely to be in the same folder.
    let is_bare = |at: &usize| !line[..*at].ends_with('/');
    for at in line.rmatch_indices(old).map(|(at, _)| at).filter(is_bare).take(MAX_MENTIONS) {
        if left == 0 {
            break;
        }
        let trial = [&changed[..at], new, &changed[at + old.len()..]].concat();
        if let Some(counts) = calls(&trial).filter(|(old, new)| *old < left && old + new == left + done) {
            (changed, (left, done)) = (trial, counts);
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
