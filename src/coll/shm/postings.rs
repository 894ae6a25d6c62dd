//! Reading what the members have posted at a step.

use super::board::{Boards, Elsewhere, Posting};
use super::flow::index_among_others;
use crate::buffer::Slice;
use crate::edition::FULL;
use crate::memory::{Loan, PeerMemory, Region};
use crate::platform::races;

/// The postings of one step. Their bytes stay valid until the reader is done with the step.
#[derive(Clone, Copy)]
pub struct Postings<'a> {
    boards: &'a Boards,
    step: u64,
    peers: Option<PeerMemory>,
}

/// Where a posted part is.
#[derive(Clone, Copy)]
pub enum Part<'a> {
    InHeap(&'a [u8]),
    /// In its poster's own memory.
    Outside(Region),
}

impl<'a> Postings<'a> {
    /// # Safety
    /// The caller asks only for posters whose entries it has seen published at `step`, and for parts that their kind
    /// of call has. It uses nothing that this gives once it is done with the step.
    #[inline(always)]
    pub unsafe fn new(boards: &'a Boards, step: u64, peers: Option<PeerMemory>) -> Self {
        Self { boards, step, peers }
    }

    #[inline(always)]
    pub fn of(&self, poster: usize) -> &'a Posting {
        // SAFETY: the entry was published, and stays as it is until we are done.
        self.boards.entry(poster, self.step).posting.with(|posting| unsafe { &*posting })
    }

    /// The bytes that `poster` has posted for each reader.
    #[inline(always)]
    pub fn len(&self, poster: usize) -> usize {
        (self.of(poster).len & !Posting::ELSEWHERE) as usize
    }

    /// What `poster` has posted of its part `index`. A copy leaves out the part that the poster has for itself.
    #[inline(always)]
    pub fn part(&self, poster: usize, index: usize) -> Part<'a> {
        let (posting, len) = (self.of(poster), self.len(poster));
        let among_copies = index_among_others(index, poster);
        let start = if posting.len & Posting::ELSEWHERE == 0 {
            // SAFETY: the flag says which field was written.
            unsafe { posting.data.inline.as_ptr().wrapping_add(among_copies * len) }
        } else {
            // SAFETY: as above.
            let Elsewhere { loan, stride, lent } = unsafe { posting.data.elsewhere };
            let offset = stride * if lent { index } else { among_copies };
            if FULL && loan.handle != Loan::HEAP {
                // SAFETY: memory outside the heap is reached only through checked accesses.
                return Part::Outside(unsafe { loan.region(self.peers.as_ref(), offset, len) });
            }
            loan.address.wrapping_add(offset)
        };
        // SAFETY: each part has `len` bytes, which the poster leaves alone until we are done.
        let bytes = unsafe { std::slice::from_raw_parts(start, len) };
        races::note_read(bytes);
        Part::InHeap(bytes)
    }

    /// What `poster` has posted by [`Steps::post`](super::steps::Steps::post), as one part.
    #[inline]
    pub fn copied(&self, poster: usize) -> &'a [u8] {
        match self.part(poster, 0) {
            Part::InHeap(bytes) => bytes,
            Part::Outside(_) => unreachable!("a copy lies in the heap"),
        }
    }

    /// Stores what `poster` has posted of its part `index` in `target`, from `start`.
    #[inline(always)]
    pub fn unpack(&self, poster: usize, index: usize, target: Slice, start: usize) {
        match self.part(poster, index) {
            Part::InHeap(bytes) => target.unpack(start, bytes),
            Part::Outside(region) => target.unpack_region(start, region),
        }
    }
}
