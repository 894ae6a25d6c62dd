//! What a member does with the postings of a reduction. Operands are combined in the order of their ranks.

use super::flat::Size;
use super::flow::Flow;
use super::postings::{Part, Postings};
use super::steps::Steps;
use crate::Result;
use crate::coll::call::Call;
use crate::coll::shape::Kind;
use crate::edition::FULL;
use crate::heap::HeapBytes;
use crate::memory::{Lane, Loan, Region, copy_bytes};
use crate::op::Reduction;

/// Up to this many bytes from all ranks together, each rank reduces all of an allreduce's segment itself.
/// That saves the step in which they would share the work.
const MOST_REDUCED_BY_EACH: usize = 32 * 1024;

/// In a scan each rank combines all operands before its own. With more ranks than this, a tree does long ones sooner.
const MOST_IN_LONG_SCAN: usize = 4;

/// Shorter operands of a sum are brought into the heap, like those of any other operation.
const LEAST_ADDED_IN_PLACE: usize = 512;

/// Room in the heap for a segment of a reduction whose buffers lie elsewhere.
#[derive(Default)]
pub struct Scratch {
    result: Option<HeapBytes>,
    own: Option<HeapBytes>,
    /// Two operands from peers' memories.
    fetched: Option<HeapBytes>,
}

#[inline(always)]
pub fn suits(kind: Kind, Size { members, is_divided, part_len, .. }: Size, segment: usize) -> bool {
    match kind {
        Kind::ReduceScatter => is_divided || part_len <= segment,
        Kind::Scan | Kind::Exscan => {
            members <= MOST_IN_LONG_SCAN || part_len <= MOST_REDUCED_BY_EACH / members
        }
        _ => true,
    }
}

/// Whether a segment of an allreduce takes a second step.
#[inline(always)]
pub fn is_shared_out(size: usize, len: usize) -> bool {
    size > 2 && len.saturating_mul(size) > MOST_REDUCED_BY_EACH
}

/// The same stretch of what each of the first `count` ranks has posted.
struct Operands<'a> {
    postings: &'a Postings<'a>,
    count: usize,
    /// Which of the parts that they posted.
    index: usize,
    offset: usize,
    len: usize,
    /// This rank's, if it has not posted one.
    own: Option<(usize, Part<'a>)>,
}

impl<'a> Operands<'a> {
    #[inline(always)]
    fn new(postings: &'a Postings<'a>, count: usize, (offset, len): (usize, usize)) -> Self {
        Self { postings, count, index: 0, offset, len, own: None }
    }

    #[inline(always)]
    fn part(&self, rank: usize) -> Part<'a> {
        match self.own {
            Some((own_rank, own)) if rank == own_rank => own,
            _ => match self.postings.part(rank, self.index) {
                Part::InHeap(bytes) => Part::InHeap(&bytes[self.offset..][..self.len]),
                Part::Outside(region) => Part::Outside(region.slice(self.offset, self.len)),
            },
        }
    }

    /// The operand of `rank`. One that lies outside the heap is fetched into the `half` of `fetched`.
    #[cfg_attr(not(lean), inline(always))]
    fn get(&self, rank: usize, fetched: &mut Option<HeapBytes>, half: usize) -> Result<*const [u8]> {
        Ok(match self.part(rank) {
            Part::Outside(region) if FULL => {
                let room = HeapBytes::reserve(fetched, 2 * self.len)?.as_ptr();
                // SAFETY: the half lies within the bytes, and the caller is done with what it held.
                let room = unsafe { std::slice::from_raw_parts_mut(room.add(half * self.len), self.len) };
                region.read_at(0, room);
                room
            }
            Part::Outside(_) => unreachable!("only C programs lend their memories"),
            Part::InHeap(bytes) => bytes,
        })
    }

    /// Like `fold`, for a sum into a program's own memory. Returns false if that memory cannot add.
    #[inline(never)]
    fn sum_into(&self, out: Region, lane: Lane) -> bool {
        let region = |rank| match self.part(rank) {
            // SAFETY: the bytes are valid until the step is done, and are only read.
            Part::InHeap(bytes) => unsafe { Region::heap(bytes.as_ptr().cast_mut(), bytes.len()) },
            Part::Outside(region) => region,
        };
        // Adding nothing tells whether it can.
        if !Region::EMPTY.add_to(&out, lane) {
            return false;
        }
        let first = usize::from(self.count > 1);
        region(first).copy_to(&out);
        (0..self.count).filter(|&rank| rank != first).all(|rank| region(rank).add_to(&out, lane))
    }

    /// `out = operand(0) ⊕ … ⊕ operand(count - 1)`, from the left if the operation commutes, as a loop would.
    #[cfg_attr(not(lean), inline(always))]
    fn fold(&self, reduction: &Reduction, fetched: &mut Option<HeapBytes>, out: &mut [u8]) -> Result<()> {
        let count = self.count;
        if out.is_empty() {
            return Ok(());
        }
        let first = if reduction.commutative() { 0 } else { count.saturating_sub(2) };
        // SAFETY: an operand stays valid until another is fetched into its half.
        unsafe {
            let left = &*self.get(first, fetched, 0)?;
            if count == 1 {
                copy_bytes(left.as_ptr(), out.as_mut_ptr(), self.len);
                return Ok(());
            }
            reduction.apply_into(left, &*self.get(first + 1, fetched, 1)?, out)?;
            for done in 2..count {
                let next = if reduction.commutative() { done } else { count - 1 - done };
                reduction.apply(&*self.get(next, fetched, 0)?, out)?;
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn reduction_of<'a>(call: &'a Call) -> &'a Reduction {
    call.reduction.as_ref().expect("a reduction has an operation")
}

/// Reduces a segment into the receive buffer, if this member gets any of the result.
#[inline(never)]
pub fn take(steps: &mut Steps, postings: &Postings, (start, len): (usize, usize)) -> Result<()> {
    let call = steps.call;
    let (count, range) = match call.kind {
        Kind::Allreduce if is_shared_out(call.size, len) => return share_out(steps, postings, start, len),
        Kind::Reduce if call.rank != call.root => return Ok(()),
        Kind::Scan => (call.rank + 1, (0, len)),
        Kind::Exscan => (call.rank, (0, len)),
        // With unequal shares, the whole vector fits one segment.
        Kind::ReduceScatter if call.send.parts == 0 => (call.size, call.share),
        _ => (call.size, (0, len)),
    };
    let (mut operands, len) = (Operands::new(postings, count, range), range.1);
    if count == 0 || len == 0 {
        return Ok(());
    }
    let Scratch { result, own, fetched } = &mut steps.member.scratch;
    if call.kind == Kind::Reduce || call.send.parts > 0 {
        operands.index = if call.send.parts > 0 { call.rank } else { 0 };
        let (send, peers) = (call.send.part(call.rank).slice(start, len), steps.endpoint.peer_memory());
        let loan = send.contiguous().filter(|_| !call.in_place).and_then(|region| region.lend(peers));
        let own = match loan.filter(|loan| loan.handle == Loan::HEAP || len >= LEAST_ADDED_IN_PLACE) {
            Some(Loan { handle: Loan::HEAP, address }) => {
                // SAFETY: the range lies in the send buffer, which nothing writes during the call.
                Part::InHeap(unsafe { std::slice::from_raw_parts(address, len) })
            }
            // SAFETY: as above.
            Some(loan) => Part::Outside(unsafe { loan.region(peers, 0, len) }),
            None => {
                let copy = HeapBytes::reuse(own, len)?;
                send.pack(0, copy);
                Part::InHeap(copy)
            }
        };
        operands.own = Some((call.rank, own));
    }
    if FULL
        && len >= LEAST_ADDED_IN_PLACE
        && let Some(lane) = reduction_of(call).summed_lane(call.recv.whole.buffer().datatype())
        && let Some(out) = call.recv.whole.slice(start, len).contiguous()
        && operands.sum_into(out, lane)
    {
        return Ok(());
    }
    let in_heap = call.recv.whole.address();
    let out = match in_heap {
        // SAFETY: the range lies in the receive buffer. No operand does: a call in place works on copies.
        Some(address) => unsafe { std::slice::from_raw_parts_mut(address.add(start), len) },
        None => HeapBytes::reuse(result, len)?,
    };
    operands.fold(reduction_of(call), fetched, out)?;
    if in_heap.is_none() {
        call.recv.whole.unpack(start, out);
    }
    Ok(())
}

/// The second step of a long allreduce: each rank reduces one slice of the segment, and posts it.
#[inline(never)]
fn share_out(steps: &mut Steps, postings: &Postings, start: usize, len: usize) -> Result<()> {
    let call = steps.call;
    let slice_len = (len / call.unit).div_ceil(call.size) * call.unit;
    let slice = |rank: usize| {
        let offset = len.min(rank * slice_len);
        (offset, slice_len.min(len - offset))
    };
    let operands = Operands::new(postings, call.size, slice(call.rank));
    steps.next_step();
    if steps.endpoint.is_observed() {
        steps.report_posting(Flow::Among, operands.len, None)?;
    }
    let mut fetched = steps.member.scratch.fetched.take();
    steps.post(Flow::Among, 1, operands.len, |out| operands.fold(reduction_of(call), &mut fetched, out))?;
    steps.member.scratch.fetched = fetched;
    steps.done_with(steps.step - 1);
    steps.await_postings(Flow::Among)?;
    let results = steps.read(Flow::Among, |rank| Some(slice(rank).1))?;
    for rank in 0..call.size {
        call.recv.whole.unpack(start + slice(rank).0, results.copied(rank));
    }
    Ok(())
}
