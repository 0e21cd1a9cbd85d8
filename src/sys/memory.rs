//! An allocator that counts, so that a runaway script is stopped before the system kills the
//! process, which Claude Code would take as "no objection".

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

/// Past this an allocation fails, and the process answers from its abort handler.
const HARD_LIMIT: isize = 1 << 30;

// A thread that frees another's memory counts below zero.
thread_local!(static IN_USE: Cell<isize> = const { Cell::new(0) });

/// The bytes that this thread has allocated, less those that it has freed.
pub fn in_use() -> isize {
    IN_USE.get()
}

/// Asks for huge pages for the heap's next growth. A large event is copied a few times on its way
/// to a script, and faulting those copies in by the small page takes longer than scanning them.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn expect_large_event() {
    const ROOM: usize = 30 << 20;
    // SAFETY: the block is only advised on, within its bounds, and then freed.
    unsafe {
        // These keep large blocks in the heap, and the heap from shrinking.
        libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, i32::MAX);
        let block = libc::memalign(64 << 10, ROOM);
        if !block.is_null() {
            libc::madvise(block, ROOM, libc::MADV_HUGEPAGE);
            libc::free(block);
        }
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn expect_large_event() {}

pub struct Metered;

fn metered(growth: isize, allocate: impl FnOnce() -> *mut u8) -> *mut u8 {
    let total = IN_USE.get().saturating_add(growth);
    let block = if total <= HARD_LIMIT { allocate() } else { std::ptr::null_mut() };
    if block.is_null() {
        super::os::signals::on_failed_allocation();
    } else {
        IN_USE.set(total);
    }
    block
}

// SAFETY: each call goes to the system allocator unchanged, or fails with a null pointer.
unsafe impl GlobalAlloc for Metered {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's guarantees are passed on.
        metered(layout.size() as isize, || unsafe { System.alloc(layout) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        IN_USE.set(IN_USE.get() - layout.size() as isize);
        // SAFETY: the caller's guarantees are passed on.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller's guarantees are passed on.
        metered(new_size as isize - layout.size() as isize, || unsafe { System.realloc(block, layout, new_size) })
    }
}
