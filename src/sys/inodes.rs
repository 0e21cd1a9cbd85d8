//! What it takes to copy a file and put it back exactly: stamps, modes, links, clones and odd names.

use super::os::inodes as system;
use std::borrow::Cow;
use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::path::Path;
use std::time::SystemTime;

/// Stands in for byte 0 of a name that is not UTF-8. Only the upper 128 are used, which end Unicode's private use area.
const FIRST_STAND_IN: u32 = 0x10_ff00;

/// What changes whenever a file does. Times are nanoseconds since 1970, and what a system lacks is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct FileStamp {
    pub size: u64,
    pub modified: i64,
    pub changed: i64,
    pub inode: u64,
}

impl FileStamp {
    pub fn of(metadata: &Metadata) -> Self {
        let (changed, inode) = system::change_time_and_inode(metadata);
        Self { size: metadata.len(), modified: metadata.modified().map_or(0, nanoseconds), changed, inode }
    }
}

pub fn nanoseconds(time: SystemTime) -> i64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_nanos().try_into().unwrap_or(i64::MAX))
}

fn is_stand_in(c: char) -> bool {
    c as u32 >= FIRST_STAND_IN + 0x80
}

/// A file's name as text from which [`on_disk`] gets it back, whatever its bytes.
pub fn name_text(name: &OsStr) -> Cow<'_, str> {
    if let Some(text) = name.to_str().filter(|text| text.is_ascii() || !text.contains(is_stand_in)) {
        return text.into();
    }
    let stand_in = |byte: &u8| char::from_u32(u32::from(*byte) + if byte.is_ascii() { 0 } else { FIRST_STAND_IN });
    name.as_encoded_bytes().iter().filter_map(stand_in).collect()
}

/// The path that text made by [`name_text`] stands for.
pub fn on_disk(path: &str) -> Cow<'_, Path> {
    if path.is_ascii() || !path.contains(is_stand_in) {
        return Path::new(path).into();
    }
    let bytes = |c: char| if is_stand_in(c) { vec![c as u8] } else { c.to_string().into_bytes() };
    system::path_from(path.chars().flat_map(bytes).collect()).into()
}

/// Makes the new file `to` share the blocks of `from`. False, with nothing made, where the disk cannot.
pub fn reflink(from: &File, to: &Path) -> bool {
    let is_made = system::clone_file(from, to);
    if !is_made {
        let _ = fs::remove_file(to);
    }
    is_made
}

pub use system::{link_count, make_link, mode, set_mode};
