//! How each program takes its arguments.
//!
//! A table lists options, separated by blanks, each with all its spellings: `-o,--output`. A final `=` means
//! that it takes a value, and `?` that it takes one only when attached. `==` takes two, of which the last
//! counts, and `===` three. A letter after the `=` says what the value is for:
//!
//! | Letter | The value is |
//! |---|---|
//! | `R`, `W`, `S` | a file that is read, written or sent |
//! | `G` | a pattern for the files that are read |
//! | `@` | data to send, or a file to send if it has an `@` |
//! | `D` | the directory to work in |
//! | `X`, `Y` | shell text that runs here, or on another machine |
//! | `C`, `F` | the program's code or pattern, or a file of it, in place of the first operand |
//! | `M` | a module to run, which takes all later arguments |
//!
//! A table that starts with `~` allows long options to be abbreviated; `!` says that `-abc` is one option.
//! An option that is not listed takes no value.

mod files;
mod git;
mod launchers;
mod remote;
mod services;

use super::code::Language;

/// What a program does with its operands. A number counts the operands that come before those.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    #[default]
    Other,
    /// The next operand is a subcommand.
    Group,
    /// Has no options to speak of, or a grammar of its own.
    Verbatim,
    /// Runs them as a command.
    Wraps(usize),
    /// Joins them and runs the result as shell text.
    Evaluates(usize),
    /// The same, on another machine.
    LogsIn(usize),
    Shell,
    Interpreter(Language),
    Reads(usize),
    /// Reads them or its input, and shows only a count or a digest.
    Measures,
    /// Reads them, after a pattern or script unless an option gave one.
    Filters,
    Writes,
    Deletes,
    Copies,
    Moves,
    /// Copies to or from another machine.
    Transfers(usize),
    Sends(usize),
    ChangesPermissions,
}

impl Role {
    /// How many operands it takes before everything else, options included, belongs to what it runs.
    pub fn own_operands(self) -> Option<usize> {
        match self {
            Self::Wraps(own) | Self::Evaluates(own) | Self::LogsIn(own) => Some(own),
            Self::Interpreter(Language::Awk) => None,
            Self::Shell | Self::Interpreter(_) => Some(0),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct Usage {
    pub options: &'static str,
    pub role: Role,
}

/// The entry for a program, or for a program and its subcommand words.
pub fn lookup(path: &[&str]) -> Option<Usage> {
    let (role, options) = match path {
        ["git" | "gh", ..] => git::lookup(path),
        [name] => files::lookup(name).or_else(|| launchers::lookup(name)),
        _ => None,
    }
    .or_else(|| remote::lookup(path))
    .or_else(|| services::lookup(path))?;
    Some(Usage { options, role })
}

type Entry = Option<(Role, &'static str)>;
