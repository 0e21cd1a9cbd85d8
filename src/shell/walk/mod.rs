//! Follows a script as a shell would, with both sides of every branch, and lists what it runs.

mod batch;
mod builtins;
mod call;
mod control;
mod expand;
mod files;
mod git;
mod inside;
mod parameter;
mod powershell;
mod redirect;
mod scope;
mod status;
mod zsh;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::sync::Arc;

use self::scope::{Saved, ShellState};
use self::status::ExitStatus;
use super::command::Command;
use super::facts::Place;
use super::flow::{FileLine, Flow, has_succeeded};
use super::programs::AddedFacts;
use super::syntax::tree::Node;
use super::word::Word;
use super::written::WrittenFiles;
use super::{MAX_NESTING, Problem, Surroundings, syntax};
use crate::model::Dialect;

/// Work is counted in bytes handled, and a command counts as this many.
const COMMAND_COST: usize = 256;
/// What loops, functions and variables may add to the work of reading the text once.
const SPARE_WORK: usize = 16 << 20;

struct Walker<'a> {
    surroundings: &'a Surroundings<'a>,
    facts: AddedFacts<'a>,
    /// The language of the text that is being walked.
    dialect: Dialect,
    commands: Vec<Command>,
    problem: Option<Problem>,
    scope: ShellState,
    functions: BTreeMap<String, Definition>,
    aliases: BTreeMap<String, String>,
    calls: Vec<Invocation>,
    /// The latest names to be exported.
    exported: Vec<String>,
    files: WrittenFiles,
    /// What this command line has unpacked, by folder.
    unpacked: BTreeMap<String, Arc<Word>>,
    /// The symbolic links that this command line has made, and where they lead.
    links: BTreeMap<String, String>,
    /// The branches that this command line has switched to, by the root of the repository.
    branches: BTreeMap<String, Vec<Word>>,
    /// The scripts on disk that are being walked, with their arguments and text.
    open_scripts: Vec<(FileLine, Vec<Word>)>,
    work_inside: Cell<usize>,
    /// The latest input that is a whole file on this machine, and its path.
    piped_file: Option<(Arc<Word>, Word)>,
    input: Option<Arc<Word>>,
    /// Collects standard output while something is waiting for it.
    output: Option<Word>,
    /// The bodies of `>(...)` in the current command, which wait for its output.
    consumers: Vec<String>,
    traps: Vec<String>,
    /// The variable whose value is being expanded.
    assigned: Option<String>,
    /// `$_`
    last_argument: Option<Word>,
    place: Place,
    flow: Flow,
    /// The script on disk whose lines the nodes count, if they do.
    file: Option<Arc<str>>,
    /// That of the node that was walked last.
    status: ExitStatus,
    choice: ValueChoice,
    depth: usize,
    /// How many pipelines and background jobs enclose the current command.
    forks: usize,
    work: usize,
    max_work: usize,
}

#[derive(Clone)]
struct Definition {
    body: Arc<Node>,
    origin: Option<FileLine>,
    file: Option<Arc<str>>,
}

/// A function that is running.
struct Invocation {
    name: String,
    arguments: Vec<Word>,
    forks: usize,
    locals: Vec<(String, Saved)>,
}

/// A command that uses variables with several possible values is walked once for each.
#[derive(Clone, Copy, Default)]
struct ValueChoice {
    index: usize,
    count: usize,
}

pub struct Walked {
    pub commands: Vec<Command>,
    pub problem: Option<Problem>,
    pub last_dir: Word,
}

pub fn run(dialect: Dialect, text: &str, surroundings: &Surroundings, facts: AddedFacts) -> Walked {
    let mut walker = Walker {
        surroundings,
        facts,
        dialect,
        commands: Vec::new(),
        problem: None,
        scope: ShellState::default(),
        functions: BTreeMap::new(),
        aliases: BTreeMap::new(),
        calls: Vec::new(),
        exported: Vec::new(),
        files: WrittenFiles::default(),
        unpacked: BTreeMap::new(),
        links: BTreeMap::new(),
        branches: BTreeMap::new(),
        open_scripts: Vec::new(),
        work_inside: Cell::new(inside::WORK_INSIDE),
        piped_file: None,
        input: None,
        output: None,
        consumers: Vec::new(),
        traps: Vec::new(),
        assigned: None,
        last_argument: None,
        place: Place::Here,
        flow: Flow::default(),
        file: None,
        status: ExitStatus::default(),
        choice: ValueChoice::default(),
        depth: 0,
        forks: 0,
        work: 0,
        max_work: 2 * SPARE_WORK + text.len() * COMMAND_COST / 4,
    };
    walker.scope.export("PWD", Word::new(surroundings.cwd));
    walker.script(text);
    syntax::closings::forget();
    walker.commands.iter_mut().for_each(|command| command.note_targets(surroundings));
    Walked { last_dir: walker.cwd(), commands: walker.commands, problem: walker.problem }
}

impl Walker<'_> {
    fn script(&mut self, text: &str) {
        let first = self.commands.len();
        self.follow(text);
        for command in &mut self.commands[first..] {
            command.flow.may_fail_unseen |= !has_succeeded(&self.status.if_true, command.index);
        }
    }

    fn follow(&mut self, text: &str) {
        if !self.spend(text.len() * 4) {
            return;
        }
        let dialect = match self.dialect {
            Dialect::PowerShell => return powershell::run(self, text),
            Dialect::Cmd => return self.batch(text),
            dialect => dialect,
        };
        // Text within a file, such as a substitution, keeps the line that it starts on.
        let whole = self.flow.origin.as_ref().filter(|origin| origin.line == 0).map(|origin| Arc::clone(&origin.file));
        let (outer, mut problem) = (std::mem::replace(&mut self.file, whole), None);
        self.status = ExitStatus::default();
        self.until_exit(|walker| {
            walker.within(|walker| problem = syntax::parts::parse_each(text, dialect, |steps| walker.steps(&steps)));
        });
        self.file = outer;
        if let Some(problem) = problem {
            self.report(problem);
        }
    }

    /// Keeps the first problem, or the first limit.
    fn report(&mut self, problem: Problem) {
        if matches!((&self.problem, &problem), (None, _) | (Some(Problem::Syntax(_)), Problem::Limit(_))) {
            self.problem = Some(problem);
        }
    }

    /// Counts work, and says whether the walk may go on.
    fn spend(&mut self, work: usize) -> bool {
        self.work += work;
        if self.work > self.max_work {
            self.report(Problem::Limit("the command expands to more than can be checked".to_owned()));
        }
        self.work <= self.max_work
    }

    /// Whether there is work to spare for detail, such as each turn of a loop.
    fn has_spare_work(&self) -> bool {
        self.work < SPARE_WORK.min(self.max_work / 2)
    }

    fn nested(&mut self, walk: impl FnOnce(&mut Self)) {
        if self.depth >= MAX_NESTING {
            self.work += COMMAND_COST;
            return self.report(Problem::too_deep());
        }
        self.depth += 1;
        walk(self);
        self.depth -= 1;
    }

    fn subshell(&mut self, walk: impl FnOnce(&mut Self)) {
        let mark = self.scope.mark();
        self.until_exit(walk);
        self.scope.undo(mark);
    }

    fn subscript(&mut self, text: &str) {
        self.nested(|walker| walker.subshell(|walker| walker.script(text)));
    }

    /// Walks, then runs the traps set on the way, while the variables that they use still hold.
    fn until_exit(&mut self, walk: impl FnOnce(&mut Self)) {
        let earlier = self.traps.len();
        walk(self);
        for trap in self.traps.split_off(earlier) {
            let status = std::mem::take(&mut self.status);
            self.subscript(&trap);
            self.status = status;
        }
    }

    /// What `walk` prints.
    fn capture(&mut self, walk: impl FnOnce(&mut Self)) -> Word {
        let outer = self.output.replace(Word::new(""));
        walk(self);
        std::mem::replace(&mut self.output, outer).unwrap_or_else(Word::unknown)
    }

    fn print(&mut self, text: &Word) {
        if let Some(output) = &mut self.output {
            self.work += text.text.len();
            output.append_bounded(text);
        }
    }

    fn with_input(&mut self, input: Option<Arc<Word>>, walk: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.input, input);
        walk(self);
        self.input = outer;
    }

    /// Lists a command, and gives its index.
    fn add(&mut self, mut command: Command) -> usize {
        (command.index, command.flow) = (self.commands.len(), self.flow.clone());
        self.commands.push(command);
        self.commands.len() - 1
    }

    fn cwd(&mut self) -> Word {
        self.variable("PWD").unwrap_or_else(Word::unknown)
    }
}
