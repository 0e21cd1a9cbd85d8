//! Linux and macOS.

pub mod child;
pub mod disk;
pub mod inodes;
pub mod signals;

use std::ffi::{CStr, OsStr, OsString, c_char, c_int};
use std::os::unix::ffi::OsStrExt;

/// The arguments of a C `main`.
///
/// # Safety
/// `values` must point to `count` strings.
pub unsafe fn arguments(count: c_int, values: *const *const c_char) -> Vec<OsString> {
    // SAFETY: the caller vouches for each pointer.
    let args = (0..count as usize).map(|index| unsafe { CStr::from_ptr(*values.add(index)) });
    args.map(|arg| OsStr::from_bytes(arg.to_bytes()).into()).collect()
}
