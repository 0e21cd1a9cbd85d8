//! What Windows has of modes, links and clones.

use std::fs::{self, File, Metadata};
use std::io;
use std::os::windows::fs::{MetadataExt, symlink_dir, symlink_file};
use std::path::Path;

/// The time of creation stands in for that of the last change. Windows counts tenths of microseconds from 1601.
pub fn change_time_and_inode(metadata: &Metadata) -> (i64, u64) {
    ((metadata.creation_time() as i64 - 116_444_736_000_000_000).saturating_mul(100), 0)
}

pub fn mode(metadata: &Metadata) -> u32 {
    if metadata.permissions().readonly() { 0o444 } else { 0o644 }
}

pub fn set_mode(path: &Path, mode: u32) -> io::Result<()> {
    let mut permissions = fs::metadata(path)?.permissions();
    permissions.set_readonly(mode & 0o200 == 0);
    fs::set_permissions(path, permissions)
}

pub fn link_count(_: &Metadata) -> u64 {
    1
}

pub fn make_link(target: &Path, path: &Path) -> io::Result<()> {
    let is_dir = path.parent().is_some_and(|dir| dir.join(target).is_dir());
    if is_dir { symlink_dir(target, path) } else { symlink_file(target, path) }
}

pub fn path_from(bytes: Vec<u8>) -> std::path::PathBuf {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

pub fn clone_file(_: &File, _: &Path) -> bool {
    false
}
