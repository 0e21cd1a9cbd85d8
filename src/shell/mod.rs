//! What a shell command would do, worked out without running it or opening its files.
//!
//! `syntax` reads text, `walk` follows it as a shell would, `programs` knows how each program takes its
//! arguments, and `facts` and `code` say what a call does. Nothing here says what is dangerous.

mod code;
mod command;
mod facts;
mod hosts;
mod options;
mod pattern;
mod programs;
mod rename;
mod syntax;
mod target;
mod walk;
mod word;

use std::rc::Rc;

pub use command::{Command, Effect, Redirect};
pub use options::Flag;
pub use rename::replace_program;
pub use target::{Access, Action, alternatives, is_after, name_matches};
pub use word::{PLACEHOLDER, Word, display};

/// The longest command that is analysed.
pub const MAX_COMMAND_BYTES: usize = 1 << 20;

/// How deep substitutions, compound commands, wrappers and shells may nest.
pub const MAX_NESTING: usize = 64;

/// Where a command starts. All are absolute, normalized paths.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings<'a> {
    pub cwd: &'a str,
    pub home: &'a str,
    pub temp: &'a str,
    pub project: &'a str,
    /// The root of the repository around a folder, for `$(git rev-parse --show-toplevel)`.
    pub repository_root: fn(&str) -> Option<String>,
}

#[derive(Debug, Default)]
pub struct Analysis {
    /// In run order. The complete lines before a syntax error are still here.
    pub commands: Vec<Rc<Command>>,
    pub problem: Option<Problem>,
    /// Whether the whole text is one simple command of literal words: no operator, redirection,
    /// expansion, wildcard, environment prefix or wrapper.
    pub is_plain: bool,
}

/// Why `commands` may be incomplete. The text names the cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Problem {
    Syntax(String),
    Limit(String),
}

impl Problem {
    fn too_deep() -> Self {
        Self::Limit(format!("the command nests more than {MAX_NESTING} levels deep"))
    }
}

/// Every command that `text` would run.
pub fn analyse(text: &str, surroundings: &Surroundings) -> Analysis {
    let failed = |cause: String| Analysis { problem: Some(Problem::Limit(cause)), ..Analysis::default() };
    if text.len() > MAX_COMMAND_BYTES {
        return failed(format!("the command is longer than 1 MiB ({} bytes)", text.len()));
    }
    let text = word::without_marks(text);
    let mut outcome = walk::run(&text, surroundings, 0);
    while let Some(stack_bytes) = outcome.needs_stack {
        let joined = std::thread::scope(|scope| {
            let thread = std::thread::Builder::new().stack_size(stack_bytes);
            thread.spawn_scoped(scope, || walk::run(&text, surroundings, stack_bytes)).map(|thread| thread.join())
        });
        outcome = match joined {
            Ok(Ok(outcome)) => outcome,
            Ok(Err(panic)) => std::panic::resume_unwind(panic),
            Err(error) => return failed(format!("there is no room to read so long a command: {error}")),
        };
    }
    Analysis {
        is_plain: outcome.problem.is_none() && outcome.commands.len() == 1 && syntax::is_literal_line(&text),
        commands: outcome.commands.into_iter().map(Rc::new).collect(),
        problem: outcome.problem,
    }
}
