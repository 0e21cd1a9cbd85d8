//! Signals, and the few calls that are safe while one is handled.

use crate::sys::emergency::Emergency;
use std::fs::File;
use std::mem::ManuallyDrop;
use std::os::fd::FromRawFd;
use std::ptr;
use std::sync::OnceLock;
use std::time::Duration;

/// An overflowed stack has no room for the handler, so each thread has a second one.
const SIGNAL_STACK_BYTES: usize = 128 << 10;

/// Turns crashes, the deadline and requests to stop into emergencies.
pub fn listen() {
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

extern "C" fn on_signal(signal: i32) {
    match signal {
        libc::SIGALRM => Emergency::Deadline,
        libc::SIGSEGV | libc::SIGBUS => Emergency::StackOverflow,
        libc::SIGABRT => Emergency::Abort,
        _ => Emergency::Termination,
    }
    .raise();
}

/// Gives this thread a signal stack for the length of `work`.
pub fn with_room_for_handler<T>(work: impl FnOnce() -> T) -> T {
    struct SignalStack(Vec<u8>);
    impl SignalStack {
        fn set(&mut self, ss_flags: i32) {
            let stack = libc::stack_t { ss_sp: self.0.as_mut_ptr().cast(), ss_flags, ss_size: SIGNAL_STACK_BYTES };
            // SAFETY: the memory is this thread's own, and is given up before it is freed.
            unsafe { libc::sigaltstack(&stack, ptr::null_mut()) };
        }
    }
    impl Drop for SignalStack {
        fn drop(&mut self) {
            self.set(libc::SS_DISABLE);
        }
    }
    let mut stack = SignalStack(Vec::with_capacity(SIGNAL_STACK_BYTES));
    stack.set(0);
    work()
}

pub fn set_deadline(patience: Duration) {
    let it_value = libc::timeval { tv_sec: patience.as_secs() as _, tv_usec: patience.subsec_micros() as _ };
    let timer = libc::itimerval { it_interval: libc::timeval { tv_sec: 0, tv_usec: 0 }, it_value };
    // SAFETY: `timer` outlives the call.
    unsafe { libc::setitimer(libc::ITIMER_REAL, &timer, ptr::null_mut()) };
}

/// A failed allocation aborts, and that signal is caught.
pub fn on_failed_allocation() {}

/// Has Ctrl-C call `handler` and not end the process. It may only store to an atomic.
pub fn on_interrupt(handler: fn()) {
    static HANDLER: OnceLock<fn()> = OnceLock::new();
    extern "C" fn call(_: i32) {
        HANDLER.get().inspect(|handler| handler());
    }
    let _ = HANDLER.set(handler);
    // SAFETY: the handler reads a value that is set once, and stores to an atomic.
    unsafe { libc::signal(libc::SIGINT, call as extern "C" fn(i32) as usize) };
}

/// Standard input without its buffer, which saves a copy.
pub fn raw_stdin() -> ManuallyDrop<File> {
    // SAFETY: the descriptor is never closed through this value.
    ManuallyDrop::new(unsafe { File::from_raw_fd(libc::STDIN_FILENO) })
}

pub fn write_stdout(bytes: &[u8]) {
    write_all(libc::STDOUT_FILENO, bytes);
}

pub fn write_stderr(bytes: &[u8]) {
    write_all(libc::STDERR_FILENO, bytes);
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

/// Ends the process at once. Nothing is flushed.
pub fn exit(code: i32) -> ! {
    // SAFETY: `_exit` is safe anywhere, in a signal handler too.
    unsafe { libc::_exit(code) }
}
