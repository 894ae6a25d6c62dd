//! Runs a schedule on an endpoint, for blocking and nonblocking calls and for buffers and values alike.

use super::call::Call;
use super::operand::Operand;
use super::schedule::{Algorithm, Area, Schedule, Span, Step};
use super::shape::Shape;
use crate::comm::Context;
use crate::fingerprint::Fingerprint;
use crate::op::Reduction;
use crate::p2p::observer::{self, Event};
use crate::p2p::{CollectiveId, Data, Endpoint, Pattern, Request, Sink, Task, Value, Waiting};
use crate::transport::ContextId;
use crate::{Class, Code, Error, Result};

/// What the spans of a schedule refer to.
pub trait Operands {
    fn allocate(&mut self, len: usize) -> Result<()>;

    /// The length of the spans into which `span` is cut, to travel as one message each. `None` leaves it whole.
    const MESSAGE: Option<usize>;

    fn source(&self, span: Span) -> Data;

    fn sink(&self, span: Span) -> Sink;

    /// A receive into a [`Sink::Fresh`] has completed.
    fn arrived(&mut self, _span: Span, _value: Value) {}

    fn copy(&mut self, from: Span, to: Span);

    fn reduce(&mut self, input: Span, inout: Span) -> Result<()>;
}

/// A schedule under way.
pub struct Run<O> {
    schedule: Schedule,
    pub operands: O,
    context: Context,
    /// The collective's number on its communicator, which keeps those in flight apart.
    tag: i32,
    fingerprint: Fingerprint,
    window: Vec<Step>,
    /// How many windows came before it.
    windows: u32,
    pending: Vec<(Request, Span)>,
}

impl<O: Operands> Run<O> {
    pub fn new(
        algorithm: &Algorithm,
        shape: Shape,
        operands: O,
        context: &Context,
        sequence: u32,
        fingerprint: Fingerprint,
    ) -> Self {
        Self {
            schedule: Schedule::new(algorithm, shape),
            operands,
            context: context.with_traffic(ContextId::COLLECTIVE),
            tag: sequence as i32,
            fingerprint,
            window: Vec::new(),
            windows: 0,
            pending: Vec::new(),
        }
    }

    pub fn finish(&mut self, endpoint: &mut Endpoint) -> Result<()> {
        let id = CollectiveId::new(self.context.id(), self.tag as u32);
        endpoint.wait_until(Waiting::Collective(id), |endpoint| self.advance(endpoint))
    }

    fn messages(span: Span) -> impl Iterator<Item = Span> {
        let (len, count) = O::MESSAGE.map_or((span.len, 1), |len| (len, span.len / len));
        (0..count).map(move |index| span.slice(index * len, len))
    }

    /// Tells the observers where in the schedule the next message stands.
    #[inline]
    fn announce(&self, endpoint: &mut Endpoint, span: Span) -> Result<()> {
        endpoint.emit(|| {
            Event::NextStep(observer::Step { number: self.windows, start: Some((span.area, span.start)) })
        })
    }

    fn start(&mut self, endpoint: &mut Endpoint, step: Step) -> Result<()> {
        match step {
            Step::Allocate { len } => self.operands.allocate(len)?,
            Step::Copy { from, to } if from.len != to.len => {
                let message = format!("this rank sends itself {} bytes, but expects {}", from.len, to.len);
                return Err(Error::coded(Code::CollectiveMismatch, Class::Truncate, message));
            }
            Step::Copy { from, to } => self.operands.copy(from, to),
            Step::Reduce { input, inout } => self.operands.reduce(input, inout)?,
            Step::Send { to, span } => {
                let address = self.context.address_of(to, self.tag, self.fingerprint);
                for span in Self::messages(span) {
                    let data = self.operands.source(span);
                    if !endpoint.try_send(&address, &data)? {
                        self.announce(endpoint, span)?;
                        self.pending.push((endpoint.start_send(&address, &data, false)?, span));
                    }
                }
            }
            Step::Recv { from, span } => {
                let (context, peer) = (self.context.id(), Some(self.context.group().member(from)));
                let pattern = Pattern { context, peer, tag: Some(self.tag), fingerprint: self.fingerprint };
                for span in Self::messages(span) {
                    self.announce(endpoint, span)?;
                    self.pending.push((endpoint.start_receive(&pattern, self.operands.sink(span))?, span));
                }
            }
        }
        Ok(())
    }
}

impl<O: Operands> Task for Run<O> {
    fn advance(&mut self, endpoint: &mut Endpoint) -> Result<bool> {
        loop {
            // Every request is looked at, so that a mismatch is reported while others still wait.
            let mut position = 0;
            while let Some(&(request, span)) = self.pending.get(position) {
                if !endpoint.is_done(request)? {
                    position += 1;
                    continue;
                }
                self.pending.swap_remove(position);
                if let (_, Some(value)) = endpoint.wait_value(request)? {
                    self.operands.arrived(span, value);
                }
            }
            if !self.pending.is_empty() {
                return Ok(false);
            }
            if !self.schedule.next_window(&mut self.window) {
                return Ok(true);
            }
            for index in 0..self.window.len() {
                self.start(endpoint, self.window[index])?;
            }
            self.windows += 1;
        }
    }
}

/// The memory of one side, as spans address it.
pub enum Areas {
    Whole(Data),
    Parts(Vec<Data>),
}

impl Areas {
    pub fn new(operand: &Operand, irregular: bool) -> Self {
        match irregular && operand.parts > 0 {
            true => Self::Parts((0..operand.parts).map(|index| operand.part(index).into()).collect()),
            false => Self::Whole(operand.whole.into()),
        }
    }

    pub fn all(&self) -> &[Data] {
        match self {
            Self::Whole(data) => std::slice::from_ref(data),
            Self::Parts(parts) => parts,
        }
    }

    fn area(&self, index: usize) -> &Data {
        self.all().get(index).unwrap_or(&self.all()[0])
    }
}

/// The operands of a call on buffers. Temporaries hold packed bytes in the heap.
pub struct Bytes {
    send: Areas,
    recv: Areas,
    temps: Vec<Value>,
    reduction: Option<Reduction>,
}

impl Run<Bytes> {
    pub fn of_call(
        algorithm: &Algorithm,
        call: &Call,
        shape: Shape,
        context: &Context,
        sequence: u32,
    ) -> Self {
        let [send, recv] = [&call.send, &call.recv].map(|operand| Areas::new(operand, call.irregular));
        let operands = Bytes { send, recv, temps: Vec::new(), reduction: call.reduction.clone() };
        Self::new(algorithm, shape, operands, context, sequence, call.fingerprint)
    }
}

impl Operands for Bytes {
    const MESSAGE: Option<usize> = None;

    fn allocate(&mut self, len: usize) -> Result<()> {
        self.temps.push(Data::on_heap(len, 0)?);
        Ok(())
    }

    fn source(&self, span: Span) -> Data {
        let area = match span.area {
            Area::Send(index) => self.send.area(index),
            Area::Recv(index) => self.recv.area(index),
            Area::Temp(index) => &self.temps[index],
        };
        area.slice(span.start, span.len)
    }

    fn sink(&self, span: Span) -> Sink {
        Sink::Into(self.source(span))
    }

    fn copy(&mut self, from: Span, to: Span) {
        self.source(from).copy_to(&self.source(to));
    }

    fn reduce(&mut self, input: Span, inout: Span) -> Result<()> {
        let (Area::Temp(_), Area::Temp(_), Some(reduction)) = (input.area, inout.area, &self.reduction)
        else {
            unreachable!("only reductions reduce, and only temporaries");
        };
        assert!(
            input.len == inout.len
                && (input.area != inout.area || input.start.abs_diff(inout.start) >= input.len)
        );
        let [left, right] = [input, inout].map(|span| self.source(span).as_slice().address());
        let (Some(left), Some(right), 1..) = (left, right, input.len) else { return Ok(()) };
        // SAFETY: both lie in temporaries that we own, apart from each other, and a schedule reduces no
        // span that a message is using.
        unsafe {
            reduction.apply(
                std::slice::from_raw_parts(left, input.len),
                std::slice::from_raw_parts_mut(right, input.len),
            )
        }
    }
}
