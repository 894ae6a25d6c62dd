//! Scatter, allgather and alltoall with parts that may differ in length. They take one step, in which each poster
//! posts where each of its parts ends, and then the parts.
//!
//! The ranks share no size, so they cannot know beforehand whether the parts fit a segment. A poster whose parts do
//! not posts nothing. Every rank sees that, and they all go on with a schedule.

use super::flow::{Flow, index_among_others, nth_other};
use super::gatherv::check_length;
use super::steps::Steps;
use crate::Result;
use crate::coll::shape::Kind;

const END_BYTES: usize = size_of::<u32>();

/// Returns whether the parts did fit.
pub fn exchange(steps: &mut Steps) -> Result<bool> {
    let (call, flow) = (steps.call, Flow::of(steps.call));
    let (rank, posts) = (call.rank, flow.has_poster(call.rank));
    // A poster leaves out the part that it has for itself.
    let parts = if call.kind == Kind::Allgather { 1 } else { call.size - 1 };
    steps.next_step();
    let own_fit = !posts || post(steps, flow, parts)?;
    if posts && own_fit && !call.in_place {
        call.send.part(rank).copy_to(call.recv.part(rank));
    }
    steps.await_postings(flow)?;
    let postings = steps.read(flow, |_| None)?;
    let all_fit = own_fit && flow.posters(rank, call.size).all(|poster| postings.len(poster) > 0);
    for poster in flow.posters(rank, call.size).filter(|_| all_fit) {
        let (ends, bytes) = postings.copied(poster).split_at(parts * END_BYTES);
        let end = |index: usize| u32::from_ne_bytes(ends.as_chunks().0[index]) as usize;
        let index = if parts == 1 { 0 } else { index_among_others(rank, poster) };
        let (part, target) =
            (&bytes[index.checked_sub(1).map_or(0, end)..end(index)], call.recv.part(poster));
        check_length(poster, part.len(), target)?;
        target.unpack(0, part);
    }
    steps.done();
    Ok(all_fit)
}

#[inline(always)]
fn post(steps: &mut Steps, flow: Flow, parts: usize) -> Result<bool> {
    let (send, rank) = (&steps.call.send, steps.call.rank);
    let part = |index| send.part(nth_other(index, rank));
    let total = (0..parts).fold(parts * END_BYTES, |sum, index| sum.saturating_add(part(index).len()));
    if total > steps.member.segment {
        return steps.post_length(flow, 0).map(|()| false);
    }
    steps.post(flow, 1, total, |posting| {
        let (ends, bytes) = posting.split_at_mut(parts * END_BYTES);
        let mut start = 0;
        for (index, end) in ends.as_chunks_mut().0.iter_mut().enumerate() {
            let part = part(index);
            part.pack(0, &mut bytes[start..][..part.len()]);
            start += part.len();
            *end = (start as u32).to_ne_bytes();
        }
        Ok(())
    })?;
    Ok(true)
}
