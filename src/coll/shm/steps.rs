//! What one member does on the boards during one call: post, wait, read, and say that it is done.

use super::board::{Boards, ENTRIES, INLINE, Posting, STAGES};
use crate::coll::call::Call;
use crate::comm::Context;
use crate::heap::HeapBytes;
use crate::p2p::{CollectiveId, Data, Endpoint, Waiting};
use crate::platform::{races, store_load_fence};
use crate::{Class, Code, Error, Result, fingerprint};
use std::ptr::null;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};

/// Shorter data is copied even if peers could read it in place, so that its owner need not wait for them.
const LEAST_IN_PLACE: usize = 4096;

/// What a member remembers from call to call.
pub struct Member {
    /// The communicator's context for collective traffic.
    pub context: Context,
    rank: usize,
    pub step: u64,
    /// All members are known to be done with this step.
    floor: u64,
    /// The step at which each stage was last posted, from the next to use.
    staged_at: [u64; STAGES],
    next_stage: usize,
    stages: usize,
    /// The last step at which the program's own memory was posted.
    lent_at: u64,
    pub scratch: [Option<HeapBytes>; 2],
}

impl Member {
    pub fn new(context: Context, stages: usize) -> Self {
        let (staged_at, scratch) = Default::default();
        Self {
            rank: context.rank(),
            context,
            stages,
            step: 0,
            floor: 0,
            staged_at,
            next_stage: 0,
            lent_at: 0,
            scratch,
        }
    }
}

/// Who posts at a step, and who reads.
#[derive(Clone, Copy)]
pub enum Flow {
    From(usize),
    To(usize),
    Among,
}

/// The postings of one step, all checked. Their bytes stay valid until this member is done with the step.
#[derive(Clone, Copy)]
pub struct Postings<'a> {
    boards: &'a Boards,
    step: u64,
}

impl<'a> Postings<'a> {
    #[inline]
    fn of(self, poster: usize) -> &'a Posting {
        // SAFETY: `Steps::read_any` saw the entry published, and it stays as it is until we are done.
        self.boards.entry(poster, self.step).posting.with(|posting| unsafe { &*posting })
    }

    /// The whole length of each of the parts that `poster` has posted some of.
    pub fn stride(self, poster: usize) -> usize {
        self.of(poster).stride as usize
    }

    /// What `poster` has posted of its part `index`. The length is the poster's own word.
    ///
    /// # Safety
    /// `poster` posted at this step, this kind of call has such a part, and the bytes are not used after
    /// [`Steps::done`].
    #[inline]
    pub unsafe fn part(self, poster: usize, index: usize) -> &'a [u8] {
        let posting = self.of(poster);
        let start = if posting.address.is_null() { posting.inline.as_ptr() } else { posting.address };
        // SAFETY: each part has `len` bytes, which the poster leaves alone until we are done.
        let part = unsafe {
            std::slice::from_raw_parts(start.add(index * posting.stride as usize), posting.len as usize)
        };
        races::note_read(part);
        part
    }
}

/// How the bytes of a posting divide: see the fields of [`Posting`].
#[derive(Clone, Copy)]
struct Division {
    len: usize,
    stride: usize,
}

pub struct Steps<'a> {
    pub endpoint: &'a mut Endpoint,
    pub boards: &'a Boards,
    pub member: &'a mut Member,
    pub call: &'a Call,
    pub sequence: u32,
    pub segment: usize,
}

fn slowest(boards: &Boards) -> u64 {
    boards.each.iter().map(|board| board.done.load(Acquire)).min().unwrap_or(0)
}

impl<'a> Steps<'a> {
    #[inline]
    pub fn next_step(&mut self) {
        self.member.step += 1;
    }

    #[inline]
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
    #[inline]
    fn await_done(&mut self, step: u64) -> Result<()> {
        if self.member.floor >= step { Ok(()) } else { self.await_slowest(step) }
    }

    fn await_slowest(&mut self, step: u64) -> Result<()> {
        let (waiting, boards, floor) = (self.waiting(), self.boards, &mut self.member.floor);
        let mut reached = |_: &mut Endpoint| {
            *floor = slowest(boards);
            Ok(*floor >= step)
        };
        if reached(self.endpoint)? {
            return Ok(());
        }
        let awaited = &boards.each[self.member.rank].awaited;
        awaited.store(step, Release);
        boards.awaiting.fetch_add(1, AcqRel);
        let outcome = self.endpoint.wait_until(waiting, reached);
        boards.awaiting.fetch_sub(1, AcqRel);
        awaited.store(0, Release);
        outcome
    }

    /// Says that this member has read all that it needs of the current step.
    #[inline]
    pub fn done(&mut self) {
        self.done_with(self.member.step);
    }

    #[inline]
    pub fn done_with_previous(&mut self) {
        self.done_with(self.member.step - 1);
    }

    #[inline]
    fn done_with(&mut self, step: u64) {
        self.boards.each[self.member.rank].done.store(step, Release);
        store_load_fence();
        if self.boards.awaiting.load(Acquire) != 0 {
            let floor = slowest(self.boards);
            for (member, board) in self.boards.each.iter().enumerate() {
                if (1..=floor).contains(&board.awaited.load(Acquire)) {
                    self.endpoint.port().doorbells().ring(self.local_rank(member));
                }
            }
        }
    }

    /// Ends the call: the program may change its buffers once nobody reads them.
    #[inline]
    pub fn reclaim(&mut self) -> Result<()> {
        self.await_done(self.member.lent_at)
    }

    /// Posts `parts` parts of `len` bytes each, which `fill` writes.
    #[inline]
    pub fn post(
        &mut self,
        flow: Flow,
        parts: usize,
        len: usize,
        fill: impl FnOnce(&mut [u8]) -> Result<()>,
    ) -> Result<()> {
        let (division, len) = (Division { len, stride: len }, parts * len);
        if len <= INLINE {
            // Readers spin on the entry, so nothing slow may come between our writes to it.
            let mut inline = [0; INLINE];
            fill(&mut inline[..len])?;
            return self.publish(flow, null(), division, |target| match len {
                0..=24 => target[..24].copy_from_slice(&inline[..24]),
                _ => *target = inline,
            });
        }
        let stage = self.member.next_stage;
        self.await_done(self.member.staged_at[stage])?;
        (self.member.staged_at[stage], self.member.next_stage) =
            (self.member.step, (stage + 1) % self.member.stages);
        // SAFETY: the board is this member's, and all are done with what the stage held.
        let stages = self.boards.each[self.member.rank].stages.with_mut(|stages| unsafe { &mut *stages });
        let bytes = &mut HeapBytes::reuse(&mut stages[stage], len.next_power_of_two())?[..len];
        races::note_write(bytes);
        fill(bytes)?;
        self.publish(flow, bytes.as_ptr(), division, |_| ())
    }

    /// Posts the length of a part, and none of its bytes.
    pub fn post_length(&mut self, flow: Flow, len: usize) -> Result<()> {
        self.publish(flow, null(), Division { len: 0, stride: len }, |_| ())
    }

    /// Posts `len` bytes from `start` in each of the `parts` equal parts of `data`. If `lend` allows, peers
    /// read them in place, and the call must end with [`Self::reclaim`].
    #[inline]
    pub fn post_data(
        &mut self,
        flow: Flow,
        data: &Data,
        parts: usize,
        (start, len): (usize, usize),
        lend: bool,
    ) -> Result<()> {
        let part = data.len() / parts;
        if self.endpoint.is_observed() {
            self.report_posting(flow, len, Some((data, parts, start)))?;
        }
        if lend
            && data.len() >= LEAST_IN_PLACE
            && let Some(address) = data.address()
        {
            self.member.lent_at = self.member.step;
            return self.publish(flow, address.wrapping_add(start), Division { len, stride: part }, |_| ());
        }
        let own = (parts > 1).then_some(self.member.rank);
        self.post(flow, parts, len, |bytes| {
            for index in (0..parts).filter(|&index| Some(index) != own) {
                data.pack(index * part + start, &mut bytes[index * len..][..len]);
            }
            Ok(())
        })
    }

    #[inline]
    fn publish(
        &mut self,
        flow: Flow,
        address: *const u8,
        Division { len, stride }: Division,
        inline: impl FnOnce(&mut [u8; INLINE]),
    ) -> Result<()> {
        let step = self.member.step;
        self.await_done(step.saturating_sub(ENTRIES as u64))?;
        let entry = self.boards.entry(self.member.rank, step);
        // SAFETY: the entry is this member's, and all are done with the step that used it last.
        let posting = entry.posting.with_mut(|posting| unsafe { &mut *posting });
        (posting.fingerprint, posting.sequence) = (self.call.fingerprint, self.sequence);
        (posting.address, posting.len, posting.stride) = (address, len as u32, stride as u32);
        inline(&mut posting.inline);
        entry.step.store(step, Release);
        self.wake_readers(flow);
        Ok(())
    }

    /// Of several posters only the last finds all entries there, so a reader is woken once.
    #[inline]
    fn wake_readers(&self, flow: Flow) {
        let (doorbells, size) = (self.endpoint.port().doorbells(), self.boards.each.len());
        let readers = if let Flow::To(root) = flow { root..root + 1 } else { 0..size };
        let Some(first) = readers.clone().find(|&reader| doorbells.needs_ring(self.local_rank(reader)))
        else {
            return;
        };
        if posters(flow, size).all(|poster| is_posted(self.boards, poster, self.member.step)) {
            (first..readers.end).for_each(|reader| doorbells.ring(self.local_rank(reader)));
        }
    }

    /// Like [`Self::read_any`], and checks that each poster has posted `len(poster)` bytes for each reader.
    #[inline]
    pub fn read(&mut self, flow: Flow, len: impl Fn(usize) -> usize) -> Result<Postings<'a>> {
        let postings = self.read_any(flow)?;
        match posters(flow, self.boards.each.len())
            .find(|&poster| postings.of(poster).len as usize != len(poster))
        {
            Some(poster) => Err(cut_differently(poster)),
            None => Ok(postings),
        }
    }

    /// Waits for the postings of the current step, and checks that they belong to this very call.
    #[inline]
    pub fn read_any(&mut self, flow: Flow) -> Result<Postings<'a>> {
        let (boards, step, size) = (self.boards, self.member.step, self.boards.each.len());
        let mut missing = posters(flow, size).peekable();
        self.endpoint.wait_until(self.waiting(), |_| {
            while missing.next_if(|&poster| is_posted(boards, poster, step)).is_some() {}
            Ok(missing.peek().is_none())
        })?;
        let postings = Postings { boards, step };
        for poster in posters(flow, size) {
            let theirs = postings.of(poster);
            if theirs.sequence != self.sequence {
                return Err(fingerprint::out_of_step(
                    &self.call.fingerprint,
                    self.sequence,
                    poster,
                    &theirs.fingerprint,
                    theirs.sequence,
                ));
            }
            if !self.call.fingerprint.agrees_with(&theirs.fingerprint) {
                return Err(fingerprint::disagreement(&self.call.fingerprint, poster, &theirs.fingerprint));
            }
        }
        if self.endpoint.is_observed() {
            self.report_reading(flow)?;
        }
        if !matches!(flow, Flow::From(_)) {
            // Whoever has posted at this step has read all of the one before.
            self.member.floor = self.member.floor.max(step - 1);
        }
        Ok(postings)
    }
}

/// What is left when the hashes in two fingerprints agree by chance.
#[cold]
fn cut_differently(poster: usize) -> Error {
    let message = format!(
        "rank {poster} cuts the data of this collective elsewhere; all ranks must use the same types"
    );
    Error::coded(Code::CollectiveMismatch, Class::Type, message)
}

#[inline]
pub fn posters(flow: Flow, size: usize) -> impl Iterator<Item = usize> {
    let (range, except) = match flow {
        Flow::From(root) => (root..root + 1, None),
        Flow::To(root) => (0..size, Some(root)),
        Flow::Among => (0..size, None),
    };
    range.filter(move |&member| Some(member) != except)
}

#[inline]
fn is_posted(boards: &Boards, member: usize, step: u64) -> bool {
    boards.entry(member, step).step.load(Acquire) == step
}
