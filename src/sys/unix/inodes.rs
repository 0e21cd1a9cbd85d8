//! Modes, links and clones.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

pub fn change_time_and_inode(metadata: &Metadata) -> (i64, u64) {
    (metadata.ctime().saturating_mul(1_000_000_000).saturating_add(metadata.ctime_nsec()), metadata.ino())
}

pub fn mode(metadata: &Metadata) -> u32 {
    metadata.mode() & 0o7777
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    fs::set_permissions(path, fs::Permissions::from_mode(mode))
}

/// How many names the file has.
pub fn link_count(metadata: &Metadata) -> u64 {
    metadata.nlink()
}

pub fn make_link(target: &Path, path: &Path) -> io::Result<()> {
    std::os::unix::fs::symlink(target, path)
}

pub fn path_from(bytes: Vec<u8>) -> std::path::PathBuf {
    std::ffi::OsString::from_vec(bytes).into()
}

#[cfg(target_os = "linux")]
pub fn clone_file(from: &File, to: &Path) -> bool {
    use std::os::{fd::AsRawFd, unix::fs::OpenOptionsExt};
    let Ok(clone) = File::options().write(true).create_new(true).mode(0o600).open(to) else { return false };
    // SAFETY: both descriptors are open, and the request takes a descriptor by value.
    unsafe { libc::ioctl(clone.as_raw_fd(), libc::FICLONE, from.as_raw_fd()) == 0 }
}

#[cfg(target_os = "macos")]
pub fn clone_file(from: &File, to: &Path) -> bool {
    use std::os::fd::AsRawFd;
    let Ok(name) = std::ffi::CString::new(to.as_os_str().as_encoded_bytes()) else { return false };
    // SAFETY: the descriptor is open, and `name` outlives the call.
    let is_made = unsafe { libc::fclonefileat(from.as_raw_fd(), libc::AT_FDCWD, name.as_ptr(), 0) == 0 };
    is_made && set_mode(to, 0o600).is_ok()
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn clone_file(_: &File, _: &Path) -> bool {
    false
}
