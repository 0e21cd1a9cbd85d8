//! Replaces a file that others may be writing too.

use super::files;
use super::os::disk;
use std::fs;
use std::io::{self, Read, Write};

/// Puts `new` in the place of the file at `path` if it still holds `old`, and says whether it did. The file is never
/// seen in part. One that is read-only, or whose owner or other names would be lost, stays as it is.
pub fn replace_if_unchanged(path: &str, old: &[u8], new: &[u8]) -> io::Result<bool> {
    let path = fs::canonicalize(path)?;
    let (mut original, _) = files::open(&path)?;
    let metadata = original.metadata()?;
    let mut aside = disk::ordinary_temp_file(path.parent().unwrap_or(&path))?;
    if metadata.permissions().readonly() || !disk::can_stand_in(aside.as_file(), &metadata) {
        return Ok(false);
    }
    aside.as_file().set_permissions(metadata.permissions())?;
    aside.as_file_mut().write_all(new)?;
    aside.as_file().sync_data()?;
    // The slow steps are over, so that next to no time passes between this look and the rename.
    if !files::is_at(&original, &path) || !files::read(&path, old.len() as u64).is_ok_and(|now| now == old) {
        return Ok(false);
    }
    aside.persist(&path)?;
    // What was written even then went to the original, which is still open.
    let mut last = Vec::new();
    original.read_to_end(&mut last)?;
    if last != old {
        files::replace(&path, &last)?;
    }
    Ok(last == old)
}
