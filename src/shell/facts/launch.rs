//! A command or a shell text that another command starts.

use std::sync::Arc;

use crate::model::Dialect;
use crate::shell::Surroundings;
use crate::shell::command::Command;
use crate::shell::flow::FileLine;
use crate::shell::programs::Verb;
use crate::shell::syntax::is_shell;
use crate::shell::word::{Word, is_mark};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Place {
    Here,
    /// Another machine, or a container that is already running.
    Remote,
    /// A new container, and the folders that it mounts: each as seen outside, then inside.
    Container(Vec<(Word, String)>),
}

#[derive(Clone)]
pub enum Runnable {
    Program(Vec<Word>),
    /// `arguments` starts with `$0`.
    Script {
        text: Word,
        arguments: Option<Vec<Word>>,
    },
}

/// Something to run. What is `None` is inherited.
#[derive(Clone)]
pub struct Launch {
    pub run: Runnable,
    /// The language of a script, if it is not that of any shell.
    pub dialect: Option<Dialect>,
    pub cwd: Option<Word>,
    pub place: Option<Place>,
    pub input: Option<Option<Arc<Word>>>,
    pub env: Vec<(String, Word)>,
    pub in_same_shell: bool,
    /// Where the text stands on disk. Line 0 stands for the whole file.
    pub origin: Option<FileLine>,
}

impl Launch {
    pub fn new(run: Runnable) -> Self {
        Self {
            run,
            dialect: None,
            cwd: None,
            place: None,
            input: None,
            env: Vec::new(),
            in_same_shell: false,
            origin: None,
        }
    }

    pub fn program(argv: Vec<Word>) -> Self {
        Self::new(Runnable::Program(argv))
    }

    pub fn script(text: Word) -> Self {
        Self::new(Runnable::Script { text, arguments: None })
    }

    /// Shell text that a program finds in its settings, its environment or its own language.
    pub fn embedded(text: Word) -> Option<Self> {
        (!text.text.starts_with(is_mark)).then(|| if_shell(text).without_input())
    }

    pub fn is_shell(&self) -> bool {
        matches!(&self.run, Runnable::Script { text, .. } if is_shell(&text.text))
    }

    /// Keys typed into a terminal.
    pub(super) fn typed(keys: &Word) -> Self {
        if_shell(Word::new(keys.text.replace("\\n", "\n").replace("^M", "\n")))
    }

    /// The text of a shell or git alias, with the arguments that follow its name in `command`.
    pub fn alias(text: &str, command: &Command) -> Self {
        let (text, arguments) = match command.subcommand().filter(|_| command.detail(Verb::Grammar) == Some("git")) {
            Some(name) => (
                text.strip_prefix('!').map_or_else(|| format!("git {text}"), str::to_owned),
                command.args.iter().skip_while(|arg| !std::ptr::eq(*arg, name)).cloned().collect(),
            ),
            None => (text.to_owned(), std::iter::once(&command.program).chain(&command.args).cloned().collect()),
        };
        let text = Word::new(format!("{} \"$@\"", text.trim_end_matches([';', ' '])));
        Self::new(Runnable::Script { text, arguments: Some(arguments) })
    }

    /// In the home folder of another machine.
    pub(super) fn remote(self, surroundings: &Surroundings) -> Self {
        Self { cwd: Some(Word::new(surroundings.home)), place: Some(Place::Remote), ..self }
    }

    pub(super) fn without_input(self) -> Self {
        Self { input: Some(None), ..self }
    }
}

/// Text that may be meant for another program, so what is not shell is no error.
pub(super) fn if_shell(text: Word) -> Launch {
    Launch::script(if is_shell(&text.text) { text } else { Word::new("") })
}
