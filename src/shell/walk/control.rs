//! Lists, pipelines, branches and loops.

use std::sync::Arc;

use super::scope::Changes;
use super::status::ExitStatus;
use super::{COMMAND_COST, ValueChoice, Walker};
use crate::base::wildcard::fits;
use crate::model::Dialect;
use crate::shell::command::{Command, Effect};
use crate::shell::flow::{Outlet, Premise};
use crate::shell::programs::Verb;
use crate::shell::syntax::tree::{Connector, Node};
use crate::shell::syntax::zsh::NAME_JOINER;
use crate::shell::word::{SOME_NAME, Word};

type Joined = (Node, Connector);

impl Walker<'_> {
    /// Walks the node, and leaves its result in `self.status`.
    pub(super) fn node(&mut self, node: &Node) {
        self.status = ExitStatus::default();
        if !self.spend(COMMAND_COST / 8) {
            return;
        }
        match node {
            Node::Simple(simple) => self.for_each_choice(|walker| walker.simple(simple)),
            Node::List(steps) => self.within(|walker| walker.steps(steps)),
            Node::Pipeline(commands) => self.pipeline(commands),
            Node::Function { name, body } => self.define(name, body),
            Node::Redirected { body, redirections } => self.redirected_group(redirections, body),
            _ => self.nested(|walker| walker.compound(node)),
        }
    }

    fn compound(&mut self, node: &Node) {
        match node {
            Node::Not(inner) => {
                self.node(inner);
                self.status = std::mem::take(&mut self.status).negated();
            }
            Node::Group(body) => self.node(body),
            Node::Subshell(body) => {
                self.subshell(|walker| walker.node(body));
                self.status.leaves = false;
            }
            Node::Arithmetic(expression) => {
                self.arithmetic(expression);
                let constant = expression.trim().parse::<i64>().ok().map(|number| number != 0);
                self.status = ExitStatus { constant, is_test: true, ..ExitStatus::default() };
            }
            Node::Test(words) => {
                self.for_each_choice(|walker| {
                    let words: Vec<Word> = words.iter().map(|word| walker.string(word)).collect();
                    walker.status = ExitStatus::of_test(&words, &walker.cwd());
                });
            }
            Node::If { arms, otherwise } => self.conditional(arms, otherwise),
            _ => {
                self.within(|walker| match node {
                    Node::While { condition, body } => walker.repeat(condition, body),
                    Node::For { variable, items, body } => walker.each(variable, items, body),
                    Node::Case { subject, arms } => walker.case(subject, arms),
                    _ => {}
                });
                self.status = ExitStatus::default();
            }
        }
    }

    fn conditional(&mut self, arms: &[(Node, Node)], otherwise: &Node) {
        let (mut branches, mut after) = (Vec::new(), Vec::new());
        self.within(|walker| {
            for (index, (condition, body)) in arms.iter().enumerate() {
                walker.node(condition);
                let status = std::mem::take(&mut walker.status);
                (walker.flow.connector, walker.flow.is_conditional) = (Connector::Sequence, true);
                let result = walker.foregone(&status);
                if result != Some(false) {
                    branches.push(walker.branch_if(&status.if_true, |walker| walker.node(body)));
                }
                if result == Some(true) {
                    return;
                }
                walker.flow.assume(&status.if_false);
                if index == 0 {
                    after = if walker.status.leaves { status.if_false } else { Vec::new() };
                }
            }
            branches.push(walker.branch(|walker| walker.node(otherwise)));
        });
        self.scope.merge(&branches);
        // After `if ! cd app; then exit; fi`, the condition was false.
        self.flow.assume(&after);
        self.status = ExitStatus::default();
    }

    fn case(&mut self, subject: &str, arms: &[(Vec<String>, Node)]) {
        let outer = std::mem::take(&mut self.choice);
        let subject = self.string(subject);
        let is_test = std::mem::replace(&mut self.choice, outer).count <= 1 && subject.known;
        let mut branches = vec![Changes::new()];
        for (patterns, body) in arms {
            let patterns: Vec<Word> = patterns.iter().map(|pattern| self.string(pattern)).collect();
            let is_simple = patterns.iter().all(|it| it.known && !it.text.contains(['?', '[', '(']));
            let constant = is_simple.then(|| patterns.iter().any(|pattern| fits(&pattern.text, &subject.text)));
            let result = self.foregone(&ExitStatus { constant, is_test, ..ExitStatus::default() });
            if result != Some(false) {
                branches.push(self.branch_if(&[], |walker| walker.node(body)));
            }
            if result == Some(true) {
                branches.remove(0);
                return self.scope.merge(&branches);
            }
        }
        if arms.last().is_some_and(|(patterns, _)| patterns.iter().any(|pattern| pattern == "*")) {
            branches.remove(0);
        }
        self.scope.merge(&branches);
    }

    /// The result of a test, where only the side that it picks is walked. A script on disk often holds many jobs,
    /// of which its arguments choose one. In a loop, the next turn may choose another.
    fn foregone(&self, status: &ExitStatus) -> Option<bool> {
        status.constant.filter(|_| status.is_test && self.flow.origin.is_some() && !self.flow.in_loop)
    }

    fn repeat(&mut self, condition: &Node, body: &Node) {
        self.flow.in_loop = true;
        self.node(condition);
        let (status, first) = (std::mem::take(&mut self.status), self.commands.len());
        self.flow.connector = Connector::Sequence;
        let changes = self.branch_if(&status.if_true, |walker| walker.node(body));
        self.scope.merge(&[changes, Changes::new()]);

        if status.constant == Some(true) {
            note_endless_jobs(&mut self.commands[first..], self.flow.jobs);
        }
    }

    fn each(&mut self, name: &str, items: &[String], body: &Node) {
        let items: Vec<Word> = items.iter().flat_map(|item| self.fields(item)).collect();
        self.flow.in_loop = true;
        let names = name.split(NAME_JOINER);
        for turn in items.chunks(names.clone().count()) {
            let is_last = !self.has_spare_work();
            for (name, item) in names.clone().zip(turn.iter().cycle()) {
                self.scope.set(name, if is_last { Word::unknown() } else { item.clone() });
            }
            self.node(body);
            self.flow.connector = Connector::Sequence;
            if is_last {
                break;
            }
        }
    }

    /// Walks the substitutions in an expression, and notes that a variable it assigns holds a number.
    pub(super) fn arithmetic(&mut self, expression: &str) {
        self.heredoc(expression);
        if let Some((name, value)) = expression.split_once('=')
            && !value.starts_with('=')
        {
            self.scope.set(name.trim(), Word::new(SOME_NAME));
        }
    }

    pub(super) fn steps(&mut self, steps: &[Joined]) {
        for chain in steps.split_inclusive(|(_, next)| !matches!(next, Connector::And | Connector::Or)) {
            let next = chain[chain.len() - 1].1;
            if next == Connector::Background {
                self.within(|walker| {
                    walker.flow.jobs += 1;
                    walker.forked(|walker| walker.chain(chain));
                });
                self.status = ExitStatus::default();
            } else {
                self.chain(chain);
            }
            self.flow.connector = next;
        }
    }

    /// Commands joined by `&&` and `||`. They are taken to succeed, so only what follows a test or an `||`
    /// may or may not change the variables.
    fn chain(&mut self, steps: &[Joined]) {
        self.node(&steps[0].0);
        let (mut status, mut after) = (std::mem::take(&mut self.status), Vec::new());
        // The runs of commands that may be skipped, and where the open one starts.
        let (mut branches, mut open, mut is_either_or) = (Vec::new(), None, false);
        let mut follows_test = status.is_test;
        for [(_, connector), (node, _)] in steps.array_windows() {
            if *connector == Connector::Or || follows_test && open.is_none() {
                is_either_or |= open.is_none() && *connector == Connector::And;
                branches.extend(open.map(|mark| self.scope.undo(mark)));
                open = Some(self.scope.mark());
            }
            if self.foregone(&status) == Some(*connector == Connector::Or) {
                continue;
            }
            self.within(|walker| {
                (walker.flow.connector, walker.flow.is_conditional) = (*connector, true);
                walker.flow.assume(status.premises(*connector));
                walker.node(node);
            });
            let next = std::mem::take(&mut self.status);
            if next.leaves {
                // What follows `cd app || exit` only runs if `cd` has succeeded.
                after = if *connector == Connector::Or { status.if_true.clone() } else { status.if_false.clone() };
            }
            follows_test = next.is_test;
            status = status.then(*connector, next);
        }
        if let Some(mark) = open {
            branches.push(self.scope.undo(mark));
            branches.extend((!is_either_or || branches.len() == 1).then(Changes::new));
            self.scope.merge(&branches);
        }
        self.flow.assume(&after);
        self.status = status;
    }

    fn pipeline(&mut self, commands: &[Node]) {
        self.piped(commands, |walker, command| {
            // zsh runs the last stage in the shell itself.
            if walker.dialect == Dialect::Zsh && commands.last().is_some_and(|last| std::ptr::eq(last, command)) {
                walker.forks += 1;
                walker.node(command);
                walker.forks -= 1;
            } else {
                walker.forked(|walker| walker.node(command));
            }
        });
        self.status.leaves = false;
    }

    /// Gives each stage the output of the one before, in any shell.
    pub(super) fn piped<T>(&mut self, stages: &[T], walk: impl Fn(&mut Self, &T)) {
        const NEXT_STAGE: Outlet = Outlet::Pipe(usize::MAX);
        let Some((last, leading)) = stages.split_last() else { return };
        let (mut input, connector) = (self.input.clone(), self.flow.connector);
        let output = std::mem::replace(&mut self.flow.output, NEXT_STAGE);
        for stage in leading {
            let first = self.commands.len();
            input = Some(Arc::new(self.capture(|walker| walker.with_input(input, |walker| walk(walker, stage)))));
            if let [reader] = &self.commands[first..]
                && let ([file], Some(input)) = (&reader.targets[..], &input)
                && reader.detail(Verb::Prints) == Some("files")
                && !reader.is_remote
            {
                self.piped_file = Some((Arc::clone(input), Word::new(&*file.path)));
            }
            let next = Outlet::Pipe(self.commands.len());
            let piped = self.commands[first..].iter_mut().filter(|command| command.flow.output == NEXT_STAGE);
            piped.for_each(|command| command.flow.output = next.clone());
            self.flow.connector = Connector::Pipe;
        }
        self.flow.output = output;
        self.with_input(input, |walker| walk(walker, last));
        self.flow.connector = connector;
    }

    /// Walks, then puts the flow back as it was.
    pub(super) fn within(&mut self, walk: impl FnOnce(&mut Self)) {
        let outer = self.flow.clone();
        walk(self);
        self.flow = outer;
    }

    fn forked(&mut self, walk: impl FnOnce(&mut Self)) {
        self.forks += 1;
        self.subshell(walk);
        self.forks -= 1;
    }

    fn branch(&mut self, walk: impl FnOnce(&mut Self)) -> Changes {
        let mark = self.scope.mark();
        self.within(|walker| walker.until_exit(walk));
        self.scope.undo(mark)
    }

    pub(super) fn branch_if(&mut self, premises: &[Premise], walk: impl FnOnce(&mut Self)) -> Changes {
        self.branch(|walker| {
            walker.flow.is_conditional = true;
            walker.flow.assume(premises);
            walk(walker);
        })
    }

    /// Walks once, and again for each further value that a variable it used may have.
    pub(super) fn for_each_choice(&mut self, walk: impl Fn(&mut Self)) {
        let outer = std::mem::take(&mut self.choice);
        let mark = self.scope.mark();
        walk(self);
        if self.choice.count > 1 {
            let mut branches = vec![self.scope.undo(mark)];
            while branches.len() < self.choice.count && self.spend(COMMAND_COST) {
                self.choice = ValueChoice { index: branches.len(), ..self.choice };
                self.print(&Word::new("\n"));
                branches.push(self.branch(&walk));
            }
            self.scope.merge(&branches);
            self.status.constant = None;
        }
        self.choice = outer;
    }
}

/// An endless loop piles up its background jobs, unless something in it waits for them, works or leaves.
fn note_endless_jobs(body: &mut [Command], jobs_around: usize) {
    let is_job = |command: &Command| command.flow.jobs > jobs_around;
    let mut effect = Effect::SelfSpawn;
    for command in body.iter().filter(|command| !is_job(command)) {
        if command.is("pause") {
            effect = Effect::EndlessJobs;
        } else if !command.name().is_empty() && !command.is("instant") {
            return;
        }
    }
    body.iter_mut().filter(|command| is_job(command)).take(1).for_each(|job| job.add_effect(effect));
}
