//! Takes in the bytes of one file as they come, whatever its size and encoding.

use super::overflow::Overflow;
use crate::secrets::files::{is_utf16, narrow};
use std::ops::Range;
use std::rc::Rc;

/// Like git, this takes a NUL within so many bytes as the sign of a binary file.
const SNIFFED_BYTES: usize = 8000;
/// Bytes are handed to the overflow in batches of this size.
const BATCH_BYTES: usize = 256 << 10;

#[derive(Default)]
pub struct Gatherer {
    overflow: Rc<Overflow>,
    /// How much may stay in memory.
    room: usize,
    pending: Vec<u8>,
    is_wide: Option<bool>,
    gathered: Gathered,
}

#[derive(Default)]
pub struct Gathered {
    pub head: Vec<u8>,
    pub rest: Range<u64>,
    pub is_binary: bool,
    /// Why the end is missing.
    pub cut: Option<String>,
}

impl Gatherer {
    pub fn new(overflow: &Rc<Overflow>, room: usize) -> Self {
        Self { overflow: overflow.clone(), room, ..Self::default() }
    }

    pub fn wants_more(&self) -> bool {
        !self.gathered.is_binary && self.gathered.cut.is_none()
    }

    pub fn push(&mut self, bytes: &[u8]) {
        if self.wants_more() {
            self.pending.extend_from_slice(bytes);
            if self.pending.len() >= if self.is_wide.is_none() { SNIFFED_BYTES } else { BATCH_BYTES } {
                self.flush();
            }
        }
    }

    fn flush(&mut self) {
        let Self { pending, gathered, .. } = self;
        let is_wide = *self.is_wide.get_or_insert_with(|| {
            let has_nul = memchr::memchr(0, &pending[..pending.len().min(SNIFFED_BYTES)]).is_some();
            gathered.is_binary = has_nul && !is_utf16(pending);
            has_nul
        });
        if is_wide {
            narrow(pending);
        }
        if !gathered.is_binary {
            let (kept, more) = pending.split_at(pending.len().min(self.room));
            gathered.head.extend_from_slice(kept);
            self.room -= kept.len();
            if !more.is_empty() {
                gathered.cut = self.overflow.append(&mut gathered.rest, more).err();
            }
        }
        pending.clear();
    }

    /// Ends the file, and is ready for the next.
    pub fn finish(&mut self) -> Gathered {
        self.flush();
        self.is_wide = None;
        std::mem::take(&mut self.gathered)
    }
}
