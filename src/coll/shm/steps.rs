//! What one member does on the boards during one call: post, wait, read, and say that it is done.

use super::board::{Boards, Contents, ENTRIES, Elsewhere, IN_FIRST_LINE, INLINE, Posting};
use super::flow::{Flow, nth_other};
use super::member::Member;
use super::postings::Postings;
use crate::buffer::Slice;
use crate::coll::call::Call;
use crate::heap::HeapBytes;
use crate::memory::Loan;
use crate::p2p::{CollectiveId, Endpoint, Waiting};
use crate::platform::{races, store_load_fence};
use crate::{Class, Code, Error, Result, fingerprint};
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Release};

/// Shorter data is copied even if peers could read it in place, so that its owner need not wait for them.
const LEAST_IN_PLACE: usize = 4096;

pub struct Steps<'a> {
    pub endpoint: &'a mut Endpoint,
    pub boards: &'a Boards,
    pub member: &'a mut Member,
    pub call: &'a Call<'a>,
    pub sequence: u32,
    pub step: u64,
}

impl<'a> Steps<'a> {
    #[inline(always)]
    pub fn new(endpoint: &'a mut Endpoint, member: &'a mut Member, call: &'a Call, sequence: u32) -> Self {
        // SAFETY: the member keeps its boards for as long as it lives, and never has them exclusively.
        let boards = unsafe { &*Arc::as_ptr(&member.boards) };
        Self { endpoint, boards, step: member.step, member, call, sequence }
    }

    #[inline(always)]
    pub fn next_step(&mut self) {
        self.member.step += 1;
        self.step = self.member.step;
    }

    #[inline(always)]
    fn local_rank(&self, member: usize) -> usize {
        self.endpoint.port().local_rank_of(self.member.context.group().member(member))
    }

    #[inline]
    pub fn id(&self) -> CollectiveId {
        CollectiveId::new(self.member.context.id(), self.sequence)
    }

    #[inline]
    pub fn waiting(&self) -> Waiting<'static> {
        Waiting::Collective(self.id())
    }

    /// Waits until all members are done with `step`.
    #[inline(always)]
    fn await_done(&mut self, step: u64) -> Result<()> {
        if self.member.floor >= step { Ok(()) } else { self.await_slowest(step) }
    }

    #[inline(never)]
    fn await_slowest(&mut self, step: u64) -> Result<()> {
        if self.member.are_all_done(step) {
            return Ok(());
        }
        self.member.set_awaited(step);
        let outcome = self.endpoint.wait_until(self.waiting(), |_| Ok(self.member.are_all_done(step)));
        self.member.set_awaited(0);
        outcome
    }

    /// Says that this member has read all that it needs of the current step.
    #[inline(always)]
    pub fn done(&mut self) {
        self.done_with(self.step);
    }

    #[cfg_attr(not(lean), inline(always))]
    pub fn done_with(&mut self, step: u64) {
        self.boards.each[self.call.rank].done.store(step, Release);
        store_load_fence();
        if self.boards.awaiting.load(Acquire) != 0 {
            self.wake_posters();
        }
    }

    #[inline(never)]
    fn wake_posters(&self) {
        let floor = self.boards.slowest();
        for (member, board) in self.boards.each.iter().enumerate() {
            if (1..=floor).contains(&board.awaited.load(Acquire)) {
                self.endpoint.port().doorbells().ring(self.local_rank(member));
            }
        }
    }

    /// Ends the call: the program may change its buffers once nobody reads them.
    #[inline(always)]
    pub fn reclaim(&mut self) -> Result<()> {
        self.await_done(self.member.lent_at)
    }

    /// Posts `parts` parts of `len` bytes each, which `fill` writes.
    #[inline(always)]
    pub fn post(
        &mut self,
        flow: Flow,
        parts: usize,
        len: usize,
        fill: impl FnOnce(&mut [u8]) -> Result<()>,
    ) -> Result<()> {
        // Readers spin on the entry, so nothing slow may come between our writes to it.
        let (mut inline, total) = ([0; INLINE], parts * len);
        let bytes = if total <= INLINE { &mut inline[..total] } else { self.next_stage(total)? };
        fill(bytes)?;
        let staged = Elsewhere { loan: Loan::of_heap(bytes.as_ptr()), stride: len, lent: false };
        self.publish(flow, len, total <= INLINE, |data| match total {
            // SAFETY: any bytes are valid there.
            ..=IN_FIRST_LINE => unsafe {
                data.inline[..IN_FIRST_LINE].copy_from_slice(&inline[..IN_FIRST_LINE])
            },
            _ if total <= INLINE => data.inline = inline,
            _ => data.elsewhere = staged,
        })
    }

    #[inline(never)]
    fn next_stage(&mut self, len: usize) -> Result<&'a mut [u8]> {
        let stage = self.member.next_stage;
        self.await_done(self.member.staged_at[stage])?;
        (self.member.staged_at[stage], self.member.next_stage) =
            (self.step, (stage + 1) % self.member.stages);
        // SAFETY: the board is this member's, and all are done with what the stage held.
        let stages = self.boards.each[self.call.rank].stages.with_mut(|stages| unsafe { &mut *stages });
        let bytes = &mut HeapBytes::reuse(&mut stages[stage], len.next_power_of_two())?[..len];
        races::note_write(bytes);
        Ok(bytes)
    }

    /// Posts a length, and no bytes.
    pub fn post_length(&mut self, flow: Flow, len: usize) -> Result<()> {
        self.publish(flow, len, true, |_| ())
    }

    /// Posts `len` bytes from `start` in each `part` of `data`: in its only one, or else in that of each other member.
    /// If `lend` allows, peers read them in place, and the call must end with [`Self::reclaim`].
    #[cfg_attr(not(lean), inline(always))]
    pub fn post_data(
        &mut self,
        flow: Flow,
        data: Slice,
        part: Option<usize>,
        (start, len): (usize, usize),
        lend: bool,
    ) -> Result<()> {
        let stride = part.unwrap_or(0);
        if self.endpoint.is_observed() {
            self.report_posting(flow, len, Some((data, stride, start)))?;
        }
        if lend && data.len() >= LEAST_IN_PLACE && self.lend(flow, data, stride, (start, len))? {
            return Ok(());
        }
        let (rank, parts) = (self.call.rank, if part.is_some() { self.call.size - 1 } else { 1 });
        self.post(flow, parts, len, |bytes| {
            for index in 0..parts {
                data.pack(nth_other(index, rank) * stride + start, &mut bytes[index * len..][..len]);
            }
            Ok(())
        })
    }

    /// Returns whether the data could be lent.
    #[inline(never)]
    fn lend(&mut self, flow: Flow, data: Slice, stride: usize, (start, len): (usize, usize)) -> Result<bool> {
        let loan = data.contiguous().and_then(|region| region.lend(self.endpoint.peer_memory()));
        // Outside the heap it pays only if the data would take several steps anyway.
        let Some(loan) = loan.filter(|loan| loan.handle == Loan::HEAP || data.len() > self.member.segment)
        else {
            return Ok(false);
        };
        self.member.lent_at = self.step;
        let loan = Loan { address: loan.address.wrapping_add(start), ..loan };
        self.publish(flow, len, false, |data| data.elsewhere = Elsewhere { loan, stride, lent: true })
            .map(|()| true)
    }

    /// `write` stores the bytes if they are `inline`, and otherwise where they are.
    #[cfg_attr(not(lean), inline(always))]
    fn publish(
        &mut self,
        flow: Flow,
        len: usize,
        inline: bool,
        write: impl FnOnce(&mut Contents),
    ) -> Result<()> {
        let step = self.step;
        self.await_done(step.saturating_sub(ENTRIES as u64))?;
        let entry = self.boards.entry(self.call.rank, step);
        // SAFETY: the entry is this member's, and all are done with the step that used it last.
        let posting = entry.posting.with_mut(|posting| unsafe { &mut *posting });
        (posting.fingerprint, posting.sequence) = (self.call.fingerprint, self.sequence);
        posting.len = len as u32 | if inline { 0 } else { Posting::ELSEWHERE };
        write(&mut posting.data);
        entry.step.store(step, Release);
        let doorbells = self.endpoint.port().doorbells();
        if flow
            .readers(self.call.rank, self.call.size)
            .any(|reader| doorbells.needs_ring(self.local_rank(reader)))
        {
            self.wake_readers(flow);
        }
        Ok(())
    }

    /// Of several posters only the last finds all entries there, so a reader is woken once.
    #[inline(never)]
    fn wake_readers(&self, flow: Flow) {
        let (doorbells, size) = (self.endpoint.port().doorbells(), self.call.size);
        let readers = flow.readers(self.call.rank, size);
        let missing =
            (0..size).find(|&member| flow.has_poster(member) && !self.boards.has_posted(member, self.step));
        let end = match (flow, missing) {
            (_, None) => readers.end,
            (Flow::Upward, Some(missing)) => missing + 1,
            (_, Some(_)) => 0,
        };
        (readers.start..end).for_each(|reader| doorbells.ring(self.local_rank(reader)));
    }

    /// Whether all that this member reads at the current step has been posted.
    #[inline(always)]
    pub fn is_posted(&self, flow: Flow) -> bool {
        flow.posters(self.call.rank, self.call.size)
            .skip_all(|poster| self.boards.has_posted(poster, self.step))
    }

    /// Waits for the postings of the current step, in a blocking call.
    #[cfg_attr(not(lean), inline(always))]
    pub fn await_postings(&mut self, flow: Flow) -> Result<()> {
        let (boards, step) = (self.boards, self.step);
        let mut missing = flow.posters(self.call.rank, self.call.size);
        if { missing }.next().is_some() {
            self.endpoint.wait_until(self.waiting(), |_| {
                Ok(missing.skip_all(|poster| boards.has_posted(poster, step)))
            })?;
            if matches!(flow, Flow::To(_) | Flow::Among) {
                // Whoever has posted at this step has read all of the one before.
                self.member.floor = self.member.floor.max(step - 1);
            }
        }
        Ok(())
    }

    /// The postings of the current step, which [are there](Self::is_posted). It checks that they belong to this very
    /// call, and that each has as many bytes for each reader as `len` expects of its poster.
    #[cfg_attr(not(lean), inline(always))]
    pub fn read(&mut self, flow: Flow, len: impl Fn(usize) -> Option<usize>) -> Result<Postings<'a>> {
        // SAFETY: the algorithms read only the flow's postings and their own, and say `done` afterwards.
        let postings = unsafe { Postings::new(self.boards, self.step, self.endpoint.peer_memory().copied()) };
        for poster in flow.posters(self.call.rank, self.call.size) {
            let theirs = postings.of(poster);
            if theirs.sequence != self.sequence
                || !self.call.fingerprint.agrees_with(&theirs.fingerprint)
                || len(poster).is_some_and(|len| len != postings.len(poster))
            {
                return Err(self.mismatch(poster, theirs));
            }
        }
        if self.endpoint.is_observed() {
            self.report_reading(flow)?;
        }
        Ok(postings)
    }

    #[cold]
    fn mismatch(&self, poster: usize, theirs: &Posting) -> Error {
        let ours = &self.call.fingerprint;
        if theirs.sequence != self.sequence {
            return fingerprint::out_of_step(
                ours,
                self.sequence,
                poster,
                &theirs.fingerprint,
                theirs.sequence,
            );
        }
        if !ours.agrees_with(&theirs.fingerprint) {
            return fingerprint::disagreement(ours, poster, &theirs.fingerprint);
        }
        // The hashes in the two fingerprints agree by chance.
        let message = format!(
            "rank {poster} cuts the data of this collective elsewhere; all ranks must use the same types"
        );
        Error::coded(Code::CollectiveMismatch, Class::Type, message)
    }
}
