//! What can keep the process from reaching its reply, and whom the system tells.

use std::sync::OnceLock;

#[derive(Clone, Copy, PartialEq)]
pub enum Emergency {
    Deadline,
    StackOverflow,
    Abort,
    Termination,
}

/// It may run in a signal handler or on any thread, so it must not allocate or lock.
pub static HANDLER: OnceLock<fn(Emergency)> = OnceLock::new();

impl Emergency {
    pub fn raise(self) {
        if let Some(handler) = HANDLER.get() {
            handler(self);
        }
    }
}
