//! Attaches a rank's observers, and tells them what only this layer knows: collectives' arguments, and objects.

use super::Rank;
use crate::Result;
use crate::check::Precheck;
use crate::coll::call::Call;
use crate::coll::component::Query;
use crate::coll::executor::Areas;
use crate::coll::{Collective, Communicator, Kind, Service, Side};
use crate::datatype::Datatype;
use crate::fingerprint::Fingerprint;
use crate::op::Op;
use crate::p2p::observer::{self, Event};
use crate::p2p::scheduler::{self, Policy, Shuffle};
use crate::p2p::{CollectiveId, Data, Request, Task, Waiting};
use crate::referee::{Meter, Panel, Referee};
use crate::trace::Tracer;
use std::cell::{Ref, RefCell};
use std::rc::Rc;
use std::sync::Arc;

/// A collective that has its number and has not started.
pub(super) struct Opening<'a> {
    pub comm: &'a Communicator,
    pub id: CollectiveId,
    pub fingerprint: Fingerprint,
    pub query: Query<'a>,
    pub beneath: Option<usize>,
    pub buffers: Buffers<'a>,
}

/// `None` in a call on values.
pub(super) type Buffers<'a> = Option<(&'a Collective, &'a Call<'a>)>;

/// The memory that a call reads on this rank, and the memory that it writes.
fn memory_of(call: &Call) -> (Vec<Data>, Vec<Data>) {
    let [send, recv] =
        [&call.send, &call.recv].map(|operand| Areas::new(operand, call.irregular).all().to_vec());
    match call.kind {
        Kind::Bcast if call.rank == call.root => (recv, Vec::new()),
        Kind::Scatter if call.in_place => (send, Vec::new()),
        Kind::Exscan if call.rank == 0 && !call.in_place => (send, Vec::new()),
        _ if call.in_place => (Vec::new(), recv),
        _ => (send, recv),
    }
}

fn datatypes_of(arguments: &Collective) -> Vec<&Datatype> {
    let buffers = [&arguments.send, &arguments.recv].into_iter().flat_map(|side| match side {
        Side::Whole(buffer) => std::slice::from_ref(buffer),
        Side::Parts(parts) => parts,
        Side::Absent | Side::InPlace => &[],
    });
    buffers.map(|buffer| buffer.datatype()).collect()
}

impl Rank {
    /// Those that the job's options ask for.
    pub(super) fn attach_observers(&mut self) {
        let (job, rank) = (self.job().clone(), self.rank());
        if let Some(log) = job.log_of(rank) {
            let tracer = Tracer::new(log, job.most_ranks(), self.port().rings().clone());
            self.add_observer(Rc::new(RefCell::new(tracer)));
        }
        if let Some(checker) = Option::clone(&self.reporter.checker) {
            self.add_observer(checker);
        }
        if job.config.check || job.config.seed.is_some() {
            self.schedule_by(Rc::new(RefCell::new(Shuffle { seed: job.config.seed, rank })));
        }
    }

    /// Call it on every rank of the job, before any communicates.
    pub fn schedule_by(&mut self, policy: Rc<RefCell<dyn Policy>>) {
        if let Some(turns) = Option::clone(&self.job().turns) {
            scheduler::enter(&mut self.endpoint, turns, policy);
        }
    }

    /// Whether the job runs under `check`.
    #[inline]
    pub fn is_strict(&self) -> bool {
        self.reporter.checker.is_some()
    }

    /// The program has made `what`, such as "a datatype", and should free it. A service may keep it.
    pub fn note_made(&mut self, handle: u32, what: &'static str) {
        if self.in_service() {
            return;
        }
        self.reporter.checker.iter().for_each(|checker| checker.borrow_mut().made(handle, what, self.site()));
    }

    /// The program reduces on its own, with no collective.
    pub fn note_reduction(&mut self, op: &Op, datatype: &Datatype) {
        self.reporter
            .checker
            .iter()
            .for_each(|checker| checker.borrow_mut().reduces(op.code(), datatype, &self.site()));
    }

    /// The program frees `request`, which it has started. One that it has cancelled needs no wait.
    pub fn note_abandoned(&mut self, request: Request) {
        if let Some(checker) = &*self.reporter.checker
            && self.requests().find(request).is_some_and(|operation| !operation.status.cancelled)
        {
            checker.borrow_mut().abandons(request, &self.site());
        }
    }

    pub fn note_freed(&mut self, handle: u32) {
        self.reporter.checker.iter().for_each(|checker| checker.borrow_mut().freed(handle));
    }

    /// Waits for the rank's first turn. Every rank of a job with a referee does this before it communicates.
    pub fn submit_to(&mut self, panel: Arc<Panel>, meter: Meter) {
        let referee = Rc::new(RefCell::new(Referee::new(panel, self.rank(), meter)));
        self.add_observer(referee.clone());
        self.schedule_by(referee.clone());
        *self.referee = Some(referee);
    }

    pub fn referee(&self) -> Option<Ref<'_, Referee>> {
        self.referee.as_ref().map(|referee| referee.borrow())
    }

    /// Comes before each of the program's calls. The time of its instructions and of `idle` nanoseconds passes,
    /// in which other ranks run and this one's requests advance.
    pub fn catch_up(&mut self, graded: bool, idle: u64) -> Result<()> {
        let Some(referee) = Option::clone(&self.referee) else { return Ok(()) };
        let start = referee.borrow_mut().begin_call(graded, idle);
        self.wake_tasks();
        self.wait_until(Waiting::Outside(None), |_| Ok(referee.borrow().now() >= start))?;
        self.ensure_running()
    }

    /// Gives up the turn for good, after `finish`.
    pub fn dismiss_referee(&mut self) {
        if let Some(referee) = self.referee.take() {
            scheduler::leave(&mut self.endpoint, referee.borrow().now());
        }
    }

    /// Tells the observers of a collective. Under `check`, gives what must come before it.
    #[inline(never)]
    pub(super) fn announce(&mut self, opening: &Opening) -> Result<Option<Precheck>> {
        let &Opening { comm, id, fingerprint, ref query, beneath, buffers } = opening;
        self.announce_as(&comm.own_service(query, beneath)?, comm, (id, fingerprint), buffers)
    }

    pub(super) fn announce_as(
        &mut self,
        service: &Service,
        comm: &Communicator,
        (id, fingerprint): (CollectiveId, Fingerprint),
        buffers: Buffers,
    ) -> Result<Option<Precheck>> {
        let (component, algorithm) = (&*service.component, service.algorithm.unwrap_or_default());
        let (reads, writes) = &buffers.map(|(_, call)| memory_of(call)).unwrap_or_default();
        let datatypes = &buffers.map(|(arguments, _)| datatypes_of(arguments)).unwrap_or_default();
        let collective =
            observer::Collective { id, fingerprint, component, algorithm, reads, writes, datatypes };
        self.observe(|observers| observers.enter_call(false))?;
        self.emit(|| Event::Collective(&collective))?;
        Ok(self.is_strict().then(|| Precheck::new(comm, id, fingerprint)))
    }

    #[inline(never)]
    pub(super) fn announce_blocking(&mut self, opening: &Opening) -> Result<()> {
        let Some(mut precheck) = self.announce(opening)? else { return Ok(()) };
        self.wait_until(Waiting::Collective(opening.id), |endpoint| precheck.advance(endpoint))
            .map_err(|error| self.fail(error))
    }
}
