//! The syntax tree that the walk follows. A front end for any shell produces it.
//!
//! Words are kept unexpanded and in bash's spelling, so another front end translates its quoting and variables.

use std::sync::Arc;

#[derive(Debug)]
pub enum Node {
    Simple(Simple),
    /// Each with the operator that follows it.
    List(Vec<(Node, Connector)>),
    Pipeline(Vec<Node>),
    Not(Box<Node>),
    Function {
        name: String,
        body: Arc<Node>,
    },
    /// A compound command with redirections of its own.
    Redirected {
        body: Box<Node>,
        redirections: Vec<Redirection>,
    },
    /// The conditions of an `if` and its `elif`s, each with its body.
    If {
        arms: Vec<(Node, Node)>,
        otherwise: Box<Node>,
    },
    /// `until` is `while` with the condition negated.
    While {
        condition: Box<Node>,
        body: Box<Node>,
    },
    For {
        variable: String,
        items: Vec<String>,
        body: Box<Node>,
    },
    /// Each arm has its patterns and its body.
    Case {
        subject: String,
        arms: Vec<(Vec<String>, Node)>,
    },
    Subshell(Box<Node>),
    Group(Box<Node>),
    Arithmetic(String),
    /// The words and operators of `[[ ... ]]`.
    Test(Vec<String>),
}

impl Node {
    pub const EMPTY: Self = Self::List(Vec::new());

    pub fn into_steps(self) -> Vec<(Self, Connector)> {
        match self {
            Self::List(steps) => steps,
            node => vec![(node, Connector::Sequence)],
        }
    }
}

#[derive(Debug, Default)]
pub struct Simple {
    pub assignments: Vec<String>,
    pub words: Vec<String>,
    pub redirections: Vec<Redirection>,
    /// Counted from 1, in the text that was parsed.
    pub line: usize,
}

#[derive(Debug)]
pub struct Redirection {
    /// If one is written.
    pub descriptor: Option<i32>,
    pub operator: String,
    /// The file or descriptor, the text of a here-string, or the delimiter of a heredoc.
    pub word: String,
    pub heredoc: Option<Heredoc>,
}

#[derive(Debug)]
pub struct Heredoc {
    pub body: String,
    pub expands: bool,
}

/// How one command is joined to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Connector {
    /// There is none before it.
    #[default]
    Start,
    /// `;` or a line break.
    Sequence,
    And,
    Or,
    Pipe,
    Background,
}

impl Connector {
    pub fn symbol(self) -> &'static str {
        ["", ";", "&&", "||", "|", "&"][self as usize]
    }
}

impl std::fmt::Display for Redirection {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let Self { descriptor, operator, word, heredoc } = self;
        let is_joined = heredoc.is_some() || operator.contains('&') && !operator.starts_with('&');
        descriptor.iter().try_for_each(|descriptor| write!(formatter, "{descriptor}"))?;
        let (gap, word) = (if is_joined { "" } else { " " }, if operator.ends_with('-') { "" } else { word });
        let quote = if heredoc.as_ref().is_some_and(|heredoc| !heredoc.expands) { "'" } else { "" };
        write!(formatter, "{operator}{gap}{quote}{word}{quote}")
    }
}
