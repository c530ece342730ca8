//! Counts a thread's allocations and their bytes.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

thread_local! {
    static COUNT: Cell<usize> = const { Cell::new(0) };
    /// The bytes that the thread has allocated, less those that it has freed.
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

fn count(more_bytes: isize) {
    COUNT.set(COUNT.get() + 1);
    HELD.set(HELD.get() + more_bytes);
    PEAK.set(PEAK.get().max(HELD.get()));
}

/// The `#[global_allocator]` of a test that calls [`allocations_in`] or [`memory_of`].
pub struct CountingAllocator;

// SAFETY: every call goes to the system's allocator unchanged.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller keeps the contract of `alloc`.
        unsafe { System.alloc(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: the caller keeps the contract of `realloc`.
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.set(HELD.get() - layout.size() as isize);
        // SAFETY: the caller keeps the contract of `dealloc`.
        unsafe { System.dealloc(block, layout) }
    }
}

/// How many allocations `work` makes on this thread.
pub fn allocations_in(work: impl FnOnce()) -> usize {
    let before_probe = COUNT.get();
    drop(black_box(Box::new(0u8)));
    let before = COUNT.get();
    assert!(
        before > before_probe,
        "CountingAllocator is not the global allocator"
    );
    work();
    COUNT.get() - before
}

/// The most bytes that `work` held at once on this thread, and those that it left allocated.
pub fn memory_of(work: impl FnOnce()) -> (isize, isize) {
    let before = HELD.get();
    PEAK.set(before);
    allocations_in(work);
    (PEAK.get() - before, HELD.get() - before)
}
