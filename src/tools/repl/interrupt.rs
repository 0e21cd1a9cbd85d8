//! Ctrl-C ends the script that is running, and not the REPL.

use crate::host;
use crate::runtime::{Interpreter, Startup};
use rhai::Dynamic;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Starts to listen, and forgets any earlier Ctrl-C.
pub fn listen() {
    IS_INTERRUPTED.store(false, Relaxed);
    crate::sys::on_interrupt(|| IS_INTERRUPTED.store(true, Relaxed));
}

pub fn has_come() -> bool {
    IS_INTERRUPTED.load(Relaxed)
}

/// An interpreter whose scripts end at Ctrl-C.
pub fn interpreter() -> Interpreter {
    let mut interpreter = Interpreter::new(Startup::Eager);
    interpreter.engine.on_progress(|_| (has_come() || host::has_overrun()).then_some(Dynamic::UNIT));
    interpreter
}
