//! Allocations whose size the user decides. Running out of heap is an error here, never an abort.

use crate::platform::{allocate_bytes, races};
use crate::{Class, Error, Result};
use std::alloc::{self, Layout};
use std::ptr::NonNull;

/// The heap bytes that a rank takes before it sends anything: its stack, its rings and its queues.
const FIXED_PER_RANK: usize = 384 * 1024;

/// About how much of a heap its ranks have left for messages.
pub fn left_for_messages(heap_bytes: usize, ranks: usize) -> usize {
    heap_bytes.saturating_sub(ranks * FIXED_PER_RANK).max(heap_bytes / 4)
}

#[cold]
pub fn exhausted(bytes: usize) -> Error {
    Error::new(
        Class::NoMem,
        format!("the heap has no room for {bytes} more bytes; raise the heapBytes option"),
    )
}

/// `count` values from `make`.
pub fn filled<T>(count: usize, make: impl FnMut() -> T) -> Result<Box<[T]>> {
    let mut values = Vec::new();
    values.try_reserve_exact(count).map_err(|_| exhausted(count.saturating_mul(size_of::<T>())))?;
    values.resize_with(count, make);
    Ok(values.into_boxed_slice())
}

/// Bytes that are written before they are read, so they start with any values.
pub struct HeapBytes {
    start: NonNull<u8>,
    len: usize,
}

// SAFETY: it owns its allocation, like a `Box<[u8]>`.
unsafe impl Send for HeapBytes {}

impl HeapBytes {
    fn layout(len: usize) -> Option<Layout> {
        Layout::from_size_align(len.max(1), align_of::<u64>()).ok()
    }

    pub fn new(len: usize) -> Result<Self> {
        // SAFETY: the layout's size is at least 1.
        let start = Self::layout(len).and_then(|layout| NonNull::new(unsafe { allocate_bytes(layout) }));
        Ok(Self { start: start.ok_or_else(|| exhausted(len))?, len })
    }

    #[inline]
    pub fn as_ptr(&self) -> *mut u8 {
        self.start.as_ptr()
    }

    #[inline]
    pub fn capacity(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        // SAFETY: the allocation is `len` long, initialised and borrowed exclusively.
        unsafe { std::slice::from_raw_parts_mut(self.as_ptr(), self.len) }
    }

    /// `kept`, which is replaced if it has fewer than `len` bytes.
    #[inline(always)]
    pub fn reserve(kept: &mut Option<Self>, len: usize) -> Result<&mut Self> {
        #[cold]
        fn replace(kept: &mut Option<HeapBytes>, len: usize) -> Result<&mut HeapBytes> {
            *kept = None;
            Ok(kept.insert(HeapBytes::new(len)?))
        }
        match kept.as_ref().is_some_and(|bytes| bytes.len >= len) {
            true => Ok(kept.as_mut().expect("it is long enough")),
            false => replace(kept, len),
        }
    }

    /// The first `len` bytes of what `reserve` gives.
    #[inline(always)]
    pub fn reuse(kept: &mut Option<Self>, len: usize) -> Result<&mut [u8]> {
        Ok(&mut Self::reserve(kept, len)?.bytes_mut()[..len])
    }
}

impl Drop for HeapBytes {
    fn drop(&mut self) {
        races::forget(self.as_ptr(), self.len);
        if let Some(layout) = Self::layout(self.len) {
            // SAFETY: `new` allocated it with this layout.
            unsafe { alloc::dealloc(self.as_ptr(), layout) };
        }
    }
}
