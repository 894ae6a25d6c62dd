//! One rank's end of the [`Rings`]. Nothing here waits: a send that finds no room says so, and the rank's
//! doorbell rings when there is some.

use super::block::{Block, Pool};
use super::remote::{Pipes, Placement, RemotePort};
use super::rings::{CHUNKS_IN_FLIGHT, FLAG_BITS, FLAG_WORDS, INLINE, Rings};
use super::{Alarm, Doorbells, Envelope, FrameKind};
use crate::Result;
use crate::edition::{Extra, FULL};
use crate::platform::store_load_fence;
use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

const CHUNK: usize = 32 * 1024;

/// A frame's payload, as its reader sees it.
pub enum Payload<'a> {
    Inline(&'a [u8]),
    /// The reader may take the block, and [`Port::release`] it later.
    Block(&'a mut Option<Block>),
}

impl Payload<'_> {
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        match self {
            Self::Inline(bytes) => bytes,
            Self::Block(block) => block.as_ref().map_or(&[], Block::bytes),
        }
    }
}

type Handler<'a> = dyn FnMut(usize, &Envelope, Payload) -> Result<()> + 'a;

#[derive(Clone, Copy, Default)]
struct Counts {
    frames: u32,
    chunks: u32,
}

#[derive(Clone, Copy, Default)]
struct Link {
    sent: Counts,
    /// The peer's receipts, when we last looked.
    confirmed: Counts,
    taken: Counts,
}

/// Peers are named by world rank.
pub struct Port {
    rings: Arc<Rings>,
    me: usize,
    links: Box<[Link]>,
    /// The rings that may have a frame, by writer. With few ranks these are always all.
    watched: [u64; FLAG_WORDS],
    pool: Pool,
    /// The way to other machines, if the job has any.
    remote: Extra<RemotePort>,
    /// The way from a job's first world to the ranks that were spawned, once this rank knows of any.
    spawned: Extra<Box<Port>>,
}

impl Port {
    /// # Safety
    /// Each rank of `rings` has one port, ever.
    pub unsafe fn new(rings: Arc<Rings>, rank: usize) -> Self {
        let links = vec![Link::default(); rings.ranks.len()].into();
        let pool = Pool::new(rings.lending_budget);
        let mut watched = [0; FLAG_WORDS];
        if rings.flags.is_empty() {
            watched[0] = (1 << rings.ranks.len()) - 1;
        }
        Self {
            me: rank - rings.ranks.start,
            rings,
            links,
            watched,
            pool,
            remote: Extra::NONE,
            spawned: Extra::NONE,
        }
    }

    /// Lets the port reach the ranks of other machines.
    ///
    /// # Safety
    /// `pipes` was made for the ranks of this port's rings, and is connected to no others.
    pub unsafe fn connect(&mut self, pipes: Arc<Pipes>) {
        // SAFETY: this is the rank's only port.
        *self.remote = Some(unsafe { RemotePort::new(pipes, self.rings.ranks.start + self.me) });
    }

    /// Lets the port reach spawned ranks.
    ///
    /// # Safety
    /// `rings` have this rank too, and no other port of it.
    pub unsafe fn extend(&mut self, rings: Arc<Rings>) {
        // SAFETY: the caller's promise.
        *self.spawned = Some(Box::new(unsafe { Self::new(rings, self.me) }));
    }

    pub fn rings(&self) -> &Arc<Rings> {
        &self.rings
    }

    /// Where the ranks are, if the job spans machines.
    pub fn placement(&self) -> Option<&Placement> {
        self.remote.as_ref().map(RemotePort::placement)
    }

    /// This rank's program has ended.
    pub fn note_finished(&self) {
        self.remote.iter().for_each(RemotePort::note_finished);
    }

    /// This rank was the last on its machine to fall asleep. That halts a job on one machine. Otherwise the
    /// gateways decide, and it sleeps on.
    pub fn quiesce(&self) {
        match &*self.remote {
            None => self.doorbells().raise(Alarm::Halted),
            Some(remote) => {
                remote.note_quiescence();
                self.doorbells().sleep_on(self.me);
            }
        }
    }

    /// Leaves a job on one machine without waiting for its end. The rank counts as asleep from now on, and frames
    /// that no longer fit its rings are dropped, so that it holds nobody up.
    pub fn close(&self) {
        let receipts = |from| self.rings.receipts(self.rings.index(from, self.me));
        (0..self.links.len()).for_each(|from| receipts(from).closed.store(1, Release));
        store_load_fence();
        for from in (0..self.links.len()).filter(|&from| receipts(from).wanted.load(Relaxed) != 0) {
            self.doorbells().ring(from);
        }
        if self.doorbells().count_out() {
            self.quiesce();
        }
    }

    #[inline]
    pub fn doorbells(&self) -> &Doorbells {
        &self.rings.doorbells
    }

    /// This rank's number among the doorbells.
    #[inline]
    pub fn local_rank(&self) -> usize {
        self.me
    }

    #[inline]
    pub fn local_rank_of(&self, rank: usize) -> usize {
        rank - self.rings.ranks.start
    }

    /// Whether `peer` can read this rank's heap addresses.
    #[inline]
    pub fn reads_in_place(&self, peer: usize) -> bool {
        self.rings.ranks.contains(&peer)
    }

    /// How long the next chunk of a stream to `peer` should be.
    pub fn chunk_len(&mut self, peer: usize) -> usize {
        if !self.reads_in_place(peer)
            && let Some(spawned) = &mut *self.spawned
        {
            return spawned.chunk_len(peer);
        }
        if let Some(remote) = &*self.remote
            && !self.reads_in_place(peer)
        {
            return remote.chunk_len();
        }
        let within = self.pool.is_within_budget(&self.rings.returns[self.me]);
        if within { CHUNK } else { self.rings.small_chunk }
    }

    #[inline]
    fn has_room(&mut self, to: usize, chunk: bool) -> bool {
        let rings = &*self.rings;
        let link = &mut self.links[to];
        let fits = |link: &Link| {
            link.sent.frames.wrapping_sub(link.confirmed.frames) < rings.depth
                && !(chunk && link.sent.chunks.wrapping_sub(link.confirmed.chunks) >= CHUNKS_IN_FLIGHT)
        };
        if fits(link) {
            return true;
        }
        let receipts = rings.receipts(rings.index(self.me, to));
        let mut look = || {
            link.confirmed =
                Counts { frames: receipts.frames.load(Acquire), chunks: receipts.chunks.load(Acquire) };
            fits(link)
        };
        look() || {
            if receipts.wanted.load(Acquire) == 0 {
                receipts.wanted.swap(1, AcqRel);
            }
            store_load_fence();
            look()
        }
    }

    /// Sends a frame whose `len` bytes of payload `fill` writes. Returns false if there is no room now.
    /// It fails only if the payload needs a block that the heap cannot give, and then changes nothing.
    #[cfg_attr(not(lean), inline(always))]
    pub fn send(
        &mut self,
        to: usize,
        envelope: &Envelope,
        len: usize,
        fill: impl FnOnce(&mut [u8]),
    ) -> Result<bool> {
        if !self.reads_in_place(to) {
            let mut fill = Some(fill);
            return self
                .send_beyond(to, envelope, len, &mut |bytes| fill.take().map_or((), |fill| fill(bytes)));
        }
        let (to, chunk) = (self.local_rank_of(to), envelope.kind == FrameKind::Data);
        if !self.has_room(to, chunk) {
            // A rank that has left would not have received the frame either.
            return Ok(FULL && self.rings.receipts(self.rings.index(self.me, to)).closed.load(Acquire) != 0);
        }
        let rings = &*self.rings;
        let mut block = if len > INLINE { Some(self.pool.lend(len, &rings.returns[self.me])?) } else { None };
        let sent = &mut self.links[to].sent;
        let cell = rings.cell(rings.index(self.me, to), sent.frames);
        // The reader spins on the cell's first line, so nothing slow may come between our writes to it.
        let mut inline = [0; INLINE];
        fill(block.as_mut().map_or_else(|| &mut inline[..len], Block::bytes_mut));
        // SAFETY: the receipts say that the reader has left this cell, and only this port writes the ring.
        cell.frame.with_mut(|frame| unsafe {
            let contents = &raw mut (*frame).contents;
            match block {
                Some(block) => (*contents).block = Some(block.into_raw()),
                None if len <= 16 => contents.cast::<u8>().copy_from_nonoverlapping(inline.as_ptr(), 16),
                None => (*contents).inline = inline,
            }
            (*frame).payload_len = len as u32;
            (*frame).envelope = *envelope;
        });
        sent.frames = sent.frames.wrapping_add(1);
        sent.chunks = sent.chunks.wrapping_add(chunk.into());
        cell.sequence.store(sent.frames, Release);
        if let Some(flags) = rings.flags.get(to) {
            flags[self.me / FLAG_BITS].fetch_or(1 << (self.me % FLAG_BITS), AcqRel);
        }
        rings.doorbells.ring(to);
        Ok(true)
    }

    /// Sends to a rank that these rings lack.
    #[inline(never)]
    fn send_beyond(
        &mut self,
        to: usize,
        envelope: &Envelope,
        len: usize,
        fill: &mut dyn FnMut(&mut [u8]),
    ) -> Result<bool> {
        match &mut *self.spawned {
            Some(spawned) => spawned.send(to, envelope, len, fill),
            None => Ok(self.remote.as_mut().expect("a rank of the job").send(to, envelope, len, fill)),
        }
    }

    /// A quick look, for a rank that spins. If it says no, `receive` would find nothing.
    #[cfg_attr(not(lean), inline(always))]
    pub fn may_have_frame(&self) -> bool {
        let rings = &*self.rings;
        !rings.flags.is_empty()
            || self.remote.is_some()
            || self.spawned.is_some()
            || (0..self.links.len()).any(|from| self.has_frame(from))
    }

    #[inline(always)]
    fn has_frame(&self, from: usize) -> bool {
        let (rings, taken) = (&*self.rings, self.links[from].taken.frames);
        rings.cell(rings.index(from, self.me), taken).sequence.load(Acquire) == taken.wrapping_add(1)
    }

    /// The next peer, from `from` on, whose ring has a frame.
    #[inline(always)]
    fn next_sender(&mut self, mut from: usize) -> Option<usize> {
        let rings = &*self.rings;
        while from < self.links.len() {
            let (word, flags) = (from / FLAG_BITS, rings.flags.get(self.me));
            let watched = &mut self.watched[word];
            if let Some(flags) = flags.filter(|flags| flags[word].load(Acquire) != 0) {
                *watched |= flags[word].swap(0, AcqRel);
            }
            let ahead = *watched >> (from % FLAG_BITS);
            if ahead == 0 {
                from = (word + 1) * FLAG_BITS;
                continue;
            }
            from += ahead.trailing_zeros() as usize;
            if self.has_frame(from) {
                return Some(from);
            }
            if flags.is_some() {
                self.watched[word] &= !(1 << (from % FLAG_BITS));
            }
            from += 1;
        }
        None
    }

    /// Hands at most one frame of each peer to `handle`, and returns whether there was any.
    #[inline(always)]
    pub fn receive(
        &mut self,
        mut handle: impl FnMut(usize, &Envelope, Payload) -> Result<()>,
    ) -> Result<bool> {
        let (mut any, mut next) = (false, 0);
        while let Some(from) = self.next_sender(next) {
            let rings = &*self.rings;
            let (ring, taken) = (rings.index(from, self.me), &mut self.links[from].taken);
            let cell = rings.cell(ring, taken.frames);
            next = from + 1;
            any = true;
            let (chunk, handled) = cell.frame.with_mut(|frame| {
                // SAFETY: the sequence number says that it is written, and it is ours until our receipt.
                let frame = unsafe { &mut *frame };
                let mut block = frame.take_block();
                let payload = match block {
                    Some(_) => Payload::Block(&mut block),
                    // SAFETY: a payload with no block is inline.
                    None => Payload::Inline(unsafe { &frame.contents.inline[..frame.payload_len as usize] }),
                };
                let handled = handle(rings.ranks.start + from, &frame.envelope, payload);
                if let Some(block) = block {
                    rings.returns[from].push(block);
                }
                (frame.envelope.kind == FrameKind::Data, handled)
            });
            taken.frames = taken.frames.wrapping_add(1);
            taken.chunks = taken.chunks.wrapping_add(chunk.into());
            if chunk || taken.frames & (rings.depth / 2 - 1) == 0 {
                confirm(rings, from, ring, *taken);
            }
            handled?;
        }
        if let Some(remote) = &mut *self.remote {
            any |= remote.receive(&mut handle)?;
        }
        if let Some(spawned) = &mut *self.spawned {
            any |= spawned.receive_apart(&mut handle)?;
        }
        Ok(any)
    }

    #[inline(never)]
    fn receive_apart(&mut self, handle: &mut Handler) -> Result<bool> {
        self.receive(handle)
    }

    /// Gives back a block that came from `from`.
    pub fn release(&self, from: usize, block: Block) {
        let port = self.spawned.as_deref().filter(|_| !self.reads_in_place(from)).unwrap_or(self);
        port.rings.returns[port.local_rank_of(from)].push(block);
    }
}

fn confirm(rings: &Rings, from: usize, ring: usize, taken: Counts) {
    let receipts = rings.receipts(ring);
    receipts.frames.store(taken.frames, Release);
    receipts.chunks.store(taken.chunks, Release);
    store_load_fence();
    if receipts.wanted.load(Relaxed) != 0 && receipts.wanted.swap(0, AcqRel) != 0 {
        rings.doorbells.ring(from);
    }
}
