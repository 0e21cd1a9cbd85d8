//! The one gate between hooks and the outside. `run` lets everything through; the authoring
//! commands record what would have happened instead.

use crate::base::paths;
use crate::sys::process::{Finished, Program, Sink, Standing};
use std::cell::RefCell;
use std::io;
use std::time::Instant;

/// Something that a hook asked for in a rehearsal.
#[derive(Clone, Debug, PartialEq)]
pub enum SideEffect {
    Run(Vec<String>),
    Write(String),
    State(String),
}

impl std::fmt::Display for SideEffect {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Run(argv) => write!(formatter, "run {}", serde_json::Value::from(argv.as_slice())),
            Self::Write(path) => write!(formatter, "write {path}"),
            Self::State(key) => write!(formatter, "change the state `{key}`"),
        }
    }
}

/// A made-up result for each program whose arguments include `words`, in that order.
pub struct Stub {
    pub words: Vec<String>,
    pub result: Result<Finished, io::ErrorKind>,
}

#[derive(Default)]
pub struct Effects {
    is_real: bool,
    /// A throwaway folder in which a rehearsal does write.
    sandbox: Option<String>,
    stubs: RefCell<Vec<Stub>>,
    recorded: RefCell<Vec<SideEffect>>,
    /// What each program in a sandbox was given to read.
    inputs: RefCell<Vec<String>>,
}

impl Effects {
    pub fn real() -> Self {
        Self { is_real: true, ..Self::default() }
    }

    pub fn recorded() -> Self {
        Self::default()
    }

    pub fn confined_to(sandbox: &str) -> Self {
        Self { sandbox: Some(sandbox.to_owned()), ..Self::default() }
    }

    pub fn is_real(&self) -> bool {
        self.is_real
    }

    /// Whether `path` is really to be changed. If not, `effect` is recorded.
    pub fn may_write(&self, path: &str, effect: impl FnOnce() -> SideEffect) -> bool {
        let is_allowed = self.is_real || self.sandbox.as_ref().is_some_and(|dir| paths::below(path, dir).is_some());
        if !is_allowed {
            self.recorded.borrow_mut().push(effect());
        }
        is_allowed
    }

    /// Runs `program`, or its stub. A rehearsal without a stub gives `None`.
    pub fn run(&self, program: &Program, deadline: Instant, sink: Option<Sink>) -> io::Result<Option<Finished>> {
        if self.is_real {
            return program.run(deadline, sink).map(Some);
        }
        self.recorded.borrow_mut().push(SideEffect::Run(program.argv.clone()));
        self.inputs.borrow_mut().extend(self.sandbox.as_ref().map(|_| String::from_utf8_lossy(&program.stdin).into()));
        let stubs = self.stubs.borrow();
        let Some(stub) = stubs.iter().rev().find(|stub| stub.answers(&program.argv)) else { return Ok(None) };
        let mut finished = stub.result.clone()?;
        if let Some(sink) = sink {
            finished.is_truncated = sink(&std::mem::take(&mut finished.stdout)).is_break();
        }
        Ok(Some(finished))
    }

    pub fn start_detached(&self, program: &Program) -> io::Result<()> {
        if self.is_real {
            program.start_detached(Standing::Tool)
        } else {
            self.run(program, Instant::now(), None).map(drop)
        }
    }

    pub fn take_inputs(&self) -> Vec<String> {
        self.inputs.take()
    }

    pub fn add_stub(&self, stub: Stub) {
        self.stubs.borrow_mut().push(stub);
    }

    /// Whether a stub stands in for the program `name`, which then counts as installed.
    pub fn is_stubbed(&self, name: &str) -> bool {
        self.stubs.borrow().iter().any(|stub| stub.words.first().is_some_and(|program| program == name))
    }

    /// What was recorded since the last call.
    pub fn take_recorded(&self) -> Vec<SideEffect> {
        let mut recorded = self.recorded.take();
        recorded.dedup();
        recorded
    }
}

impl Stub {
    fn answers(&self, argv: &[String]) -> bool {
        let (Some((name, words)), Some((program, args))) = (self.words.split_first(), argv.split_first()) else {
            return false;
        };
        let mut args = args.iter();
        paths::file_name(program) == paths::file_name(name) && words.iter().all(|word| args.any(|arg| arg == word))
    }
}
