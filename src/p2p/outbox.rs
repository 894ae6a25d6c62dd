//! The sending side: eager messages, announcements and streams, and the queue for when a ring is full.
//!
//! Messages to one peer leave in the order they were started, which is all that non-overtaking needs.

use super::credit::{Balance, Credit};
use super::observer::{Event, Observers};
use super::{Data, Phase, Request, Requests};
use crate::edition::Extra;
use crate::fingerprint::Fingerprint;
use crate::memory::{Loan, PeerMemory};
use crate::transport::{ContextId, Envelope, FrameKind, Port};
use crate::{Result, heap};
use std::collections::VecDeque;

/// Where a message goes, and what its envelope says.
#[derive(Clone, Copy, Debug)]
pub struct Address {
    pub context: ContextId,
    /// The receiver's world rank.
    pub peer: usize,
    /// The sender's rank in the communicator.
    pub source: u16,
    pub tag: i32,
    pub fingerprint: Fingerprint,
}

impl Address {
    #[inline]
    pub(super) fn envelope(&self, kind: FrameKind, data: &Data) -> Envelope {
        let Self { context, source, tag, fingerprint, .. } = *self;
        Envelope {
            context,
            tag,
            len: data.len() as u32,
            id: 0,
            source,
            kind,
            element: data.element(),
            fingerprint,
        }
    }
}

enum Outgoing {
    Message(Request),
    Control(Envelope),
}

/// What waits to leave for one peer.
#[derive(Default)]
struct Destination {
    queue: VecDeque<Outgoing>,
    streams: VecDeque<Request>,
    in_backlog: bool,
}

pub(super) struct Outbox {
    pub balance: Balance,
    pub peers: Extra<PeerMemory>,
    destinations: Vec<Destination>,
    /// The peers with something queued or streaming.
    backlog: Vec<usize>,
}

impl Outbox {
    pub fn new(credit: &Credit, ranks: usize) -> Self {
        let destinations = (0..ranks).map(|_| Destination::default()).collect();
        Self { balance: Balance::new(credit, ranks), peers: Extra::NONE, destinations, backlog: Vec::new() }
    }

    /// Makes room for peers up to `ranks`, with `credit` for each.
    pub fn extend(&mut self, ranks: usize, credit: usize) {
        self.balance.extend(ranks, credit);
        self.destinations.resize_with(ranks, Destination::default);
    }

    #[inline]
    pub fn has_backlog(&self) -> bool {
        !self.backlog.is_empty()
    }

    fn add_to_backlog(&mut self, peer: usize) -> &mut Destination {
        let destination = &mut self.destinations[peer];
        if !std::mem::replace(&mut destination.in_backlog, true) {
            self.backlog.push(peer);
        }
        destination
    }

    pub fn control(&mut self, peer: usize, envelope: Envelope) {
        self.add_to_backlog(peer).queue.push_back(Outgoing::Control(envelope));
    }

    /// Sends the message whole if that can be done at once.
    #[cfg_attr(not(lean), inline(always))]
    pub fn try_send(&mut self, port: &mut Port, address: &Address, data: &Data) -> Result<bool> {
        let peer = address.peer;
        if !self.destinations[peer].queue.is_empty() || !self.balance.covers(peer, data.len()) {
            return Ok(false);
        }
        self.send_eager(port, peer, &address.envelope(FrameKind::Eager, data), data)
    }

    /// Makes a request for a message, and queues it behind the others to its peer.
    pub fn enqueue(
        &mut self,
        requests: &mut Requests,
        address: &Address,
        data: Data,
        kind: FrameKind,
    ) -> Result<Request> {
        let queue = &mut self.add_to_backlog(address.peer).queue;
        queue.try_reserve(1).map_err(|_| heap::exhausted(queue.len() * 2 * size_of::<Outgoing>()))?;
        let (request, operation) = requests.create(Phase::Queued)?;
        operation.envelope = address.envelope(kind, &data);
        (operation.peer, operation.data) = (Some(address.peer), Some(data));
        queue.push_back(Outgoing::Message(request));
        Ok(request)
    }

    /// Sends what there is room for, and returns whether there was anything.
    pub fn flush(
        &mut self,
        port: &mut Port,
        requests: &mut Requests,
        observers: &mut Observers,
    ) -> Result<bool> {
        let mut any = false;
        let mut position = 0;
        while let Some(&peer) = self.backlog.get(position) {
            while match self.destinations[peer].queue.front() {
                None => false,
                Some(Outgoing::Control(envelope)) => port.send(peer, envelope, 0, |_| ())?,
                Some(&Outgoing::Message(request)) => self.send_message(port, requests, observers, request)?,
            } {
                self.destinations[peer].queue.pop_front();
                any = true;
            }
            // One chunk at a time, so that a rank that also receives keeps both directions moving.
            any |= self.send_chunk(port, requests, peer)?;
            let destination = &mut self.destinations[peer];
            destination.in_backlog = !destination.queue.is_empty() || !destination.streams.is_empty();
            if destination.in_backlog {
                position += 1;
            } else {
                self.backlog.swap_remove(position);
            }
        }
        Ok(any)
    }

    #[cfg_attr(not(lean), inline(always))]
    fn send_eager(&mut self, port: &mut Port, peer: usize, envelope: &Envelope, data: &Data) -> Result<bool> {
        let sent = port.send(peer, envelope, data.len(), |payload| data.pack(0, payload))?;
        if sent {
            self.balance.spend(peer, data.len());
        }
        Ok(sent)
    }

    fn send_message(
        &mut self,
        port: &mut Port,
        requests: &mut Requests,
        observers: &mut Observers,
        request: Request,
    ) -> Result<bool> {
        let operation = requests.at(request);
        let (peer, data) = operation.peer.zip(operation.data.as_ref()).expect("a send has a peer and data");
        // Read first, since the receiver may have the message before `send` returns.
        let time = observers.time();
        let eager = operation.envelope.kind == FrameKind::Eager && self.balance.covers(peer, data.len());
        let sent = if eager {
            self.send_eager(port, peer, &operation.envelope, data)?
        } else {
            let envelope = Envelope { kind: FrameKind::Announce, id: request.0, ..operation.envelope };
            let region = data.contiguous().filter(|_| port.reads_in_place(peer));
            let loan = region.and_then(|region| region.lend(self.peers.as_ref())).map(Loan::to_bytes);
            let annotation = observers.annotation(request, data);
            let carried = annotation.as_deref().or(loan.as_ref().map(|bytes| &bytes[..])).unwrap_or_default();
            port.send(peer, &envelope, carried.len(), |payload| payload.copy_from_slice(carried))?
        };
        if sent {
            observers.emit(|| Event::Sent { request, operation, eager, time })?;
            if eager { requests.complete(request) } else { operation.phase = Phase::Announced }
        }
        Ok(sent)
    }

    fn send_chunk(&mut self, port: &mut Port, requests: &mut Requests, peer: usize) -> Result<bool> {
        let streams = &mut self.destinations[peer].streams;
        let Some(&request) = streams.front() else { return Ok(false) };
        let operation = requests.at(request);
        let data = operation.data.as_ref().expect("a send has data");
        let mut len = port.chunk_len(peer).min(operation.wanted - operation.moved);
        loop {
            let envelope = Envelope::control(FrameKind::Data, operation.remote, len);
            match port.send(peer, &envelope, len, |payload| data.pack(operation.moved, payload)) {
                Ok(true) => break,
                Ok(false) => return Ok(false),
                // The heap has no block so long. A chunk that fits in its cell needs none.
                Err(_) => len = len.next_power_of_two() / 2,
            }
        }
        operation.moved += len;
        if operation.moved == operation.wanted {
            streams.pop_front();
            requests.complete(request);
        }
        Ok(true)
    }

    /// Handles the receiver's answer to the announcement of `request`.
    pub fn answered(&mut self, requests: &mut Requests, request: Request, answer: &Envelope) {
        let operation = requests.at(request);
        operation.status.cancelled = answer.kind == FrameKind::Withdrawn;
        (operation.remote, operation.wanted) =
            (answer.tag as u32, answer.len.min(operation.envelope.len) as usize);
        if operation.wanted == 0 {
            requests.complete(request);
        } else {
            operation.phase = Phase::Streaming;
            self.add_to_backlog(operation.peer.expect("a send has a peer")).streams.push_back(request);
        }
    }

    pub fn cancel(&mut self, requests: &mut Requests, request: Request) {
        let operation = requests.at(request);
        let peer = operation.peer.expect("a send has a peer");
        if operation.phase == Phase::Announced {
            self.control(peer, Envelope::control(FrameKind::Withdraw, request.0, 0));
        } else {
            operation.status.cancelled = true;
            let is_it = |next: &Outgoing| matches!(next, Outgoing::Message(queued) if *queued == request);
            self.destinations[peer].queue.retain(|next| !is_it(next));
            requests.complete(request);
        }
    }
}
