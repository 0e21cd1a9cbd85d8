//! One run of one hook. Verdicts and limits live here, where no `try` in a script can undo them.

use super::{Call, Site};
use crate::catalog::Script;
use crate::model::Event;
use crate::model::outcome::{Decision, Outcome, Verdict};
use crate::sys::memory;
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::time::{Duration, Instant};

const MAX_MEMORY_GROWTH: isize = 256 << 20;
/// Reading the clock costs more than an operation does.
const OPERATIONS_PER_CLOCK_CHECK: u32 = 32;

thread_local!(static CURRENT: RefCell<Option<Rc<Run>>> = const { RefCell::new(None) });

/// Told of each decision that would change the reply, should the process die right after it.
pub type Checkpoint = Box<dyn Fn(&Run)>;

/// The tool calls that hooks have said an event's call amounts to.
#[derive(Default)]
pub struct Equivalents(pub RefCell<Vec<Event>>);

pub struct Run {
    pub call: Rc<Call>,
    pub hook: Rc<Script>,
    pub outcome: RefCell<Outcome>,
    pub deadline: Instant,
    /// The modules that this run imported, by path. One that is still loading has no value yet.
    pub imports: RefCell<Vec<(String, Option<Rc<rhai::Module>>)>>,
    /// Whether the script relies on the shell analysis, and whether it asked if that is complete.
    pub uses_analysis: Cell<bool>,
    pub handles_syntax_errors: Cell<bool>,
    allowed: Duration,
    memory_ceiling: isize,
    operations: Cell<u32>,
    overrun: Cell<Option<Overrun>>,
    checkpoint: Option<Checkpoint>,
}

#[derive(Clone, Copy)]
enum Overrun {
    Time,
    Memory,
}

/// The run that is calling a native.
pub fn current() -> Rc<Run> {
    CURRENT.with_borrow(Clone::clone).expect("natives are called only while a script runs")
}

/// Called for each operation of a script. Once true, it stays true.
pub fn has_overrun() -> bool {
    CURRENT.with_borrow(|run| run.as_ref().is_some_and(|run| run.check_limits()))
}

impl Run {
    pub fn new(call: &Rc<Call>, hook: &Rc<Script>, allowed: Duration, checkpoint: Option<Checkpoint>) -> Rc<Self> {
        Rc::new(Self {
            call: call.clone(),
            hook: hook.clone(),
            outcome: RefCell::default(),
            deadline: Instant::now() + allowed,
            imports: RefCell::default(),
            uses_analysis: Cell::new(false),
            handles_syntax_errors: Cell::new(false),
            allowed,
            memory_ceiling: memory::in_use() + MAX_MEMORY_GROWTH,
            operations: Cell::new(0),
            overrun: Cell::new(None),
            checkpoint,
        })
    }

    pub fn site(&self) -> &Site {
        &self.call.site
    }

    /// Makes this the current run for the length of `work`.
    pub fn enter<T>(self: &Rc<Self>, work: impl FnOnce() -> T) -> T {
        struct Restore(Option<Rc<Run>>);
        impl Drop for Restore {
            fn drop(&mut self) {
                CURRENT.set(self.0.take());
            }
        }
        let _outer = Restore(CURRENT.replace(Some(self.clone())));
        work()
    }

    /// The hook, or a module that it imported, by path.
    pub fn script_at(&self, path: Option<&str>) -> Rc<Script> {
        let module =
            path.filter(|path| *path != self.hook.path).and_then(|path| self.site().catalog.library.loaded(path));
        module.unwrap_or_else(|| self.hook.clone())
    }

    pub fn decide(&self, decision: Decision) {
        let is_first_denial =
            decision.verdict == Verdict::Deny && self.outcome.borrow().verdict() != Some(Verdict::Deny);
        let is_first = self.outcome.borrow().decisions.is_empty();
        self.outcome.borrow_mut().decide(decision);
        if is_first || is_first_denial {
            self.save_checkpoint();
        }
    }

    pub fn save_checkpoint(&self) {
        if let Some(checkpoint) = &self.checkpoint {
            checkpoint(self);
        }
    }

    pub fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// Ends the script at its next operation, whatever it catches.
    pub fn expire(&self) {
        self.overrun.set(Some(Overrun::Time));
    }

    fn check_limits(&self) -> bool {
        self.operations.set(self.operations.get().wrapping_add(1));
        if memory::in_use() > self.memory_ceiling {
            self.overrun.set(Some(Overrun::Memory));
        } else if self.operations.get().is_multiple_of(OPERATIONS_PER_CLOCK_CHECK) && self.time_left().is_zero() {
            self.expire();
        }
        self.overrun.get().is_some()
    }

    /// The limit that the script went past.
    pub fn overrun(&self) -> Option<String> {
        Some(match self.overrun.get()? {
            Overrun::Time => format!("the script ran out of time after {} s", self.allowed.as_secs_f64()),
            Overrun::Memory => "the script used more than 256 MiB of memory".to_owned(),
        })
    }
}
