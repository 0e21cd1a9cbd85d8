//! Applies the facts about library functions to their calls.

use super::tokens::Token::{self, Name, Symbol};
use super::values::{arguments, expression};
use super::{Language, Reader};
use crate::base::paths;
use crate::base::wildcard::fits;
use crate::shell::command::Effect;
use crate::shell::facts::{self, Launch};
use crate::shell::programs::{Fact, FactEntry, Verb};
use crate::shell::syntax::is_shell;
use crate::shell::target::{Access, Action, resolve};
use crate::shell::word::{DECODED, FETCHED, SOME_NAME, UNKNOWN, Word};

impl<'a> Reader<'a> {
    pub(super) fn call(&mut self, name: &'a str, before: &[Token<'a>], rest: &[Token<'a>]) {
        let receiver = match before {
            [.., Name(receiver), Symbol('.')] | [.., Token::Text(receiver, _), Symbol(')'), Symbol('.')] => *receiver,
            [.., Symbol('.')] => "value",
            _ => "",
        };
        let real = |name| self.imports.get(name).copied().unwrap_or(name);
        // A module that is called is the function that it exports.
        let (receiver, name) = (real(receiver), if receiver.is_empty() { real(name) } else { name });
        let is_meant = |entry: &FactEntry| {
            let fits_language = |name| name == "code" || Language::named(name) == self.values.language;
            let (kind, words) = entry.line.condition.split_first().unwrap_or((&"unless", &[]));
            let is_mentioned = words.iter().flat_map(|word| word.split('|')).any(|word| self.mentions.contains(word));
            entry.line.languages.split('|').any(fits_language)
                && fits(entry.path, receiver)
                && is_mentioned == (*kind == "if")
        };
        let entry = self.facts.entries(&format!(".{name}")).find(is_meant);
        let first = self.targets.len();
        for fact in entry.iter().flat_map(|entry| entry.line.facts) {
            self.apply(fact, before, rest);
        }
        self.note_copy(first);
    }

    /// A call that takes one file and writes another is a copy or a move, to that name or into that folder.
    fn note_copy(&mut self, first: usize) {
        if let [source, copy] = &mut self.targets[first..]
            && matches!((source.action, copy.action), (Action::Read | Action::Move, Action::Write))
        {
            (copy.origin, copy.recursive) = (Some(source.path.clone()), source.recursive);
            let path = paths::join(&copy.path, paths::file_name(&source.path)).into();
            let inside =
                Access { path, glob: source.glob || copy.glob, known: source.known && copy.known, ..copy.clone() };
            self.targets.push(inside);
        }
    }

    fn apply(&mut self, fact: &Fact, before: &[Token<'a>], rest: &[Token<'a>]) {
        let (arguments, receiver) = (arguments(rest), method_receiver(before));
        let index = fact.argument.trim_end_matches('.').parse().unwrap_or(1_usize).saturating_sub(1);
        let is_method = matches!(before.last(), Some(Symbol('.')));
        let chosen = match fact.argument {
            "last" => arguments.last(),
            "self" => Some(&receiver),
            _ => arguments.get(index).or((is_method && arguments.is_empty()).then_some(&receiver)),
        };
        match (fact.verb, fact.argument) {
            (Verb::Reads, _) if !fact.is_tree => self.read(chosen),
            (verb, _) if let Some(action) = facts::action(verb) => {
                let is_recursive = arguments.iter().any(|argument| argument.contains(&Name("recursive")));
                self.target(action, chosen, fact.is_tree || action == Action::Delete && is_recursive);
            }
            (Verb::Network, _) => self.request(chosen),
            (Verb::Decodes, _) => self.origin = self.origin.or(Some(DECODED)),
            (Verb::Wraps, _) => self.run(arguments.get(index..).unwrap_or_default()),
            (Verb::Queries, _) => self.query(self.values.value(chosen.unwrap_or(&receiver))),
            (Verb::Says, statement) => self.query(statement.replace('-', " ")),
            (Verb::Calls, program) => {
                let words = [program.to_owned()].into_iter().chain(arguments.iter().map(|it| self.values.value(it)));
                self.launches.push(Launch::program(words.map(Word::new).collect()));
            }
            (Verb::Grammar, "chdir") => self.cwd = resolve(&Word::new(self.values.value(expression(rest))), &self.cwd),
            (Verb::Grammar, "open") if matches!(before, [.., Symbol(')'), Symbol('.')]) => {
                self.open(&[&[receiver], &arguments[..]].concat())
            }
            (Verb::Grammar, "open") => self.open(&arguments),
            (Verb::Grammar, "kill") => {
                if let [[Name(id)] | [Symbol('-'), Name(id)], signal @ ..] = &arguments[..]
                    && id.parse::<u32>().is_ok()
                    && !matches!(signal, [[Name("0")]])
                {
                    self.shell(format!("kill -- {}{id}", if rest[0] == Symbol('-') { "-" } else { "" }));
                }
            }
            // Perl's `eval { ... }` only catches errors.
            (Verb::Grammar, "eval") if rest.first() != Some(&Symbol('{')) => self.evaluate(&arguments),
            _ => {}
        }
    }

    fn query(&mut self, statement: String) {
        if statement.contains(' ') {
            self.command.add_effect(Effect::Query);
            self.command.queries.push(Word::new(statement));
        }
    }

    /// A literal is more code for the same interpreter.
    fn evaluate(&mut self, arguments: &[&[Token]]) {
        self.evaluates = true;
        if let [[Token::Text(code, false)], ..] = arguments {
            let option = if self.values.language == Language::Python { "-c" } else { "-e" };
            let words = [&self.command.program.text, option, &self.values.string(code, false)];
            self.launches.push(Launch::program(words.map(Word::new).into()));
        }
    }

    pub(super) fn target(&mut self, action: Action, path: Option<&&[Token]>, recursive: bool) {
        for path in path.map(|path| self.values.list(path)).into_iter().flatten().filter(|path| !path.is_empty()) {
            let at_home = path.strip_prefix('~').filter(|_| self.command.does(Verb::Tilde));
            let path = at_home.map_or(path.clone(), |rest| format!("{}{rest}", self.values.surroundings.home));
            let word = Word { glob: path.contains('*'), ..Word::new(path) };
            if recursive && action == Action::Delete || word.text != UNKNOWN.to_string() {
                self.targets.push(Access::new(action, &word, &self.cwd, recursive));
            }
        }
    }

    fn read(&mut self, path: Option<&&[Token]>) {
        if path.is_some_and(|path| self.values.value(path).contains("://")) {
            self.request(path)
        } else {
            self.target(Action::Read, path, false)
        }
    }

    fn request(&mut self, url: Option<&&[Token]>) {
        self.origin = Some(FETCHED);
        self.command.add_effect(Effect::Network);
        self.command.requests.extend(url.map(|url| Word::new(self.values.value(url))));
    }

    fn open(&mut self, arguments: &[&[Token]]) {
        let is_perl = self.values.language == Language::Perl;
        let mode = arguments
            .get(1)
            .and_then(|mode| mode.last())
            .map_or("", |mode| if let Token::Text(mode, _) = mode { mode } else { "" });
        match (is_perl, arguments.len()) {
            (true, 2) if mode.starts_with('|') || mode.ends_with('|') => {
                self.shell(self.values.string(mode.trim_matches('|'), true))
            }
            (true, 2) => {
                let path = [Token::Text(mode.trim_start_matches(['<', '>', ' ']), true)];
                self.target(if mode.starts_with('>') { Action::Write } else { Action::Read }, Some(&&path[..]), false);
            }
            _ if mode.len() <= 3 && mode.contains(['w', 'a', 'x', '+', '>']) => {
                self.target(Action::Write, arguments.get(if is_perl { 2 } else { 0 }), false)
            }
            _ => self.read(arguments.get(if is_perl { 2 } else { 0 })),
        }
    }

    /// A command line, or a program and its arguments. Keyword arguments and options are left out.
    fn run(&mut self, arguments: &[&[Token]]) {
        let is_python = self.values.language == Language::Python;
        let is_positional = |argument: &&&[Token]| match argument {
            [Name("args"), Symbol('='), ..] | [Symbol('{'), Name("args"), ..] => true,
            [Symbol('('), ..] => is_python,
            _ => !matches!(argument, [Name(_), Symbol('=' | ':'), ..] | [Symbol('{') | Name("function"), ..]),
        };
        let dir = arguments.iter().find_map(|argument| {
            let at = argument.windows(2).position(|pair| matches!(pair, [Name("cwd" | "chdir"), Symbol('=' | ':')]))?;
            Some(resolve(&Word::new(self.values.value(expression(&argument[at + 2..]))), &self.cwd))
        });
        let first_launch = self.launches.len();
        // To awk, `$0` is the line that it read.
        let fetches = |token: &Token| matches!(token, Name("urlopen" | "requests" | "httpx"));
        self.evaluates |=
            matches!(arguments, [[Name("0")]]) || arguments.iter().take(1).any(|text| text.iter().any(fetches));
        let argv: Vec<String> =
            arguments.iter().take_while(is_positional).flat_map(|argument| self.values.list(argument)).collect();
        match &argv[..] {
            [] => {}
            [first, ..] if first.contains(' ') || argv.len() == 1 => self.shell(first.clone()),
            [first, ..] if !Word::new(first.as_str()).known => {}
            _ => self.launches.push(Launch::program(argv.into_iter().map(Word::new).collect())),
        }
        let dir = dir.unwrap_or_else(|| self.cwd.clone());
        self.launches[first_launch..].iter_mut().for_each(|launch| launch.cwd = Some(dir.clone()));
    }

    pub(super) fn shell(&mut self, text: String) {
        if text.starts_with([UNKNOWN, SOME_NAME]) {
            // Text that cannot be worked out only counts if the code also fetches or decodes some.
            self.evaluates |= text.chars().count() == 1 && self.origin == Some(DECODED);
        } else if is_shell(&text) {
            self.launches.push(Launch::script(Word::new(text)));
        }
    }
}

/// The expression before the `.` that ends `before`.
fn method_receiver<'t, 'a>(before: &'t [Token<'a>]) -> &'t [Token<'a>] {
    let tokens = &before[before.len().saturating_sub(64)..before.len().saturating_sub(1)];
    let mut depth = 0;
    let start = tokens.iter().rposition(|token| {
        depth += i32::from(*token == Symbol(')')) - i32::from(*token == Symbol('('));
        depth < 0 || depth == 0 && !matches!(token, Name(_) | Symbol('.' | '('))
    });
    let tokens = &tokens[start.map_or(0, |start| start + 1)..];
    // A keyword such as `in` may stand before it.
    &tokens[tokens.windows(2).rposition(|pair| matches!(pair, [Name(_), Name(_)])).map_or(0, |at| at + 1)..]
}
