//! What an [`Observer`](super::Observer) is told. Events are plain data, in the order in which a rank meets them.

use crate::datatype::Datatype;
use crate::error::{Label, Site};
use crate::fingerprint::Fingerprint;
use crate::op::Unportable;
use crate::p2p::{Address, CollectiveId, Data, Message, Operation, Pattern, Request, Sink};
use crate::transport::Envelope;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub enum Event<'a> {
    // The program's calls.
    /// The program has been loaded, and starts to run.
    Loaded,
    /// The program is in a new call, since `time`. A `poll` is a test, or a probe that does not block. A thread that has
    /// waited while others made calls reports its own again, with the same `serial`.
    Call {
        site: &'a Rc<Site>,
        time: f64,
        poll: bool,
        thread: u32,
        serial: u32,
    },
    /// The latest call waits, or has failed while it waited.
    Blocked,
    /// The latest call has done a part of its work, which may be the last.
    Resumed,
    /// The latest call has looked for something without waiting.
    Polled {
        found: bool,
    },
    /// The latest call is of a kind that no other event shows. The name is one of the referee's features.
    Uses(&'static str),
    /// The program has ended.
    Finished,

    // The life of a send or a receive.
    /// A send is about to start.
    Send {
        address: &'a Address,
        data: &'a Data,
    },
    /// A receive is about to start, or with no `sink` a probe.
    Receive {
        pattern: &'a Pattern,
        sink: Option<&'a Sink>,
    },
    /// It has a request. That is the program's own, or else part of a `collective`.
    Started {
        request: Request,
        operation: &'a Operation,
        collective: Option<CollectiveId>,
    },
    /// A message has left at `time`: whole if it is `eager`, and otherwise as an announcement.
    Sent {
        request: Request,
        operation: &'a Operation,
        eager: bool,
        time: f64,
    },
    /// The scheduler gives a wildcard the message from `chosen`, one of several. A probe has no `receive`.
    Chosen {
        receive: Option<Request>,
        chosen: usize,
        candidates: &'a [&'a Message],
    },
    /// A receive has matched a message. An observer's error fails only this receive.
    Matched(&'a Match<'a>),
    /// The first chunk of a stream, or a part of a file's data, is about to be written.
    Filling {
        request: Request,
    },
    /// A receive has all of its message.
    Received {
        request: Request,
        operation: &'a Operation,
    },
    /// Whoever started a request has learnt that it is complete.
    Completed {
        request: Request,
    },
    /// The program has given up one of its requests.
    Released {
        request: Request,
    },

    // Windows.
    /// The latest call concerns the window of one world rank, and moves `len` bytes to or from it. `kind` is a
    /// `TraceAccess`'s, in pkg/trace/types.ts.
    Access {
        kind: &'static str,
        target: usize,
        len: usize,
    },

    // Files.
    /// The latest call reads `data`, or `writes` it. With a `request` it goes on doing so until that completes.
    Lent {
        request: Option<Request>,
        data: &'a Data,
        writes: bool,
    },
    /// What [`Event::Filling`] began has paused. The engine may write the buffer of `request` again later.
    Filled {
        request: Request,
    },
    /// The program has done something whose result MPI leaves open.
    Unportable {
        why: &'a Unportable,
        label: &'a Label,
    },

    // Collectives.
    Collective(&'a Collective<'a>),
    /// The latest collective is nonblocking, and goes on as `request`.
    Spawned {
        request: Request,
    },
    /// Under `check`: all ranks have called a collective, which may write its buffers from now on.
    Exchanging(CollectiveId),
    /// It has written them for the last time.
    Exchanged(CollectiveId),
    /// The next send or receive is this step of a collective.
    NextStep(Step),
    /// A collective, or an access to a window, has moved `len` bytes for `peer` through shared memory, with no message.
    Shared {
        id: CollectiveId,
        peer: usize,
        step: Step,
        len: usize,
        data: Option<&'a Data>,
    },
    /// A collective has read what `peer` put there.
    Read {
        id: CollectiveId,
        peer: usize,
        step: Step,
    },
}

pub struct Match<'a> {
    pub request: Request,
    /// Its `error` is the fault that matching has found, if any.
    pub operation: &'a Operation,
    /// The sender's world rank.
    pub from: usize,
    /// How many messages that rank sent to this one before.
    pub ordinal: u32,
    pub envelope: &'a Envelope,
    pub annotation: &'a [u8],
}

/// A collective that has its number and is about to start.
pub struct Collective<'a> {
    pub id: CollectiveId,
    pub fingerprint: Fingerprint,
    pub component: &'a str,
    pub algorithm: &'a str,
    /// The memory that it reads and writes on this rank.
    pub reads: &'a [Data],
    pub writes: &'a [Data],
    /// All that its arguments name.
    pub datatypes: &'a [&'a Datatype],
}

/// The memory that a step of a collective works on. The number is a part of an irregular side (else 0), or a
/// temporary's index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Area {
    Send(usize),
    Recv(usize),
    Temp(usize),
}

/// A message's place in a collective.
#[derive(Clone, Copy)]
pub struct Step {
    /// Counts the times that this rank has waited in the call.
    pub number: u32,
    /// Where its bytes start.
    pub start: Option<(Area, usize)>,
}
