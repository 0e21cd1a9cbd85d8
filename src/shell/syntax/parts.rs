//! Parses a long script a run of lines at a time, so that a second thread can parse while the first walks.

use super::tree::{Connector, Node, Simple};
use super::{ScriptPart, parse_part};
use crate::model::Dialect;
use crate::shell::Problem;
use crate::sys::{pool, threads};

const PART_BYTES: usize = 2 << 10;
const WORTH_A_THREAD: usize = 2 * PART_BYTES;

type Steps = Vec<(Node, Connector)>;

/// Gives `take` the commands of `text` in order; after an error, those of the complete lines before it.
pub fn parse_each(text: &str, dialect: Dialect, mut take: impl FnMut(Steps)) -> Option<Problem> {
    let mut parts = Parts { rest: text, dialect, lines_before: 0, bytes: PART_BYTES, problem: None };
    let first = parts.next();
    if parts.rest.len() < WORTH_A_THREAD {
        first.into_iter().chain(&mut parts).for_each(&mut take);
    } else {
        pool::use_huge_pages();
        threads::made_ahead(&mut parts, |rest| first.into_iter().chain(rest).for_each(&mut take));
    }
    parts.problem
}

struct Parts<'a> {
    rest: &'a str,
    dialect: Dialect,
    lines_before: usize,
    /// The least length of a part.
    bytes: usize,
    problem: Option<Problem>,
}

impl Iterator for Parts<'_> {
    type Item = Steps;

    fn next(&mut self) -> Option<Steps> {
        let mut least = self.bytes;
        // Each try is four times as long as the last, so those that fail add a third at most.
        while let Some(length) = self.rest.as_bytes().get(2 * least..).and_then(|_| line_end(self.rest, least)) {
            if let Some(steps) = self.take_if_complete(length) {
                return Some(steps);
            }
            least = 4 * length;
        }
        let text = Some(std::mem::take(&mut self.rest)).filter(|text| !text.is_empty())?;
        let tree;
        (tree, self.problem) = parse_part(text, self.part(true));
        Some(tree.into_steps())
    }
}

impl Parts<'_> {
    fn part(&self, is_last: bool) -> ScriptPart {
        ScriptPart { dialect: self.dialect, lines_before: self.lines_before, is_last }
    }

    /// The lines are complete if one more is a command by itself, and not the end of a heredoc, a list or a word.
    fn take_if_complete(&mut self, length: usize) -> Option<Steps> {
        let (text, rest) = self.rest.split_at(length);
        let lines = self.lines_before + memchr::memchr_iter(b'\n', text.as_bytes()).count();
        let (tree, None) = parse_part(&[text, ":"].concat(), self.part(false)) else { return None };
        let mut steps = tree.into_steps();
        let Node::Simple(Simple { words, line, .. }) = steps.pop()?.0 else { return None };
        let is_joined = matches!(steps.last(), Some((_, Connector::And | Connector::Or)));
        if words != [":"] || line != lines + 1 || is_joined || text.ends_with("\\\n") {
            return None;
        }
        (self.rest, self.lines_before) = (rest, lines);
        Some(steps)
    }
}

fn line_end(text: &str, from: usize) -> Option<usize> {
    memchr::memchr(b'\n', &text.as_bytes()[from..]).map(|offset| from + offset + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_script_is_the_same_in_parts_as_it_is_whole() {
        #[rustfmt::skip]
        let lines = [
            "ls -l", "a &&", "a && # more", "b ||", "c |", "d &", "e \\", "X=1 \\", "> f \\", "! \\", "time \\", "", "# it's",
            "if a; then", "else", "fi", "for x in 1; do", "done", "f()", "{", "}", "(", ")", "case x in", "a) b;;", "esac",
            "cat <<E", "cat <<'E'; :", "cat <<:", "E", ":", "echo \"a", "b\"", "echo $(a", "x=(1", "2)", "[[ a &&", "b ]]",
            "echo `a", "`", "echo é", "a; b;", "((1 +", "2))",
        ];
        let (mut random, mut cuts) = (fastrand::Rng::with_seed(1), 0);
        for _ in 0..20_000 {
            let mut line = || if random.bool() { "rm x" } else { random.choice(lines).unwrap() };
            let text = [(); 7].map(|()| line()).join("\n");
            let dialect = if random.bool() { Dialect::Bash } else { Dialect::Zsh };
            let mut parts = Parts { rest: &text, dialect, lines_before: 0, bytes: random.usize(1..8), problem: None };
            let steps = Vec::from_iter(parts.by_ref().inspect(|_| cuts += 1).flatten());
            let (whole, problem) = super::super::parse(&text, dialect);
            assert_eq!(parts.problem, problem, "{text}");
            assert_eq!(format!("{steps:?}"), format!("{:?}", whole.into_steps()), "{text}");
        }
        assert!(cuts > 30_000, "{cuts}");
    }
}
