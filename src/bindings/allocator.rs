//! The global allocator: dlmalloc over the fixed heap, behind a lock that sleeps, and in front of it a
//! cache of small blocks for each thread, so that hot paths take no lock. The memory never grows.

use dlmalloc::Dlmalloc;
use std::alloc::{GlobalAlloc, Layout};
use std::arch::wasm32::memory_size;
use std::cell::Cell;
use std::ptr::null_mut;
use std::sync::{Mutex, MutexGuard};

const PAGE: usize = 1 << 16;

/// Every block takes whole cache lines. Were two ranks' own data to share one, it would cross between their cores in
/// every call, as a message does.
const LINE: usize = 64;
/// What dlmalloc keeps before each block. With that much less, the next block starts on a line too.
const HEADER: usize = size_of::<usize>();
/// Cached blocks take 1, 2, 4, ... 64 lines.
const CLASSES: usize = 7;
/// What one thread may keep of each class. It bounds the caches of 256 ranks at 32 MiB.
const BYTES_PER_CLASS: usize = 16 << 10;

/// Gives dlmalloc all the memory after the static data, once.
struct FixedRegion {
    taken: Cell<bool>,
}

// SAFETY: the region is handed out once, and nothing else uses it.
unsafe impl dlmalloc::Allocator for FixedRegion {
    fn alloc(&self, size: usize) -> (*mut u8, usize, u32) {
        unsafe extern "C" {
            static __heap_end: u8;
        }
        // wasm-bindgen keeps a page after the linker's memory, as the stack on which threads start.
        let start = &raw const __heap_end as usize + PAGE;
        let len = (memory_size::<0>() - start / PAGE) * PAGE;
        if size > len || self.taken.replace(true) { (null_mut(), 0, 0) } else { (start as *mut u8, len, 0) }
    }

    fn remap(&self, _: *mut u8, _: usize, _: usize, _: bool) -> *mut u8 {
        null_mut()
    }

    fn free_part(&self, _: *mut u8, _: usize, _: usize) -> bool {
        false
    }

    fn free(&self, _: *mut u8, _: usize) -> bool {
        false
    }

    fn can_release_part(&self, _: u32) -> bool {
        false
    }

    fn allocates_zeros(&self) -> bool {
        true
    }

    fn page_size(&self) -> usize {
        PAGE
    }
}

fn heap() -> MutexGuard<'static, Dlmalloc<FixedRegion>> {
    static HEAP: Mutex<Dlmalloc<FixedRegion>> =
        Mutex::new(Dlmalloc::new_with_allocator(FixedRegion { taken: Cell::new(false) }));
    HEAP.lock().expect("panics abort, so nothing poisons the lock")
}

/// Stands in for `memory.grow`, by the work of scripts/bindgen: the number of the first of `count` zeroed pages.
#[unsafe(no_mangle)]
extern "C" fn take_pages(count: usize) -> usize {
    // SAFETY: a page is a valid alignment.
    let block = unsafe { heap().calloc(count.saturating_mul(PAGE), PAGE) };
    if block.is_null() { usize::MAX } else { block as usize / PAGE }
}

/// Free blocks of one size, each holding the address of the next.
struct FreeList {
    first: Cell<*mut u8>,
    /// How many more it may take.
    room: Cell<usize>,
}

thread_local! {
    /// wasm-bindgen allocates a thread's stack and its thread-local block before that block exists. Until
    /// then these read as zeros, from the unused bottom of the first stack, which means an empty cache
    /// with no room: they are not written.
    static CACHE: [FreeList; CLASSES] =
        const { [const { FreeList { first: Cell::new(null_mut()), room: Cell::new(0) } }; CLASSES] };
    static FAILURE: Cell<usize> = const { Cell::new(0) };
}

/// Gives this thread an empty cache. Blocks that one thread allocates and another frees pile up in the second's,
/// wherever they lie. Kept from job to job, they would cut the free heap into pieces too short for a chunk.
pub fn reset_cache() {
    let mut heap = heap();
    CACHE.with(|cache| {
        for (class, list) in cache.iter().enumerate() {
            let mut block = list.first.replace(null_mut());
            while !block.is_null() {
                // SAFETY: `dealloc` wrote the link into this free block, which dlmalloc gave for this class.
                unsafe {
                    let next = block.cast::<*mut u8>().read();
                    heap.free(std::mem::replace(&mut block, next), (LINE << class) - HEADER, LINE);
                }
            }
            list.room.set(BYTES_PER_CLASS / (LINE << class));
        }
    });
}

/// The size of this thread's last allocation that failed, or 0. Rust answers such a failure with a bare trap.
pub fn take_failure() -> usize {
    FAILURE.take()
}

/// The class that serves a layout, if one does, and the size and alignment that dlmalloc sees.
#[inline]
fn classify(layout: Layout) -> (Option<usize>, usize, usize) {
    let (lines, align) = ((layout.size() + HEADER).div_ceil(LINE), layout.align().max(LINE));
    let class = lines.next_power_of_two().ilog2() as usize;
    match class < CLASSES && align == LINE {
        true => (Some(class), (LINE << class) - HEADER, align),
        false => (None, lines * LINE - HEADER, align),
    }
}

struct Allocator;

#[global_allocator]
static ALLOCATOR: Allocator = Allocator;

// SAFETY: every block comes from dlmalloc with at least its layout's size and alignment, and lies in at most
// one free list, which only its own thread touches.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (class, size, align) = classify(layout);
        let cached = class.and_then(|class| {
            CACHE.with(|cache| {
                let list = &cache[class];
                let block = list.first.get();
                (!block.is_null()).then(|| {
                    // SAFETY: `dealloc` wrote the link into this free block.
                    list.first.set(unsafe { block.cast::<*mut u8>().read() });
                    list.room.set(list.room.get() + 1);
                    block
                })
            })
        });
        cached.unwrap_or_else(|| {
            // SAFETY: the size and alignment come from a valid layout.
            let block = unsafe { heap().malloc(size, align) };
            if block.is_null() {
                FAILURE.set(layout.size());
            }
            block
        })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let (class, size, align) = classify(layout);
        CACHE.with(|cache| match class.map(|class| &cache[class]) {
            Some(list) if list.room.get() > 0 => {
                // SAFETY: the block is now free, and large and aligned enough for an address.
                unsafe { block.cast::<*mut u8>().write(list.first.replace(block)) };
                list.room.set(list.room.get() - 1);
            }
            // SAFETY: dlmalloc gave this block with this size and alignment.
            _ => unsafe { heap().free(block, size, align) },
        });
    }
}
