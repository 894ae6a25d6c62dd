//! A rank's record of its calls and messages, in a block of the heap of fixed size.
//!
//! The thread that started the job reads the block by its address, so the record outlives a rank that hangs
//! or is terminated. `pkg/trace/log.ts` is that reader, and the two must agree on the layout:
//! a header, two totals for each peer, the names, and a ring of the latest events. All is little-endian.

use crate::error::Site;
use crate::p2p::observer::{Area, Collective, Step};
use crate::p2p::{CollectiveId, Data};
use crate::transport::ContextId;
use crate::{Result, bail, heap};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The header's fields, each an `f64`.
#[derive(Clone, Copy)]
enum Field {
    /// Events ever written.
    Written,
    Capacity,
    Stride,
    Peers,
    Started,
    /// 0 until the program has ended.
    Finished,
    /// Seconds with at least one thread inside a call.
    Waiting,
    /// When the program began to run, or 0 if its binding does not tell.
    Loaded,
}

const HEADER: usize = 64;
/// For names, each ended by a newline. The first is empty, and stands for any that found no room.
const NAMES: usize = 16 << 10;
/// Two times and twelve words. The payload follows.
const EVENT: usize = 64;

const DEFAULT_EVENTS: usize = 250_000;
const MAX_PAYLOAD: usize = 1 << 16;

/// The bits of an event's first word. With neither of the first two it is a call.
const SENT: u32 = 1;
const RECEIVED: u32 = 2;
const DIRECT: u32 = 4;
const ANNOUNCED: u32 = 8;
const PAYLOAD: u32 = 16;
const UNFINISHED: u32 = 32;
const ONE_SIDED: u32 = 64;
const WANTS: u32 = 128;
/// Above its flags, a call's first word has the number of its thread.
const THREAD_SHIFT: u32 = 8;

#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Options {
    /// For all ranks of the machine together.
    pub max_events: Option<usize>,
    pub payload_bytes: usize,
}

/// Where a [`Log`] lies in the heap.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Extent {
    pub address: usize,
    pub bytes: usize,
}

/// One rank's block. Its job keeps it alive, and only that rank locks it.
#[derive(Clone)]
pub struct Log {
    block: Arc<Mutex<Box<[u8]>>>,
    capacity: usize,
    payload: usize,
    peers: usize,
}

impl Log {
    /// The log of one of a machine's `ranks`, in a world of `peers`.
    pub fn new(options: Options, ranks: usize, peers: usize, heap_bytes: usize) -> Result<Self> {
        let payload = options.payload_bytes;
        if payload > MAX_PAYLOAD {
            bail!(Arg, "a trace keeps up to {MAX_PAYLOAD} bytes of each message, not {payload}");
        }
        let events = options.max_events.unwrap_or(DEFAULT_EVENTS.min(heap_bytes / 8 / (EVENT + payload)));
        if events > heap_bytes / 2 / (EVENT + payload) {
            let each = EVENT + payload;
            bail!(
                NoMem,
                "{events} events of {each} bytes need over half the heap; lower maxEvents or raise heapBytes"
            );
        }
        let mut log = Self { block: Arc::default(), capacity: (events / ranks).max(1), payload, peers };
        log.block =
            Arc::new(Mutex::new(heap::filled(log.events_at() + log.capacity * (EVENT + payload), || 0)?));
        for (field, value) in
            [(Field::Capacity, log.capacity), (Field::Stride, EVENT + payload), (Field::Peers, peers)]
        {
            log.add(field as usize * 8, value as f64);
        }
        Ok(log)
    }

    pub fn extent(&self) -> Extent {
        let block = self.lock();
        Extent { address: block.as_ptr().addr(), bytes: block.len() }
    }

    fn lock(&self) -> MutexGuard<'_, Box<[u8]>> {
        self.block.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn names_at(&self) -> usize {
        HEADER + 16 * self.peers
    }

    fn events_at(&self) -> usize {
        self.names_at() + NAMES
    }

    /// Adds to the `f64` at byte `at`.
    fn add(&self, at: usize, amount: f64) {
        self.change(at, |number| number + amount);
    }

    fn change(&self, at: usize, change: impl FnOnce(f64) -> f64) {
        let mut block = self.lock();
        let number = block[at..].first_chunk_mut().expect("a field lies in the block");
        *number = change(f64::from_le_bytes(*number)).to_le_bytes();
    }
}

/// One end of a message.
pub struct Message<'a> {
    pub peer: usize,
    /// The pair's messages before this one. `None` if it went over a board of `shm`, where its step names it.
    pub ordinal: Option<u32>,
    pub context: ContextId,
    pub tag: i32,
    pub len: usize,
    /// The call that started this end.
    pub call: u32,
    pub step: Option<Step>,
    /// Whether its sender waited for the receive.
    pub announced: bool,
    pub data: Option<&'a Data>,
}

/// What a call's event tells beside its place and times.
#[derive(Clone, Copy, Default, PartialEq)]
enum Detail {
    #[default]
    None,
    Collective([u32; 6]),
    /// The source and tag of a receive or a probe. Each is one more than its value, or 0 for a wildcard.
    Wants([u32; 2]),
    /// Receives or probes that differ in those.
    WantsSeveral,
    /// The name of its kind, its target and its bytes.
    Access([u32; 3]),
}

/// Which of the program's calls an event belongs to.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct CallId {
    pub thread: u32,
    pub serial: u32,
}

/// A thread's latest call. Its event is written again whenever it changes.
#[derive(Default)]
struct Call {
    id: CallId,
    /// Counts from 1.
    number: u32,
    position: u64,
    start: f64,
    end: f64,
    site: [u32; 3],
    polls: u32,
    detail: Detail,
    unfinished: bool,
}

pub struct Recorder {
    log: Log,
    written: u64,
    names: Vec<String>,
    names_len: usize,
    /// The latest call, and those in which other threads wait.
    call: Call,
    paused: Vec<Call>,
    /// The highest number that a call has had.
    numbered: u32,
    /// Up to when the time inside calls has been added up.
    counted_until: f64,
    finished: bool,
}

impl Recorder {
    /// Failed polls from one line that follow each other within this many seconds are one event.
    const POLLING_GAP: f64 = 50e-6;

    pub fn new(log: Log, now: f64) -> Self {
        log.add(Field::Started as usize * 8, now);
        let (names, call, paused) = Default::default();
        let mut recorder = Self {
            log,
            written: 0,
            names,
            names_len: 0,
            call,
            paused,
            numbered: 0,
            counted_until: now,
            finished: false,
        };
        recorder.name("");
        recorder
    }

    /// What has gone before was loading, unless the program has made calls already.
    pub fn loaded(&mut self, now: f64) {
        if self.written == 0 {
            self.log.change(Field::Loaded as usize * 8, |_| now);
        }
    }

    fn name(&mut self, name: &str) -> u32 {
        if let Some(known) = self.names.iter().position(|known| known == name) {
            return known as u32;
        }
        if self.names_len + name.len() >= NAMES {
            return 0;
        }
        let room = &mut self.log.lock()[self.log.names_at() + self.names_len..];
        room[..name.len()].copy_from_slice(name.as_bytes());
        room[name.len()] = b'\n';
        self.names_len += name.len() + 1;
        self.names.push(name.to_owned());
        self.names.len() as u32 - 1
    }

    fn write(&mut self, position: u64, times: [f64; 2], words: [u32; 12], data: Option<&Data>) {
        let Log { capacity, payload, .. } = self.log;
        let at = self.log.events_at() + (position % capacity as u64) as usize * (EVENT + payload);
        let mut block = self.log.lock();
        let (event, kept) = block[at..][..EVENT + payload].split_at_mut(EVENT);
        event[..16].copy_from_slice(times.map(f64::to_le_bytes).as_flattened());
        event[16..].copy_from_slice(words.map(u32::to_le_bytes).as_flattened());
        if let Some(data) = data {
            data.pack(0, &mut kept[..payload.min(data.len())]);
        }
        drop(block);
        if position == self.written {
            self.written += 1;
            self.log.add(Field::Written as usize * 8, 1.0);
        }
    }

    fn write_call(&mut self) {
        if self.written - self.call.position > self.log.capacity as u64 {
            // Later events have taken its place while it lasted.
            self.call.position = self.written;
        }
        let Call { id, number, position, start, end, site: [name, file, line], polls, detail, unfinished } =
            self.call;
        let (flag, details) = match detail {
            Detail::None | Detail::WantsSeveral => (0, [0; 6]),
            Detail::Collective(service) => (0, service),
            Detail::Wants([source, tag]) => (WANTS, [0, source, tag, 0, 0, 0]),
            Detail::Access([kind, target, len]) => (ONE_SIDED, [0, kind, target, len, 0, 0]),
        };
        let flags = id.thread << THREAD_SHIFT | flag | if unfinished { UNFINISHED } else { 0 };
        let mut words = [flags, number, name, file, line, polls, 0, 0, 0, 0, 0, 0];
        words[6..].copy_from_slice(&details);
        self.write(position, [start, end], words, None);
    }

    /// The number of the latest call.
    pub fn call(&self) -> u32 {
        self.call.number
    }

    fn next_number(&mut self) -> u32 {
        self.numbered = self.numbered.wrapping_add(1);
        self.numbered
    }

    /// Whether a thread has been waiting in this very call.
    pub fn is_waiting(&self, id: CallId) -> bool {
        self.paused.iter().chain([&self.call]).any(|call| call.unfinished && call.id == id)
    }

    /// The events that follow are those of `thread`.
    pub fn turn_to(&mut self, thread: u32) {
        if self.call.id.thread == thread {
            return;
        }
        let own = self.paused.iter().position(|call| call.id.thread == thread);
        let own = own.map(|index| self.paused.swap_remove(index)).unwrap_or_default();
        let other = std::mem::replace(&mut self.call, own);
        if other.unfinished {
            self.paused.push(other);
        }
    }

    /// Starts a call. A poll `repeats` if the call before it was one too, and failed.
    pub fn begin(&mut self, id: CallId, site: &Site, now: f64, repeats: bool) {
        if self.call.unfinished {
            // It has failed, and the program has gone on.
            self.call.unfinished = false;
            self.write_call();
        }
        let site = [
            self.name(&site.call),
            self.name(site.file.as_deref().unwrap_or_default()),
            site.line.unwrap_or(0),
        ];
        let call = &mut self.call;
        if repeats
            && call.site == site
            && call.position + 1 == self.written
            && now - call.end < Self::POLLING_GAP
        {
            call.polls = call.polls.max(1).saturating_add(1);
        } else {
            let (number, position) = (self.next_number(), self.written);
            self.call = Call { id, number, position, start: now, end: now, site, ..Call::default() };
        }
        self.write_call();
    }

    /// The latest call has lasted until `now`. It is `unfinished` for as long as it waits.
    pub fn extend(&mut self, now: f64, unfinished: bool) {
        // While any call waits, no time is left out.
        let is_unbroken = self.call.unfinished || !self.paused.is_empty();
        let since = if is_unbroken { self.counted_until } else { self.counted_until.max(self.call.end) };
        self.log.add(Field::Waiting as usize * 8, now - since);
        (self.call.end, self.call.unfinished, self.counted_until) = (now, unfinished, now);
        self.write_call();
    }

    /// The latest call makes a collective. If it makes several, each is an event.
    pub fn serve(&mut self, collective: &Collective) {
        if matches!(self.call.detail, Detail::Collective(_)) {
            let (number, call) = (self.next_number(), &mut self.call);
            (call.number, call.position, call.start) = (number, self.written, call.end);
        }
        let &Collective { id: CollectiveId { context, sequence }, fingerprint, component, algorithm, .. } =
            collective;
        let [kind, component, algorithm] =
            [fingerprint.kind().name(), component, algorithm].map(|name| self.name(name));
        self.call.detail =
            Detail::Collective([kind, context.origin.into(), context.serial, sequence, component, algorithm]);
        self.write_call();
    }

    /// The latest call receives or probes. `None` is a wildcard. The call's next change records it.
    pub fn wants(&mut self, source: Option<usize>, tag: Option<i32>) {
        let wants =
            Detail::Wants([source.map_or(0, |rank| rank as u32 + 1), tag.map_or(0, |tag| tag as u32 + 1)]);
        let is_only = [Detail::None, wants].contains(&self.call.detail);
        self.call.detail = if is_only { wants } else { Detail::WantsSeveral };
    }

    /// The latest call concerns the window of `target`.
    pub fn access(&mut self, kind: &str, target: usize, len: usize) {
        self.call.detail = Detail::Access([self.name(kind), target as u32, len as u32]);
        self.write_call();
    }

    pub fn sent(&mut self, message: &Message, now: f64) {
        self.log.add(HEADER + 16 * message.peer, message.len as f64);
        self.log.add(HEADER + 16 * message.peer + 8, 1.0);
        self.message(SENT, message, now);
    }

    pub fn received(&mut self, message: &Message, now: f64) {
        self.message(RECEIVED, message, now);
    }

    fn message(&mut self, end: u32, message: &Message, now: f64) {
        let &Message { peer, ordinal, context, tag, len, call, step, announced, data } = message;
        let data = data.filter(|_| self.log.payload > 0);
        let flag = |bit, set: bool| if set { bit } else { 0 };
        let flags = end
            | flag(DIRECT, ordinal.is_none())
            | flag(ONE_SIDED, context.traffic == ContextId::WINDOW)
            | flag(ANNOUNCED, announced)
            | flag(PAYLOAD, data.is_some());
        let (area, part, offset) =
            step.and_then(|step| step.start).map_or((0, 0, 0), |(area, start)| match area {
                Area::Send(part) => (1, part, start),
                Area::Recv(part) => (2, part, start),
                Area::Temp(part) => (3, part, start),
            });
        let words = [
            flags,
            call,
            self.call.number,
            peer as u32,
            ordinal.unwrap_or(0),
            tag as u32,
            len as u32,
            context.origin.into(),
            context.serial,
            step.map_or(0, |step| step.number.wrapping_add(1)),
            (part as u32) << 2 | area,
            offset as u32,
        ];
        self.write(self.written, [now, now], words, data);
    }

    /// The program has ended.
    pub fn finish(&mut self, now: f64) {
        if !std::mem::replace(&mut self.finished, true) {
            self.log.add(Field::Finished as usize * 8, now);
        }
    }
}
