//! What a shell command would do, worked out without running it or opening anything: files are read through [`Disk`].
//!
//! `syntax` reads text, `walk` follows it as a shell would, `programs` knows how each program takes its
//! arguments, and `facts` and `code` say what a call does. Verdicts are left to the scripts.

#![deny(clippy::disallowed_methods, clippy::disallowed_types)]

mod code;
mod command;
mod disk;
mod facts;
mod flow;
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
pub use disk::{Disk, NoDisk};
pub use flow::{FileLine, Flow, Outlet};
pub use options::Flag;
pub use rename::replace_program;
pub use syntax::tree::Connector;
pub use target::{Access, Action, alternatives, is_after, name_matches};
pub use word::{PLACEHOLDER, Word, display};

/// The longest command that is analysed.
pub const MAX_COMMAND_BYTES: usize = 1 << 20;

/// How deep substitutions, compound commands, wrappers and shells may nest.
pub const MAX_NESTING: usize = 64;

/// Where a command starts. All are absolute, normalized paths.
#[derive(Clone, Copy)]
pub struct Surroundings<'a> {
    pub cwd: &'a str,
    pub home: &'a str,
    pub temp: &'a str,
    pub project: &'a str,
    pub disk: &'a dyn Disk,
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
    if text.len() > MAX_COMMAND_BYTES {
        let cause = format!("the command is longer than 1 MiB ({} bytes)", text.len());
        return Analysis { problem: Some(Problem::Limit(cause)), ..Analysis::default() };
    }
    let text = word::without_marks(text);
    let (commands, problem) = walk::run(&text, surroundings);
    Analysis {
        is_plain: problem.is_none() && commands.len() == 1 && syntax::is_literal_line(&text),
        commands: commands.into_iter().map(Rc::new).collect(),
        problem,
    }
}
