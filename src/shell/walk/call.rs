//! Simple commands, and whatever they run in turn.

use std::cell::OnceCell;
use std::sync::Arc;

use super::status::ExitStatus;
use super::{COMMAND_COST, Definition, Invocation, Walker};
use crate::model::Dialect;
use crate::shell::code;
use crate::shell::command::{Command, Effect};
use crate::shell::facts::{self, Launch, Place, Runnable};
use crate::shell::flow::FileLine;
use crate::shell::programs::Verb;
use crate::shell::syntax::tree::{Node, Simple};
use crate::shell::target::{Action, resolve};
use crate::shell::word::{self, DECODED, EVERY_PROCESS, FETCHED, SESSION, Word};

const MAX_GUESSES: usize = 3;
/// Git's aliases may lead in a circle.
const MAX_ALIAS_DEPTH: usize = 12;

type Environment = Vec<(String, Word)>;

impl Walker<'_> {
    pub(super) fn simple(&mut self, simple: &Simple) {
        let Simple { assignments, words, redirections: redirects, line } = simple;
        if let Some(file) = &self.file {
            self.flow.origin = Some(FileLine { file: Arc::clone(file), line: *line });
        }
        let source: Arc<str> = {
            let redirects = Vec::from_iter(redirects.iter().map(ToString::to_string));
            let written = Vec::from_iter(assignments.iter().chain(words).chain(&redirects).map(String::as_str));
            word::display(&written.join(" ")).into()
        };
        let first_inner = self.commands.len();
        let mut argv = self.arguments(words);
        if self.commands.len() > first_inner
            && argv.first().is_some_and(|name| self.facts.always_does(&name.text, Verb::SetsVariables))
        {
            self.conceal_reads(first_inner, &mut argv);
        }
        let mut env = Environment::new();
        for assignment in assignments {
            if argv.is_empty() { self.assign(assignment, false) } else { env.extend(self.binding(assignment)) }
        }
        let redirections = self.redirections(redirects);
        if matches!(&argv[..], [name] if name.text == "exec") && redirections.input.is_some() {
            self.input.clone_from(&redirections.input);
        }
        self.last_argument = argv.last().cloned();
        self.redirected(redirections, |walker| {
            let owner = walker.commands.len();
            if !argv.is_empty() {
                walker.call(argv, env, &source, true);
            } else if !redirects.is_empty() {
                walker.nameless(source);
            }
            let end = walker.commands.len();
            walker.status = walker.commands.get(owner).map(|command| ExitStatus::of(command, end)).unwrap_or_default();
            owner
        });
    }

    pub(super) fn define(&mut self, name: &str, body: &Arc<Node>) {
        let definition =
            Definition { body: Arc::clone(body), origin: self.flow.origin.clone(), file: self.file.clone() };
        self.functions.insert(name.to_owned(), definition);
    }

    /// `export $(cat .env)` shows no more than `source .env` does.
    fn conceal_reads(&mut self, first: usize, argv: &mut [Word]) {
        let is_wrapper = self.facts.always_does(&argv[0].text, Verb::Wraps);
        if is_wrapper && argv.last().is_some_and(|last| !last.known) {
            // With no program to run, `env` prints what it was given.
            return;
        }
        let targets = self.commands[first..].iter_mut().flat_map(|command| &mut command.targets);
        let reads = targets.filter(|target| target.action == Action::Read).map(|target| target.action = Action::Load);
        if reads.count() > 0 && is_wrapper {
            // What `env` is given from a file are variables, not the program.
            argv.iter_mut()
                .filter(|word| **word == Word::unknown())
                .for_each(|word| word.text.insert_str(0, "SETTING="));
        }
    }

    /// Runs a program, builtin or function. Only the shell itself, not a wrapper, finds functions.
    pub(super) fn call(&mut self, mut argv: Vec<Word>, env: Environment, source: &Arc<str>, is_direct: bool) {
        if argv.is_empty() || !self.spend(COMMAND_COST + argv.len() * size_of::<Word>()) {
            return;
        }
        let program = argv.remove(0);
        let mut command = Command::new(program, argv, self.cwd(), Arc::clone(source), self.facts);
        command.env = self.exported_variables();
        command.env.extend(env.iter().cloned());
        command.input = self.input.clone();
        command.is_remote = self.place != Place::Here;
        if is_direct && self.functions.contains_key(&command.program.text) {
            return self.function(command, &env);
        }
        let mut launches = self.describe(&mut command);
        let is_git = command.detail(Verb::Grammar) == Some("git");
        if is_git || !self.branches.is_empty() {
            self.follow_branch(&mut command);
        }
        if is_git && !launches.is_empty() && command.matches("git submodule foreach") {
            launches = self.in_each_submodule(&command, launches);
        }
        // An alias may name itself, so it is set aside while it runs.
        let name = || if is_git { format!("git {}", command.subcommand_text()) } else { command.program.text.clone() };
        let alias =
            (!self.aliases.is_empty() && (is_direct || is_git)).then(|| self.aliases.remove_entry(&name())).flatten();
        launches.extend(alias.iter().map(|(_, text)| Launch::alias(text, &command)));
        if is_git && launches.is_empty() && self.depth < MAX_ALIAS_DEPTH {
            launches.extend(
                self.configured_alias(&command).map(|text| Launch::alias(&text, &command)).filter(Launch::is_shell),
            );
        }
        let guesses = if self.flow.guesses < MAX_GUESSES { facts::guesses(&command, self.facts) } else { Vec::new() };
        if self.output.is_some()
            && (launches.iter().all(|it| it.origin.is_some()) || command.has_effect(Effect::Network))
        {
            let output =
                facts::output(&command, self.surroundings, self.files.edits.len() + self.commands.len(), |file| {
                    self.content_from(file, &command.cwd)
                });
            self.print(&output);
        }
        self.builtin(&command);
        let index = self.add(command);
        for launch in launches {
            let walk = |walker: &mut Self, launch| walker.nested(|walker| walker.launch(launch, &env, index));
            match launch.origin.clone() {
                Some(origin) => self.inside(origin, launch, walk, index),
                None => walk(self, launch),
            }
        }
        for argv in guesses {
            // A guess adds commands, and changes nothing that the certain ones rely on.
            let (output, problem) = (self.output.take(), self.problem.take());
            self.within(|walker| {
                walker.flow.guesses += 1;
                walker.subshell(|walker| walker.call(argv, env.clone(), source, false));
            });
            (self.output, self.problem) = (output, problem);
        }
        self.aliases.extend(alias);
    }

    /// Fills in what the command does, and returns what it starts.
    fn describe(&mut self, command: &mut Command) -> Vec<Launch> {
        command.cwd = command.values_for("cwd").fold(command.cwd.clone(), |cwd, dir| resolve(dir, &cwd));
        if !command.is_name_known() {
            let origin = command.program.text.chars().next().filter(|mark| matches!(*mark, FETCHED | DECODED));
            // Scripts are full of programs in variables, such as `$PYTHON`.
            let otherwise = if self.flow.is_spelt() { Effect::RunUnknown } else { Effect::Unread };
            command.add_effect(run_effect(origin).unwrap_or(otherwise));
        }
        let mut launches = facts::launches(command, self.surroundings, self.facts);
        let mut targets = facts::targets(command);
        launches.extend(self.look_inside(command));
        let on_disk = OnceCell::new();
        let read = |file: &Word| {
            if command.does(Verb::Interprets) {
                return self.content_from(file, &command.cwd);
            }
            let (text, path) = self.script_file(file, command);
            on_disk.get_or_init(|| path);
            text
        };
        let program = facts::program_text(command, self.facts, read, |name| self.installed(name));
        // A framework's script is a command of its own already.
        if let Some((file, args)) = program.as_ref().and_then(|it| it.script.split_first())
            && launches.is_empty()
        {
            let source = Arc::clone(&command.source);
            let script = Command::new(file.clone(), args.to_vec(), command.cwd.clone(), source, self.facts);
            command.sieve |= script.sieve;
            command.script = Some(Box::new(script));
        }
        let file = on_disk.into_inner().flatten();
        if let Some(program) = program.filter(|program| file.is_none() || program.language.is_none()) {
            command.add_effect(Effect::RunCode);
            let text = program.text.text.trim_start();
            // Fetched text is only the code itself where a statement starts; elsewhere it is a value in it.
            let mut starts = text.lines().take(if program.language.is_some() { 1 } else { usize::MAX });
            let origin = starts.find_map(|line| line.chars().next().filter(|mark| matches!(*mark, FETCHED | DECODED)));
            if origin == Some(FETCHED) && text.contains(SESSION) {
                command.add_effect(Effect::SocketShell);
            } else if let Some(effect) = run_effect(origin) {
                command.add_effect(effect);
            } else if let Some(language) = program.language {
                self.work += text.len();
                launches.extend(code::describe(text, language, command, &mut targets, self.surroundings, self.facts));
            } else {
                let origin = file.map(|file| FileLine { file, line: 0 });
                launches.extend(program.launch.map(|launch| Launch { origin, ..launch }));
            }
        }
        facts::note_network(command);
        if command.does(Verb::Signals) && command.args.iter().any(|arg| arg.text.contains(EVERY_PROCESS)) {
            command.add_effect(Effect::SignalAll);
        }
        let is_here = matches!(&self.place, Place::Container(mounts) if !mounts.is_empty()) || !command.is_remote;
        if is_here && !is_understood(command, &launches) {
            command.add_effect(Effect::Unread);
        }
        command.targets = targets.into_iter().filter_map(|target| self.localize(target)).collect();
        command.refreshed = facts::refreshed(command).into_iter().filter_map(|target| self.localize(target)).collect();
        if !command.refreshed.is_empty() {
            command.add_effect(Effect::Write);
        }
        if !self.flow.is_guess() {
            self.track_files(command);
        }
        launches
    }

    fn launch(&mut self, launch: Launch, env: &Environment, parent: usize) {
        let Launch { run, dialect, cwd, place, input, in_same_shell, env: own_env, origin } = launch;
        let (source, parent_cwd) = {
            let parent = &self.commands[parent];
            (Arc::clone(&parent.source), parent.cwd.clone())
        };
        let env: Environment = env.iter().cloned().chain(own_env).collect();
        let outer_place = place.map(|place| std::mem::replace(&mut self.place, place));
        let mark = self.scope.mark();
        if !in_same_shell {
            self.scope.export("PWD", cwd.unwrap_or(parent_cwd));
        }
        self.with_input(input.unwrap_or_else(|| self.input.clone()), |walker| match run {
            Runnable::Program(argv) => walker.call(argv, env, &source, false),
            Runnable::Script { text, arguments } => {
                let shell = walker.scope.shell;
                walker.scope.shell += usize::from(!in_same_shell);
                walker.export_all(&env);
                if let Some(arguments) = arguments {
                    walker.scope.set_any_of("0", vec![arguments.iter().take(1).cloned().collect()], false);
                    walker.scope.set_any_of("@", vec![arguments.into_iter().skip(1).collect()], false);
                }
                let source = walker.scope.get("BASH_SOURCE");
                if let Some(FileLine { file, line: 0 }) = &origin {
                    walker.scope.set("BASH_SOURCE", Word::new(&**file));
                }
                let inner = dialect.unwrap_or(if in_same_shell { walker.dialect } else { Dialect::Bash });
                let outer = std::mem::replace(&mut walker.dialect, inner);
                walker.script(&text.text);
                walker.dialect = outer;
                walker.scope.put("BASH_SOURCE", source);
                walker.scope.shell = shell;
            }
        });
        if !in_same_shell {
            self.scope.undo(mark);
        }
        if let Some(place) = outer_place {
            self.place = place;
        }
    }

    fn function(&mut self, mut command: Command, env: &Environment) {
        let name = command.program.text.clone();
        if let Some(running) = self.calls.iter().find(|call| call.name == name) {
            // Recursion that passes something new on is taken to end.
            if self.forks > running.forks
                && command.args == running.arguments
                && command.args.iter().all(|arg| arg.known && !arg.glob)
            {
                command.add_effect(Effect::SelfSpawn);
                self.add(command);
            }
            return;
        }
        // The call is listed without its name, which may be that of a program it hides.
        let source = Arc::clone(&command.source);
        self.nameless(source);
        let locals = env.iter().map(|(name, _)| &**name).chain(["@"]);
        let locals = locals.map(|name| (name.to_owned(), self.scope.get(name))).collect();
        self.calls.push(Invocation { name: name.clone(), arguments: command.args.clone(), forks: self.forks, locals });
        self.export_all(env);
        self.scope.set_any_of("@", vec![command.args], false);
        if let Some(Definition { body, origin, file }) = self.functions.get(&name).cloned() {
            let outer = std::mem::replace(&mut self.file, file);
            self.within(|walker| {
                walker.flow.origin = origin;
                walker.nested(|walker| walker.until_exit(|walker| walker.node(&body)));
            });
            self.file = outer;
        }
        for (name, saved) in self.calls.pop().into_iter().flat_map(|call| call.locals).rev() {
            self.scope.put(&name, saved);
        }
    }
}

/// Whether all that the command changes is among its targets, or those of what it starts.
fn is_understood(command: &Command, launches: &[Launch]) -> bool {
    let hands_on = || [Verb::Wraps, Verb::Evaluates, Verb::Shell].into_iter().any(|verb| command.does(verb));
    // `./test` is not the program of that name.
    let is_installed = command.program.text.rsplit_once('/').is_none_or(|(dir, _)| dir.ends_with("/bin"));
    let is_script = launches.iter().any(|launch| launch.origin.as_ref().is_some_and(|origin| origin.line == 0));
    is_script || is_installed && (command.does(Verb::NothingElse) || !launches.is_empty() && hands_on())
}

fn run_effect(origin: Option<char>) -> Option<Effect> {
    origin.map(|mark| if mark == FETCHED { Effect::RunFetched } else { Effect::RunDecoded })
}
