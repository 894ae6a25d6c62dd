//! What a member of a communicator remembers of the boards from call to call.

use super::board::{Boards, ENTRIES, INLINE, STAGES};
use super::reductions::Scratch;
use crate::comm::Context;
use std::sync::Arc;
use std::sync::atomic::Ordering::AcqRel;

pub struct Member {
    pub boards: Arc<Boards>,
    /// The communicator's context for collective traffic.
    pub context: Context,
    /// The most bytes that it posts at a step.
    pub segment: usize,
    /// The last step that it has begun.
    pub step: u64,
    /// All members are known to be done with this step.
    pub floor: u64,
    /// The step at which each stage was last posted, from the next to use.
    pub staged_at: [u64; STAGES],
    pub next_stage: usize,
    pub stages: usize,
    /// The last step at which the program's own memory was posted.
    pub lent_at: u64,
    pub scratch: Scratch,
}

impl Member {
    pub fn new(boards: Arc<Boards>, context: Context, segment: usize, stages: usize) -> Self {
        let (step, floor, staged_at, next_stage, lent_at, scratch) = Default::default();
        Self { boards, context, segment, step, floor, staged_at, next_stage, stages, lent_at, scratch }
    }

    /// The step that all must be done with before this member can post `len` bytes at its next.
    pub fn step_in_the_way(&self, len: usize) -> u64 {
        let entry_used_at = (self.step + 1).saturating_sub(ENTRIES as u64);
        if len <= INLINE { entry_used_at } else { entry_used_at.max(self.staged_at[self.next_stage]) }
    }

    #[inline]
    pub fn are_all_done(&mut self, step: u64) -> bool {
        if self.floor < step {
            self.floor = self.boards.slowest();
        }
        self.floor >= step
    }

    /// Asks to be woken once all members are done with `step`, or with 0 no longer asks.
    pub fn set_awaited(&self, step: u64) {
        match (self.boards.each[self.context.rank()].awaited.swap(step, AcqRel), step) {
            (0, 1..) => _ = self.boards.awaiting.fetch_add(1, AcqRel),
            (1.., 0) => _ = self.boards.awaiting.fetch_sub(1, AcqRel),
            _ => {}
        }
    }
}
