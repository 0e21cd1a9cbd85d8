//! What stands in for signals: an exception handler, a console handler and a thread that watches.

use crate::sys::emergency::Emergency;
use std::fs::File;
use std::io::Write;
use std::mem::ManuallyDrop;
use std::os::windows::io::FromRawHandle;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};
use windows_sys::Win32::Foundation::{
    EXCEPTION_ACCESS_VIOLATION, EXCEPTION_ILLEGAL_INSTRUCTION, EXCEPTION_STACK_OVERFLOW, HANDLE_FLAG_INHERIT,
    SetHandleInformation, TRUE,
};
use windows_sys::Win32::System::Console::{
    CTRL_C_EVENT, GetStdHandle, STD_ERROR_HANDLE, STD_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
    SetConsoleCtrlHandler,
};
use windows_sys::Win32::System::Diagnostics::Debug::{
    AddVectoredExceptionHandler, EXCEPTION_CONTINUE_SEARCH, EXCEPTION_POINTERS,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentProcess, INFINITE, SetThreadStackGuarantee, Sleep, TerminateProcess,
};

static DEADLINE: Mutex<Option<Instant>> = Mutex::new(None);
static HAS_OVERFLOWED: AtomicBool = AtomicBool::new(false);

/// Turns crashes, the deadline and requests to stop into emergencies.
pub fn listen() {
    extern "system" fn on_console_event(_: u32) -> i32 {
        Emergency::Termination.raise();
        TRUE
    }
    // SAFETY: both handlers are functions that live as long as the process. The handles are only flagged.
    unsafe {
        AddVectoredExceptionHandler(1, Some(on_exception));
        SetConsoleCtrlHandler(Some(on_console_event), TRUE);
        // A program that outlives the hook would otherwise hold the client's pipes open.
        for stream in [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE] {
            SetHandleInformation(GetStdHandle(stream), HANDLE_FLAG_INHERIT, 0);
        }
    }
    with_room_for_handler(|| std::thread::spawn(watch));
}

unsafe extern "system" fn on_exception(exception: *mut EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system passes a valid record.
    match unsafe { (*(*exception).ExceptionRecord).ExceptionCode } {
        // Too little stack is left to reply from here.
        EXCEPTION_STACK_OVERFLOW => {
            HAS_OVERFLOWED.store(true, SeqCst);
            // SAFETY: it only waits, until the other thread ends the process.
            unsafe { Sleep(INFINITE) };
        }
        EXCEPTION_ACCESS_VIOLATION | EXCEPTION_ILLEGAL_INSTRUCTION => Emergency::Abort.raise(),
        _ => {}
    }
    EXCEPTION_CONTINUE_SEARCH
}

fn watch() {
    loop {
        std::thread::sleep(Duration::from_millis(20));
        if HAS_OVERFLOWED.load(SeqCst) {
            Emergency::StackOverflow.raise();
        } else if DEADLINE.lock().is_ok_and(|deadline| deadline.is_some_and(|at| Instant::now() >= at)) {
            Emergency::Deadline.raise();
        }
    }
}

/// Keeps the end of this thread's stack for the exception handler.
pub fn with_room_for_handler<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: the size outlives the call.
    unsafe { SetThreadStackGuarantee(&mut (64 << 10)) };
    work()
}

pub fn set_deadline(patience: Duration) {
    if let Ok(mut deadline) = DEADLINE.lock() {
        *deadline = Some(Instant::now() + patience);
    }
}

/// The abort that follows cannot be caught here.
pub fn on_failed_allocation() {
    Emergency::Abort.raise();
}

/// Has Ctrl-C call `handler` and not end the process.
pub fn on_interrupt(handler: fn()) {
    static HANDLER: OnceLock<fn()> = OnceLock::new();
    extern "system" fn call(event: u32) -> i32 {
        HANDLER.get().filter(|_| event == CTRL_C_EVENT).inspect(|handler| handler()).is_some().into()
    }
    if HANDLER.set(handler).is_ok() {
        // SAFETY: the handler lives as long as the process.
        unsafe { SetConsoleCtrlHandler(Some(call), TRUE) };
    }
}

/// A standard stream without its buffer and lock.
fn raw(stream: STD_HANDLE) -> ManuallyDrop<File> {
    // SAFETY: the handle is never closed through this value.
    ManuallyDrop::new(unsafe { File::from_raw_handle(GetStdHandle(stream)) })
}

pub fn raw_stdin() -> ManuallyDrop<File> {
    raw(STD_INPUT_HANDLE)
}

pub fn write_stdout(bytes: &[u8]) {
    let _ = raw(STD_OUTPUT_HANDLE).write_all(bytes);
}

pub fn write_stderr(bytes: &[u8]) {
    let _ = raw(STD_ERROR_HANDLE).write_all(bytes);
}

/// Ends the process at once. Nothing is flushed.
pub fn exit(code: i32) -> ! {
    // SAFETY: a process may end itself at any time.
    unsafe { TerminateProcess(GetCurrentProcess(), code as u32) };
    std::process::exit(code)
}
