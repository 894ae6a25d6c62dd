//! An allocator whose long blocks are quick to copy.

use std::alloc::{GlobalAlloc, Layout, System};

const CACHE_LINE: usize = 64;
/// A block of this many bytes or more starts a cache line.
const LONG: usize = 4096;

/// The standard allocator, except that a long block starts a cache line. A long message is copied sooner between
/// buffers that lie alike within their lines, as those of C's `malloc` do.
///
/// ```
/// #[global_allocator]
/// static ALLOCATOR: tutti_mpi::AlignedAllocator = tutti_mpi::AlignedAllocator;
///
/// # fn main() {
/// let mut numbers = vec![0.5; 10];
/// numbers.resize(1000, 0.0);
/// assert_eq!((numbers.as_ptr().addr() % 64, numbers[9]), (0, 0.5));
/// # }
/// ```
pub struct AlignedAllocator;

#[inline]
fn aligned(layout: Layout) -> Layout {
    if layout.size() < LONG { layout } else { layout.align_to(CACHE_LINE).unwrap_or(layout) }
}

// SAFETY: each block is the system's, whose layout is always `aligned` of the caller's and at least as strict.
unsafe impl GlobalAlloc for AlignedAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promise.
        unsafe { System.alloc(aligned(layout)) }
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, aligned(layout)) }
    }
}
