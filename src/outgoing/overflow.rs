//! Text past what is kept in memory. It waits in a temporary file without a name, and is searched piece by piece.

use std::cell::{Cell, OnceCell};
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

pub const MAX_FILE_BYTES: u64 = 128 << 20;
const MAX_TOTAL_BYTES: u64 = 512 << 20;
/// Each file gets this much whatever came before it, so that large ones cannot crowd out the rest.
const LEAST_FILE_BYTES: u64 = 256 << 10;
const PIECE_BYTES: u64 = 1 << 20;
/// Each piece starts with so much of the one before, so that a value across the cut is seen whole.
const OVERLAP_BYTES: usize = 16 << 10;

#[derive(Default)]
pub struct Overflow {
    file: OnceCell<File>,
    size: Cell<u64>,
}

impl Overflow {
    /// Adds to `rest`, which must be the latest. The error says why the file is cut short.
    pub fn append(&self, rest: &mut Range<u64>, bytes: &[u8]) -> Result<(), String> {
        let length = rest.end - rest.start;
        if length >= MAX_FILE_BYTES || length >= LEAST_FILE_BYTES && self.size.get() >= MAX_TOTAL_BYTES {
            return Err("there is too much text".to_owned());
        }
        let write = || -> io::Result<()> {
            if self.file.get().is_none() {
                let _ = self.file.set(tempfile::tempfile()?);
            }
            let mut file = self.file.get().expect("it was just set");
            file.seek(SeekFrom::Start(self.size.get()))?;
            file.write_all(bytes)
        };
        write().map_err(|error| format!("a temporary file cannot be written: {error}"))?;
        self.size.update(|size| size + bytes.len() as u64);
        *rest = self.size.get() - length - bytes.len() as u64..self.size.get();
        Ok(())
    }

    /// Calls `visit` with each piece of the text that follows `head`, and how many of its bytes it has seen before.
    pub fn pieces(&self, head: &str, rest: Range<u64>, mut visit: impl FnMut(&str, usize)) -> io::Result<()> {
        let Some(mut file) = self.file.get().filter(|_| !rest.is_empty()) else { return Ok(()) };
        let end_of = |text: &str| text[text.floor_char_boundary(text.len().saturating_sub(OVERLAP_BYTES))..].to_owned();
        let (mut piece, mut bytes) = (end_of(head), Vec::new());
        file.seek(SeekFrom::Start(rest.start))?;
        let mut file = file.take(rest.end - rest.start);
        while file.by_ref().take(PIECE_BYTES).read_to_end(&mut bytes)? > 0 {
            let seen = piece.len();
            piece.push_str(&String::from_utf8_lossy(&bytes));
            visit(&piece, seen);
            bytes.clear();
            piece = end_of(&piece);
        }
        Ok(())
    }
}
