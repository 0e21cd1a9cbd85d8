//! Owns stdout on the hook path, and answers even when the process cannot go on.
//!
//! Claude Code runs the call when a hook crashes or hangs. So a reply for that case is always kept
//! ready, and a signal handler writes it after a stack overflow, an abort, a missed deadline or a
//! request to terminate.

use crate::sys::process;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering::SeqCst};
use std::time::Duration;

/// Stands for the cause in a prepared reply.
pub const CAUSE: &str = "{cause of the emergency}";

const SIGNAL_STACK_BYTES: usize = 128 << 10;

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
    static mut SIGNAL_STACK: [u8; SIGNAL_STACK_BYTES] = [0; SIGNAL_STACK_BYTES];
    let stack = libc::stack_t { ss_sp: (&raw mut SIGNAL_STACK).cast(), ss_flags: 0, ss_size: SIGNAL_STACK_BYTES };
    // SAFETY: the stack is static and only the kernel uses it. An all-zero `sigaction` is valid,
    // and the handler keeps to calls that are safe in one.
    unsafe {
        libc::sigaltstack(&stack, ptr::null_mut());
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = on_signal as extern "C" fn(i32) as usize;
        action.sa_flags = libc::SA_ONSTACK;
        for signal in
            [libc::SIGSEGV, libc::SIGBUS, libc::SIGABRT, libc::SIGALRM, libc::SIGTERM, libc::SIGINT, libc::SIGHUP]
        {
            libc::sigaction(signal, &action, ptr::null_mut());
        }
        // These two become ordinary write errors.
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

/// Sets the reply for an emergency, and how long to wait before declaring one.
pub fn prepare(reply: Reply, patience: Duration) {
    let old = PREPARED.swap(Box::into_raw(Box::new(reply)), SeqCst);
    if !old.is_null() {
        // SAFETY: it came from `Box::into_raw`, and the handler can no longer find it.
        drop(unsafe { Box::from_raw(old) });
    }
    let it_value = libc::timeval { tv_sec: patience.as_secs() as _, tv_usec: patience.subsec_micros() as _ };
    let timer = libc::itimerval { it_interval: libc::timeval { tv_sec: 0, tv_usec: 0 }, it_value };
    // SAFETY: `timer` outlives the call.
    unsafe { libc::setitimer(libc::ITIMER_REAL, &timer, ptr::null_mut()) };
}

/// Writes the reply and ends the process, without the cost of freeing what it built.
pub fn finish(reply: &Reply) -> ! {
    IS_REPLYING.store(true, SeqCst);
    write_all(libc::STDOUT_FILENO, reply.stdout.as_bytes());
    write_all(libc::STDERR_FILENO, reply.stderr.as_bytes());
    // SAFETY: nothing is buffered.
    unsafe { libc::_exit(reply.exit_code) }
}

extern "C" fn on_signal(signal: i32) {
    let cause = match signal {
        libc::SIGALRM => "it ran out of time",
        libc::SIGSEGV | libc::SIGBUS => "it overflowed the stack",
        libc::SIGABRT => "it ran out of memory or crashed",
        _ => "it was told to stop",
    };
    let can_resume = !matches!(signal, libc::SIGSEGV | libc::SIGBUS | libc::SIGABRT);
    if !(can_resume && IS_REPLYING.load(SeqCst)) {
        give_up(cause);
    }
}

/// Writes the prepared reply and ends the process. Allocates nothing.
pub fn give_up(cause: &str) -> ! {
    process::end_running_group();
    // SAFETY: the pointer is null or from `prepare`, which cannot run again before the exit.
    let reply = unsafe { PREPARED.load(SeqCst).as_ref() }.filter(|_| !IS_REPLYING.swap(true, SeqCst));
    if let Some(reply) = reply {
        for (descriptor, text) in [(libc::STDOUT_FILENO, &reply.stdout), (libc::STDERR_FILENO, &reply.stderr)] {
            for (index, piece) in text.split(CAUSE).enumerate() {
                write_all(descriptor, if index > 0 { cause.as_bytes() } else { b"" });
                write_all(descriptor, piece.as_bytes());
            }
        }
    }
    // SAFETY: `_exit` is safe in a signal handler.
    unsafe { libc::_exit(reply.map_or(1, |reply| reply.exit_code)) }
}

fn write_all(descriptor: i32, mut bytes: &[u8]) {
    use std::io::ErrorKind::{Interrupted, WouldBlock};
    while !bytes.is_empty() {
        // SAFETY: the pointer and the length describe `bytes`.
        match usize::try_from(unsafe { libc::write(descriptor, bytes.as_ptr().cast(), bytes.len()) }) {
            Ok(count) => bytes = &bytes[count..],
            Err(_) if matches!(std::io::Error::last_os_error().kind(), Interrupted | WouldBlock) => {}
            Err(_) => return,
        }
    }
}
