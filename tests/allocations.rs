//! Short collectives allocate nothing, whatever their counts and buffers, once a communicator has made a few.

#[path = "engine/launch.rs"]
#[allow(dead_code, reason = "the engine's tests use the rest")]
mod launch;
#[path = "engine/relay.rs"]
#[allow(dead_code, reason = "as above")]
mod relay;

use launch::{launch, zeros};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use tutti::coll::{Collective, Holds, Kind, Side, shm};
use tutti::op::Predefined;
use tutti::{Comm, Result};

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: it passes every call on to the system's.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

/// One call of each kind, on new buffers.
fn calls(comm: &Comm, count: usize) -> Result<Vec<Collective>> {
    let call = |kind| {
        let (send, recv) = Holds::of(comm, kind, 0)?;
        let side = |holds: Holds, count| Side::Whole(zeros(holds.parts().unwrap_or(1) * count));
        let sent = if kind == Kind::ReduceScatter { count * comm.size() } else { count };
        let call = Collective::new(kind, side(send, sent), side(recv, count));
        Ok(Collective { op: Some(Predefined::Sum.into()), ..call })
    };
    Kind::ALL.into_iter().filter(|&kind| shm::supplies(kind)).map(call).collect()
}

#[test]
fn short_collectives_that_were_never_seen_before_allocate_nothing() {
    let counts = launch(3, |rank, world| {
        let mut allocations = Vec::new();
        for count in [8, 1, 5, 2, 7] {
            let (calls, before) = (calls(world, count)?, ALLOCATIONS.get());
            for call in &calls {
                rank.collective(world, call)?;
                let request = rank.start_collective(world, call)?;
                rank.wait(request)?;
            }
            let made = ALLOCATIONS.get() - before;
            allocations.push(made);
        }
        Ok(allocations)
    });
    for allocations in counts {
        assert!(allocations[0] > 0 && allocations[1..] == [0; 4], "{allocations:?}");
    }
}
