//! The one interface through which `check`, `trace` and the referee follow a rank.
//!
//! The engine reports [`Event`]s, and does not know who listens. With no observer, each place that would
//! report one costs a branch that is never taken.

mod event;
mod origins;

pub use event::{Area, Collective, Event, Match, Step};
pub use origins::Origins;

use super::{CollectiveId, Data, Operation, Request, RequestMap};
use crate::edition::Extra;
use crate::error::Site;
use crate::transport::{ContextId, Envelope, FrameKind};
use crate::{Error, Result, platform};
use std::cell::RefCell;
use std::rc::Rc;

pub trait Observer {
    fn needs(&self) -> Needs {
        Needs::default()
    }

    /// An error ends the rank.
    fn observe(&mut self, event: &Event) -> Result<()>;

    /// What the announcement of a send carries to its receiver's [`Match`]. See [`Needs::annotations`].
    fn annotate(&self, _request: Request, _data: &Data) -> Option<Vec<u8>> {
        None
    }

    /// Whether it is worth delaying a wildcard to find out if [`Event::Chosen`] will come for it.
    fn awaits_choice(&self, _receive: Option<Request>) -> bool {
        false
    }
}

/// What is costly, and so done only for an observer that asks.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// [`Event::Call`], with its line in the program, and the times in events.
    pub calls: bool,
    /// Every message waits for its receive, and is announced with an annotation. All ranks must ask alike.
    pub annotations: bool,
}

/// A binding's knowledge of the program. The engine asks only for an observer or a report.
pub trait Caller {
    /// A number that changes with each call of the program.
    fn serial(&self) -> u32;

    /// The call that the program is in.
    fn site(&self) -> Site;

    /// The number of the thread that makes it. The main thread has 0.
    fn thread(&self) -> u32 {
        0
    }
}

/// A rank's observers, and the little that must be tracked to give them their events.
#[derive(Default)]
pub struct Observers {
    pub(super) caller: Option<Box<dyn Caller>>,
    active: Extra<Box<Active>>,
}

#[derive(Default)]
struct Active {
    list: Vec<Rc<RefCell<dyn Observer>>>,
    needs: Needs,
    /// The caller's number for the latest call that was reported.
    serial: Option<u32>,
    /// Whether the program holds each request.
    of_program: RequestMap<bool>,
    /// By sender, how many messages have come.
    arrivals: Vec<u32>,
}

impl Active {
    /// All get the event, and the first error counts.
    #[inline(never)]
    fn emit(&self, event: &Event) -> Result<()> {
        self.list.iter().map(|observer| observer.borrow_mut().observe(event)).fold(Ok(()), Result::and)
    }
}

impl Observers {
    #[inline]
    pub(super) fn is_active(&self) -> bool {
        self.active.is_some()
    }

    /// Has the rank take the observed paths from now on.
    pub(super) fn activate(&mut self) {
        self.active();
    }

    fn active(&mut self) -> &mut Active {
        self.active.get_or_insert_default()
    }

    pub(super) fn add(&mut self, observer: Rc<RefCell<dyn Observer>>) {
        let (Active { list, needs, .. }, more) = (self.active(), observer.borrow().needs());
        *needs =
            Needs { calls: needs.calls || more.calls, annotations: needs.annotations || more.annotations };
        list.push(observer);
    }

    pub(super) fn needs(&self) -> Needs {
        self.active.as_ref().map(|active| active.needs).unwrap_or_default()
    }

    pub(super) fn site(&self) -> Site {
        self.caller.as_ref().map(|caller| caller.site()).unwrap_or_default()
    }

    #[inline]
    pub(super) fn time(&self) -> f64 {
        if self.needs().calls { platform::now() } else { 0.0 }
    }

    #[inline]
    pub fn emit<'a>(&self, event: impl FnOnce() -> Event<'a>) -> Result<()> {
        self.active.as_ref().map_or(Ok(()), |active| active.emit(&event()))
    }

    #[inline]
    pub(super) fn annotation(&self, request: Request, data: &Data) -> Option<Vec<u8>> {
        self.active.as_ref()?.list.iter().find_map(|observer| observer.borrow().annotate(request, data))
    }

    pub(super) fn await_choice(&self, receive: Option<Request>) -> bool {
        self.active.iter().flat_map(|active| &active.list).any(|each| each.borrow().awaits_choice(receive))
    }

    /// Reports the program's call, unless that has been done.
    #[inline(never)]
    pub fn enter_call(&mut self, poll: bool) -> Result<()> {
        if !self.needs().calls {
            return Ok(());
        }
        let serial = self.caller.as_ref().map_or(0, |caller| caller.serial());
        if self.active().serial.replace(serial) == Some(serial) {
            return Ok(());
        }
        // Finding the line takes a while, which should not count as the program's own time.
        let time = platform::now();
        let site = Rc::new(self.site());
        let thread = self.caller.as_ref().map_or(0, |caller| caller.thread());
        self.emit(|| Event::Call { site: &site, time, poll, thread, serial })
    }

    #[inline(never)]
    pub(super) fn started(&mut self, request: Request, operation: &Operation) -> Result<()> {
        let Envelope { context, tag, .. } = operation.envelope;
        let of_program =
            matches!(context.traffic, ContextId::USER | ContextId::CONSTRUCTION | ContextId::BETWEEN_GROUPS);
        *self.active().of_program.at(request) = of_program;
        if of_program {
            self.enter_call(false)?;
        }
        let collective = (!of_program).then(|| CollectiveId::new(context, tag as u32));
        self.emit(|| Event::Started { request, operation, collective })
    }

    #[inline(never)]
    pub(super) fn spawned(&mut self, request: Request) -> Result<()> {
        *self.active().of_program.at(request) = true;
        self.emit(|| Event::Spawned { request })?;
        self.left_running(request)
    }

    /// The call that started `request` has done what it can for it.
    #[inline(never)]
    pub(super) fn left_running(&mut self, request: Request) -> Result<()> {
        if *self.active().of_program.at(request) { self.emit(|| Event::Resumed) } else { Ok(()) }
    }

    /// Counts a message, and gives its ordinal. Both ends can count, so an ordinal need not travel.
    #[inline(never)]
    pub(super) fn arrived(&mut self, from: usize, envelope: &Envelope) -> Result<u32> {
        let Active { needs, arrivals, .. } = self.active();
        if needs.annotations && envelope.kind == FrameKind::Eager {
            return Err(Error::faulty_peer(format!("rank {from} sent a message without announcing it")));
        }
        arrivals.resize(arrivals.len().max(from + 1), 0);
        let ordinal = arrivals[from];
        arrivals[from] = ordinal.wrapping_add(1);
        Ok(ordinal)
    }

    /// Gives what of the frame's payload is not an annotation.
    #[inline(never)]
    pub(super) fn matched<'a>(
        &self,
        request: Request,
        operation: &mut Operation,
        (from, ordinal): (usize, u32),
        envelope: &Envelope,
        payload: &'a [u8],
    ) -> &'a [u8] {
        let (annotation, rest) = payload.split_at(if self.needs().annotations { payload.len() } else { 0 });
        let matched = Match { request, operation, from, ordinal, envelope, annotation };
        if let Err(error) = self.emit(|| Event::Matched(&matched)) {
            operation.error = Some(error);
        }
        rest
    }

    #[inline(never)]
    pub(super) fn completed(&mut self, request: Request) -> Result<()> {
        if *self.active().of_program.at(request) {
            self.enter_call(false)?;
        }
        self.emit(|| Event::Completed { request }).and(self.left_running(request))
    }

    #[inline(never)]
    pub(super) fn released(&mut self, request: Request) -> Result<()> {
        let of_program = std::mem::take(self.active().of_program.at(request));
        if of_program { self.emit(|| Event::Released { request }) } else { Ok(()) }
    }
}
