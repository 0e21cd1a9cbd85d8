//! Small blocks of memory for a fraction of what the system's allocator takes, in time and in pages.
//!
//! They are cut from one fixed area, of which each thread takes a chunk at a time. A block that is given back waits
//! on a list of its size, in the thread that gave it. Once the area is used up, the system's allocator serves.

use super::huge_pages;
use std::alloc::Layout;
use std::cell::Cell;
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

const AREA_BYTES: usize = 16 << 20;
const CHUNK_BYTES: usize = 64 << 10;
/// An event that takes more than this is taken to be a large one.
const USUAL_BYTES: usize = 6 * CHUNK_BYTES;
/// Sizes are rounded up to a multiple of this, which is also the alignment of each block.
const STEP: usize = 16;
const SIZES: usize = 64;

#[repr(align(16))]
struct Area([u8; AREA_BYTES]);

static mut AREA: Area = Area([0; AREA_BYTES]);
/// How many bytes of it threads have taken.
static TAKEN: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// Where in the area the rest of this thread's chunk starts and ends.
    static UNCUT: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
    /// For each size, the first free block. Each holds the address of the next.
    static FREE: [Cell<*mut u8>; SIZES] = const { [const { Cell::new(null_mut()) }; SIZES] };
}

fn area() -> *mut u8 {
    // SAFETY: this only takes the address.
    unsafe { (&raw mut AREA.0).cast() }
}

fn size_class(size: usize) -> usize {
    size.wrapping_sub(1) / STEP
}

#[inline]
pub fn take(layout: Layout) -> Option<NonNull<u8>> {
    let class = Some(size_class(layout.size())).filter(|class| *class < SIZES && layout.align() <= STEP)?;
    if let Some(block) = NonNull::new(FREE.with(|lists| lists[class].get())) {
        // SAFETY: `give_back` wrote the link into this block, which nothing has used since.
        FREE.with(|lists| lists[class].set(unsafe { block.cast().read() }));
        return Some(block);
    }
    let size = (class + 1) * STEP;
    let (start, end) = Some(UNCUT.get()).filter(|(start, end)| start + size <= *end).or_else(next_chunk)?;
    UNCUT.set((start + size, end));
    NonNull::new(area().wrapping_add(start))
}

#[cold]
fn next_chunk() -> Option<(usize, usize)> {
    let after = |taken: usize| Some(taken + CHUNK_BYTES).filter(|end| *end <= AREA_BYTES);
    let start = TAKEN.fetch_update(Relaxed, Relaxed, after).ok()?;
    if start == USUAL_BYTES {
        use_huge_pages();
    }
    Some((start, start + CHUNK_BYTES))
}

/// Has all later memory lie in huge pages.
pub fn use_huge_pages() {
    static IS_DONE: AtomicBool = AtomicBool::new(false);
    if !IS_DONE.swap(true, Relaxed) {
        huge_pages::use_for_heap();
        let taken = TAKEN.load(Relaxed);
        TAKEN.fetch_max(taken + huge_pages::use_for(area().wrapping_add(taken), AREA_BYTES - taken), Relaxed);
    }
}

#[inline]
pub fn owns(block: *mut u8) -> bool {
    block.addr().wrapping_sub(area().addr()) < AREA_BYTES
}

/// Whether a block for `size` bytes is also the one for `new_size`.
pub fn fits_both(size: usize, new_size: usize) -> bool {
    size_class(size) == size_class(new_size)
}

/// # Safety
///
/// `block` came from [`take`] for this size, and is no longer used.
#[inline]
pub unsafe fn give_back(block: *mut u8, size: usize) {
    let next = FREE.with(|lists| lists[size_class(size) % SIZES].replace(block));
    // SAFETY: each block has the size and the alignment for an address.
    unsafe { block.cast::<*mut u8>().write(next) }
}
