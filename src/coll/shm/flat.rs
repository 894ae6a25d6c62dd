//! The flat algorithms of calls whose parts have one length. Each takes one step per segment, and moves a byte through
//! the heap at most once.
//!
//! At a step a member first *gives*, by posting, and then *takes* what the others have posted. Lengths and segments
//! follow from the fingerprint. `read` compares that, and then each length that was posted.

use super::flow::Flow;
use super::reductions;
use super::steps::Steps;
use crate::Result;
use crate::coll::call::Call;
use crate::coll::component::Query;
use crate::coll::shape::{Kind, Layout};

/// What decides how a call is cut into steps. It is the same on every rank.
#[derive(Clone, Copy)]
pub struct Size {
    pub members: usize,
    /// A poster has a part for each other member, and not one for all.
    pub is_divided: bool,
    pub part_len: usize,
    pub unit: usize,
}

impl Size {
    #[inline(always)]
    pub fn of(call: &Call) -> Self {
        let is_divided = call.kind == Kind::Scatter || call.send.parts > 0;
        Self { members: call.size, is_divided, part_len: call.part_len(), unit: call.unit }
    }

    pub fn of_query(&Query { shape, bytes, .. }: &Query) -> Self {
        let (is_divided, part_len) = match (shape.kind, &shape.recv) {
            (Kind::ReduceScatter, Layout::Irregular(shares)) if !shares.is_sorted_by(usize::eq) => {
                (false, shape.send_part(0).len)
            }
            (kind, _) => {
                (matches!(kind, Kind::Scatter | Kind::Alltoall | Kind::ReduceScatter), bytes.unwrap_or(0))
            }
        };
        Self { members: shape.size, is_divided, part_len, unit: shape.unit }
    }

    /// All that a poster has to post.
    #[inline(always)]
    pub fn posted(self) -> usize {
        if self.is_divided { self.part_len.saturating_mul(self.members - 1) } else { self.part_len }
    }

    /// How much of each part a step moves, if a member may post `segment` bytes. It is 0 if a unit is too long for that.
    #[inline(always)]
    pub fn step_len(self, segment: usize) -> usize {
        if self.posted() <= segment {
            return self.part_len;
        }
        let room = if self.is_divided { 1 << (segment / (self.members - 1)).ilog2() } else { segment };
        room - room % self.unit
    }
}

/// A blocking call. An empty one takes a step too, so that the ranks still meet.
#[inline(always)]
pub fn run(steps: &mut Steps) -> Result<()> {
    let (call, flow) = (steps.call, Flow::of(steps.call));
    let (total, most) = (call.part_len(), Size::of(call).step_len(steps.member.segment));
    let (mut start, mut own_copied) = (0, if has_own_part(call) { 0 } else { total });
    loop {
        let range = (start, most.min(total - start));
        steps.next_step();
        give(steps, flow, range, true)?;
        // The others may be waiting for us, so our own part is left for when we would wait, or for the end.
        while own_copied < total && !steps.is_posted(flow) {
            let len = most.min(total - own_copied);
            copy_own_part(call, (own_copied, len));
            own_copied += len;
        }
        steps.await_postings(flow)?;
        take(steps, flow, range)?;
        steps.done();
        start += range.1;
        if start == total {
            break;
        }
    }
    if own_copied < total {
        copy_own_part(call, (own_copied, total - own_copied));
    }
    steps.reclaim()
}

/// Whether the member has a part for itself, which is not yet in its place.
#[inline(always)]
pub fn has_own_part(call: &Call) -> bool {
    !call.in_place
        && match call.kind {
            Kind::Gather | Kind::Scatter => call.rank == call.root,
            kind => matches!(kind, Kind::Allgather | Kind::Alltoall),
        }
}

pub fn copy_own_part(call: &Call, (start, len): (usize, usize)) {
    call.send.part(call.rank).slice(start, len).copy_to(call.recv.part(call.rank).slice(start, len));
}

/// Only a call that [reclaims](Steps::reclaim) its buffers `may_lend` them.
#[cfg_attr(not(lean), inline(always))]
pub fn give(steps: &mut Steps, flow: Flow, range: (usize, usize), may_lend: bool) -> Result<()> {
    let call = steps.call;
    if !flow.has_poster(call.rank) {
        return Ok(());
    }
    let data = if call.kind == Kind::Bcast { &call.recv } else { &call.send };
    let part = Some(data.part_len).filter(|_| data.parts > 0);
    let is_overwritten = call.in_place
        && match call.kind {
            Kind::Allgather | Kind::Scatter => false,
            Kind::Allreduce => !reductions::is_shared_out(call.size, range.1),
            _ => true,
        };
    steps.post_data(flow, data.whole, part, range, may_lend && !is_overwritten)
}

/// The postings are there.
#[cfg_attr(not(lean), inline(always))]
pub fn take(steps: &mut Steps, flow: Flow, (start, len): (usize, usize)) -> Result<()> {
    let call = steps.call;
    let postings = steps.read(flow, |_| Some(len))?;
    if call.reduction.is_some() {
        return reductions::take(steps, &postings, (start, len));
    }
    let part = if matches!(call.kind, Kind::Scatter | Kind::Alltoall) { call.rank } else { 0 };
    let stride = if call.recv.parts > 0 { call.recv.part_len } else { 0 };
    if len > 0 {
        for poster in flow.posters(call.rank, call.size) {
            postings.unpack(poster, part, call.recv.whole, poster * stride + start);
        }
    }
    Ok(())
}
