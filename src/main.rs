// Rust's own start-up reads /proc/self/maps to guard the stack, which the failsafe does for less.
#![no_main]

use std::ffi::{CStr, OsStr, OsString, c_char, c_int};
use std::os::unix::ffi::OsStrExt;

#[global_allocator]
static ALLOCATOR: rhook::sys::memory::Metered = rhook::sys::memory::Metered;

#[unsafe(no_mangle)]
extern "C" fn main(count: c_int, values: *const *const c_char) -> c_int {
    // SAFETY: the C runtime passes `count` strings that outlive the program.
    let args = (0..count as usize).map(|index| unsafe { CStr::from_ptr(*values.add(index)) });
    let args: Vec<OsString> = args.map(|arg| OsStr::from_bytes(arg.to_bytes()).into()).collect();
    // A panic, as when stdout is full, has said its cause by now.
    let code = std::panic::catch_unwind(|| rhook::cli::main(args)).unwrap_or(1);
    // Unlike returning, this flushes stdout.
    std::process::exit(code)
}
