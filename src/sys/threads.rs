//! Threads whose stack overflow still ends in a reply.

use super::os::signals;
use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, channel};
use std::thread::{Builder, JoinHandle, Scope, ScopedJoinHandle};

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
    std::thread::scope(|scope| spawn(scope, stack_bytes, work).map(joined))
}

/// What `work` gives for each index below `count`, in order. A second thread takes its share if one can be had.
pub fn map_on_two<T: Send>(count: usize, work: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let taken = AtomicUsize::new(0);
    // They work towards each other, so neither waits for one that started late.
    let is_left = |_: &usize| taken.fetch_add(1, Relaxed) < count;
    let share = |indexes: &mut dyn Iterator<Item = usize>| {
        let mut done = Vec::with_capacity(count);
        done.extend(indexes.take_while(is_left).map(&work));
        done
    };
    let (rest, mut all) = side_by_side(|| share(&mut (0..count).rev()), || share(&mut (0..count)));
    all.extend(rest.into_iter().rev());
    all
}

/// Gives `take` the items as a second thread makes them.
pub fn made_ahead<T: Send>(mut items: impl Iterator<Item = T> + Send, take: impl FnOnce(Receiver<T>)) {
    let (sender, receiver) = channel();
    side_by_side(move || items.all(|item| sender.send(item).is_ok()), || take(receiver));
}

/// Does `helping` on a second thread, or first if none can be had. A panic is passed on.
fn side_by_side<H: Send, T>(helping: impl FnOnce() -> H + Send, own: impl FnOnce() -> T) -> (H, T) {
    const STACK_BYTES: usize = 8 << 20;
    let helping = Mutex::new(Some(helping));
    let help = || helping.lock().ok().and_then(|mut work| work.take()).expect("it is called once")();
    let builder = Builder::new().stack_size(STACK_BYTES);
    // SAFETY: the thread is joined below, whatever `own` does.
    let Ok(helper) = (unsafe { builder.spawn_unchecked(|| signals::with_room_for_handler(help)) }) else {
        return (help(), own());
    };
    let own = apart_from(&helper, || catch_unwind(AssertUnwindSafe(own)));
    match (helper.join(), own) {
        (Ok(helped), Ok(own)) => (helped, own),
        (Err(panic), _) | (_, Err(panic)) => resume_unwind(panic),
    }
}

/// Keeps `helper` off this processor during `work`. Some kernels would let it wait there for as long.
#[cfg(target_os = "linux")]
fn apart_from<H, T>(helper: &JoinHandle<H>, work: impl FnOnce() -> T) -> T {
    use std::os::unix::thread::JoinHandleExt;
    const SIZE: usize = size_of::<libc::cpu_set_t>();
    // SAFETY: an all-zero set is valid, the processor's number is within it, and `helper` has not been joined.
    unsafe {
        let mut all: libc::cpu_set_t = std::mem::zeroed();
        libc::sched_getaffinity(0, SIZE, &mut all);
        let mut others = all;
        libc::CPU_CLR(libc::sched_getcpu() as usize % (8 * SIZE), &mut others);
        libc::pthread_setaffinity_np(helper.as_pthread_t() as _, SIZE, &others);
        let result = work();
        libc::pthread_setaffinity_np(helper.as_pthread_t() as _, SIZE, &all);
        result
    }
}

#[cfg(not(target_os = "linux"))]
fn apart_from<H, T>(_: &JoinHandle<H>, work: impl FnOnce() -> T) -> T {
    work()
}

fn joined<T>(thread: ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| resume_unwind(panic))
}
