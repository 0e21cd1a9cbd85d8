//! Threads whose stack overflow still ends in a reply.

use super::os::signals;
use std::io;
use std::thread::{Builder, Scope, ScopedJoinHandle};

/// Starts `work` on a thread with a stack of `stack_bytes`.
pub fn spawn<'scope, T: Send + 'scope>(
    scope: &'scope Scope<'scope, '_>,
    stack_bytes: usize,
    work: impl FnOnce() -> T + Send + 'scope,
) -> io::Result<ScopedJoinHandle<'scope, T>> {
    Builder::new().stack_size(stack_bytes).spawn_scoped(scope, || signals::with_room_for_handler(work))
}

/// Does `work` with a stack of `stack_bytes`, and waits for it. A panic is passed on.
pub fn with_stack<T: Send>(stack_bytes: usize, work: impl FnOnce() -> T + Send) -> io::Result<T> {
    std::thread::scope(|scope| {
        Ok(spawn(scope, stack_bytes, work)?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    })
}
