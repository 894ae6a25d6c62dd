//! Partitioned communication: a persistent send whose buffer leaves a *partition* at a time, as each is ready.
//!
//! Sends and receives pair off in the order in which they are made. So a send begins with a *header*, an ordinary
//! message with the program's tag. It says how the buffer is cut, and gives each partition a negative tag that no other
//! has. Every start then moves one message for each of the sender's partitions, however the receiver cuts its own buffer.

use super::{Address, Awaited, Data, Endpoint, Pattern, Peer, Polled, Request, Sink, Status};
use crate::transport::ContextId;
use crate::{Class, Error, Result, bail};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::rc::Rc;

/// Each partition takes a request, and may wait at its receiver.
const MAX_PARTITIONS: usize = 1 << 16;

/// What the referee calls these calls.
const FEATURE: &str = "partitioned";

/// How a sender cuts its buffer.
#[derive(Clone, Copy, Default)]
struct Header {
    /// The number of its first partition, among all that the rank has made.
    first: u32,
    partitions: u32,
    bytes_each: u32,
}

impl Header {
    const BYTES: usize = 12;

    fn encode(self) -> Result<Data> {
        let data = Data::on_heap(Self::BYTES, 0)?;
        data.unpack(0, [self.first, self.partitions, self.bytes_each].map(u32::to_le_bytes).as_flattened());
        Ok(data)
    }

    fn decode(data: &Data) -> Result<Self> {
        let mut words = [[0; 4]; 3];
        data.pack(0, words.as_flattened_mut());
        let [first, partitions, bytes_each] = words.map(u32::from_le_bytes);
        if partitions as usize > MAX_PARTITIONS || partitions.checked_mul(bytes_each).is_none() {
            return Err(Error::faulty_peer("a partitioned send is larger than any can be"));
        }
        Ok(Self { first, partitions, bytes_each })
    }

    fn tag(self, partition: usize) -> i32 {
        self.first.wrapping_add(partition as u32) as i32 | i32::MIN
    }

    fn bytes(self) -> usize {
        (self.partitions * self.bytes_each) as usize
    }

    /// A partition's part of `data`, as far as that reaches.
    fn part_of(self, data: &Data, partition: usize) -> Data {
        let start = data.len().min(partition * self.bytes_each as usize);
        data.slice(start, (data.len() - start).min(self.bytes_each as usize))
    }
}

/// The other side, which is `None` for `PROC_NULL`.
enum Side {
    Send(Option<Address>),
    Receive(Option<Pattern>),
}

/// The message of one of the sender's partitions.
#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Unready,
    Moving(Request),
    Moved,
}

/// What lasts from a start to its completion.
#[derive(Default)]
struct Round {
    /// The program's request, until it completes.
    request: Option<Request>,
    pieces: Vec<Piece>,
    unready: usize,
    /// The pieces before this one have moved.
    moved: usize,
    error: Option<Error>,
}

pub struct Partitioned {
    side: Side,
    data: Data,
    partitions: usize,
    header: Cell<Header>,
    /// The receive of the header and its target, until it has come.
    awaited_header: RefCell<Option<(Request, Data)>>,
    /// What a completed request says.
    status: Cell<Status>,
    round: RefCell<Round>,
}

impl Partitioned {
    fn new(endpoint: &mut Endpoint, side: Side, data: Data, partitions: usize) -> Result<Self> {
        if partitions > MAX_PARTITIONS {
            bail!(
                Arg,
                "there are {partitions} partitions, and the limit is {MAX_PARTITIONS}; make them larger"
            );
        }
        endpoint.note_call(FEATURE)?;
        let status = Cell::new(if let Side::Receive(_) = side { Status::NULL } else { Status::EMPTY });
        let (header, awaited_header, round) = Default::default();
        Ok(Self { side, data, partitions, header, awaited_header, status, round })
    }

    /// `data` is all of the partitions, which are equally long.
    pub fn send(endpoint: &mut Endpoint, to: Option<Address>, data: Data, partitions: usize) -> Result<Self> {
        let to = to.map(|to| Address { context: to.context.with_traffic(ContextId::PARTITIONED), ..to });
        let bytes_each = (data.len() / partitions.max(1)) as u32;
        let send = Self::new(endpoint, Side::Send(to), data, partitions)?;
        let first = endpoint.progress.partitions_made;
        endpoint.progress.partitions_made = first.wrapping_add(partitions as u32);
        send.header.set(Header { first, partitions: partitions as u32, bytes_each });
        if let Some(to) = &to {
            let request = endpoint.start_send(to, &send.header.get().encode()?, false)?;
            endpoint.detach(request)?;
        }
        Ok(send)
    }

    pub fn receive(
        endpoint: &mut Endpoint,
        from: Option<Pattern>,
        data: Data,
        partitions: usize,
    ) -> Result<Self> {
        match from {
            Some(Pattern { peer: None, .. }) => {
                bail!(Rank, "a partitioned receive needs one source; name it")
            }
            Some(Pattern { tag: None, .. }) => {
                bail!(Tag, "a partitioned receive needs one tag; give the send's")
            }
            _ => {}
        }
        let from =
            from.map(|from| Pattern { context: from.context.with_traffic(ContextId::PARTITIONED), ..from });
        let receive = Self::new(endpoint, Side::Receive(from), data, partitions)?;
        if let Some(from) = &from {
            let target = Data::on_heap(Header::BYTES, 0)?;
            let request = endpoint.start_receive(from, Sink::Into(target.clone()))?;
            receive.awaited_header.replace(Some((request, target)));
        }
        Ok(receive)
    }

    /// Gives a request that completes when every partition has moved. The one before has completed.
    pub fn start(self: &Rc<Self>, endpoint: &mut Endpoint) -> Result<Request> {
        let request = endpoint.begin_work(self.clone())?;
        let unready = if let Side::Send(_) = self.side { self.partitions } else { 0 };
        let pieces = vec![Piece::Unready; unready];
        self.round.replace(Round { request: Some(request), pieces, unready, ..Round::default() });
        if self.awaited_header.borrow().is_none() {
            self.post_receives(endpoint).map_err(|error| endpoint.fail(error))?;
        }
        Ok(request)
    }

    fn post_receives(&self, endpoint: &mut Endpoint) -> Result<()> {
        let (Side::Receive(Some(from)), header) = (&self.side, self.header.get()) else { return Ok(()) };
        let round = &mut *self.round.borrow_mut();
        if let (Peer::Rank(source), true) = (self.status.get().source, header.bytes() > self.data.len()) {
            let message = format!(
                "rank {source} sends {} bytes in all its partitions, but this receive has room for {}; partitions × \
                 count must come to the same on both sides",
                header.bytes(),
                self.data.len()
            );
            round.error = Some(Error::new(Class::Truncate, message));
        }
        for partition in 0..header.partitions as usize {
            let pattern = Pattern { tag: Some(header.tag(partition)), ..*from };
            let sink = Sink::Into(header.part_of(&self.data, partition));
            round.pieces.push(Piece::Moving(endpoint.start_receive(&pattern, sink)?));
        }
        Ok(())
    }

    fn checked(&self, partition: i64) -> Result<usize> {
        match usize::try_from(partition) {
            Ok(partition) if partition < self.partitions => Ok(partition),
            _ => bail!(
                Arg,
                "there is no partition {partition} among {}; they are numbered from 0",
                self.partitions
            ),
        }
    }

    /// Sends a partition of a request that has been started.
    pub fn mark_ready(&self, endpoint: &mut Endpoint, partition: i64) -> Result<()> {
        let Side::Send(to) = self.side else {
            bail!(Request, "the request is a receive; only the sender marks partitions ready");
        };
        let (partition, header) = (self.checked(partition)?, self.header.get());
        let round = &mut *self.round.borrow_mut();
        if round.pieces[partition] != Piece::Unready {
            bail!(Request, "partition {partition} is ready already; mark each once after every MPI_Start");
        }
        endpoint.note_call(FEATURE)?;
        round.pieces[partition] = match to {
            Some(to) => {
                let to = Address { tag: header.tag(partition), ..to };
                Piece::Moving(endpoint.start_send(&to, &header.part_of(&self.data, partition), false)?)
            }
            None => Piece::Moved,
        };
        round.unready -= 1;
        Ok(())
    }

    /// Makes progress, and says whether one of the receiver's own partitions is all there.
    pub fn has_arrived(&self, endpoint: &mut Endpoint, partition: i64) -> Result<bool> {
        if let Side::Send(_) = self.side {
            bail!(Request, "the request is a send; only the receiver can ask what has arrived");
        }
        let (partition, own_bytes) = (self.checked(partition)?, self.data.len() / self.partitions);
        endpoint.poll_until(|endpoint| {
            let round = &mut *self.round.borrow_mut();
            if round.request.is_none() || self.awaited_header.borrow().is_some() {
                return Ok(round.request.is_none());
            }
            // Empty partitions have no bytes to go by, so each takes its share of the sender's.
            let (own, theirs) = match self.header.get().bytes_each {
                0 => (round.pieces.len() as u64, self.partitions as u64),
                bytes_each => (own_bytes as u64, bytes_each.into()),
            };
            let start = (partition as u64 * own / theirs) as usize;
            let end = (((partition as u64 + 1) * own).div_ceil(theirs) as usize).min(round.pieces.len());
            Ok(round.collect(endpoint, start..end)? == end)
        })
    }

    /// Ends a request that is not active. A receive keeps its place in the order.
    pub fn free(&self, endpoint: &mut Endpoint) -> Result<()> {
        self.awaited_header.take().map_or(Ok(()), |(request, _)| endpoint.detach(request))
    }
}

impl Round {
    /// Collects pieces up to the first that has not moved, and gives its position, or else the range's end.
    fn collect(&mut self, endpoint: &mut Endpoint, range: Range<usize>) -> Result<usize> {
        for position in range.clone() {
            match self.pieces[position] {
                Piece::Moved => {}
                Piece::Moving(request) if endpoint.is_done(request)? => {
                    self.error = self.error.take().or(endpoint.wait(request).err());
                    self.pieces[position] = Piece::Moved;
                    endpoint.ensure_running()?;
                }
                _ => return Ok(position),
            }
        }
        Ok(range.end)
    }
}

impl Polled for Partitioned {
    fn poll(&self, endpoint: &mut Endpoint, moved: &mut bool) -> Result<bool> {
        let awaited_header = self.awaited_header.borrow().clone();
        if let Some((request, target)) = awaited_header {
            if !endpoint.is_done(request)? {
                return Ok(true);
            }
            let (status, header) = (endpoint.wait(request)?, Header::decode(&target)?);
            self.status.set(Status { len: header.bytes().min(self.data.len()), ..status });
            self.header.set(header);
            self.awaited_header.take();
            self.post_receives(endpoint)?;
            *moved = true;
        }
        let round = &mut *self.round.borrow_mut();
        // Until a piece is collected, `check` watches its bytes.
        if round.unready > 0 {
            return Ok(true);
        }
        round.moved = round.collect(endpoint, round.moved..round.pieces.len())?;
        if let Some(request) = round.request.take_if(|_| round.moved == round.pieces.len()) {
            endpoint.end_work(request, self.status.get(), round.error.take());
            *moved = true;
        }
        Ok(round.request.is_some())
    }

    fn awaited(&self, endpoint: &Endpoint, request: Request) -> Option<Awaited> {
        let round = Some(self.round.borrow()).filter(|round| round.request == Some(request))?;
        let mark =
            "the sender must call MPI_Pready for every partition after each MPI_Start, before it waits";
        let pair = "each MPI_Psend_init needs an MPI_Precv_init with the same tag and communicator, and both must \
                    be started equally often";
        let (rank, text, help) = match self.side {
            Side::Send(_) if round.unready > 0 => {
                let first = round.pieces.iter().position(|&piece| piece == Piece::Unready)?;
                (endpoint.rank(), format!("for its own MPI_Pready of partition {first}"), mark)
            }
            Side::Send(to) => {
                let Address { peer, tag, .. } = to?;
                (peer, format!("for rank {peer} to start a partitioned receive with tag {tag}"), pair)
            }
            Side::Receive(from) => {
                let (peer, tag) = (from?.peer?, from?.tag?);
                match self.awaited_header.borrow().is_some() {
                    true => (peer, format!("for rank {peer} to call MPI_Psend_init with tag {tag}"), pair),
                    false => {
                        (peer, format!("for rank {peer}'s partition {} with tag {tag}", round.moved), mark)
                    }
                }
            }
        };
        Some(Awaited { text, ranks: vec![rank], help: help.into() })
    }
}
