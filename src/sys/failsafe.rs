//! Owns stdout on the hook path, and answers even when the process cannot go on.
//!
//! Agents run the call when a hook crashes or hangs. So a reply for that case is always kept ready, and
//! is written after a stack overflow, an abort, a missed deadline or a request to terminate.

use super::emergency::{self, Emergency};
use super::os::{child, signals};
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::SeqCst};
use std::time::Duration;

/// Stands for the cause in a prepared reply.
pub const CAUSE: &str = "{cause of the emergency}";

/// Whoever swaps the pointer out owns the reply.
static PREPARED: AtomicPtr<Reply> = AtomicPtr::new(ptr::null_mut());
static IS_REPLYING: AtomicBool = AtomicBool::new(false);

/// What the process writes, and how it exits.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    pub stdout: String,
    pub stderr: String,
    pub exit_code: i32,
}

/// Installs the handlers. From here on the process ends with a reply.
pub fn arm() {
    let _ = emergency::HANDLER.set(on_emergency);
    signals::listen();
}

/// Sets the reply for an emergency, and how long to wait before declaring one.
pub fn prepare(reply: Reply, patience: Duration) {
    let old = PREPARED.swap(Box::into_raw(Box::new(reply)), SeqCst);
    if !old.is_null() {
        // SAFETY: it came from `Box::into_raw`, and nobody else can find it now.
        drop(unsafe { Box::from_raw(old) });
    }
    signals::set_deadline(patience);
}

/// Writes the reply and ends the process, without the cost of freeing what it built.
pub fn finish(reply: &Reply) -> ! {
    while IS_REPLYING.swap(true, SeqCst) {
        // An emergency on another thread came first, and is about to end the process.
        std::thread::park();
    }
    signals::write_stdout(reply.stdout.as_bytes());
    signals::write_stderr(reply.stderr.as_bytes());
    signals::exit(reply.exit_code)
}

fn on_emergency(emergency: Emergency) {
    let (cause, can_resume) = match emergency {
        Emergency::Deadline => ("it ran out of time", true),
        Emergency::Termination => ("it was told to stop", true),
        Emergency::StackOverflow => ("it overflowed the stack", false),
        Emergency::Abort => ("it ran out of memory or crashed", false),
    };
    if !IS_REPLYING.swap(true, SeqCst) {
        send_prepared(cause);
    } else if !can_resume {
        signals::exit(1);
    }
}

/// Writes the prepared reply and ends the process.
pub fn give_up(cause: &str) -> ! {
    while IS_REPLYING.swap(true, SeqCst) {
        std::thread::park();
    }
    send_prepared(cause)
}

/// Allocates nothing.
fn send_prepared(cause: &str) -> ! {
    child::end_all();
    // SAFETY: the pointer is null or from `prepare`, which can no longer free it.
    let Some(reply) = (unsafe { PREPARED.swap(ptr::null_mut(), SeqCst).as_ref() }) else { signals::exit(1) };
    for (write, text) in [(signals::write_stdout as fn(&[u8]), &reply.stdout), (signals::write_stderr, &reply.stderr)] {
        for (index, piece) in text.split(CAUSE).enumerate() {
            write(if index > 0 { cause.as_bytes() } else { b"" });
            write(piece.as_bytes());
        }
    }
    signals::exit(reply.exit_code)
}
