//! One rank of a job: the engine as the bindings see it.
//!
//! A [`Rank`] dereferences to its [`Endpoint`], which has the wait and test calls.

mod collectives;
mod messages;
mod observed;
mod service;
mod threads;

pub use messages::{Buffered, Mode, Persistent};
pub use threads::{RankThread, SharedRank};

use crate::Result;
use crate::check::halt::{Reporter, Stay};
use crate::check::{Checker, Outcome};
use crate::coll::component::{Component, SCHEDULED};
use crate::coll::shm::Shm;
use crate::coll::{Comm, Communicator};
use crate::comm::topology::Topology;
use crate::comm::{Context, Group};
use crate::edition::{Extra, FULL};
use crate::job::Job;
use crate::p2p::{Endpoint, Waiting};
use crate::referee::Referee;
use crate::transport::ContextId;
use crate::{Class, Error, platform};
use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

/// Only `threads` has ranks with another `E`: without their endpoint.
pub struct Rank<E = Endpoint> {
    world: Comm,
    alone: Comm,
    factory: Factory,
    buffered: Rc<messages::Buffered>,
    endpoint: E,
    reporter: Rc<Reporter>,
    referee: Extra<Rc<RefCell<Referee>>>,
    /// See [`Self::abandon`].
    abandoned: Vec<*mut [i32]>,
}

/// What makes a rank's communicators.
#[derive(Clone)]
struct Factory {
    job: Arc<Job>,
    components: Vec<Rc<dyn Component>>,
    contexts_made: Rc<Cell<u32>>,
}

impl Factory {
    fn create(
        &self,
        (world_rank, reporter): (usize, &Reporter),
        id: ContextId,
        group: Group,
        topology: Option<Topology>,
    ) -> Result<Comm> {
        let not_member = || Error::new(Class::Group, "this rank is not in the new communicator's group");
        let rank = group.rank_of(world_rank).ok_or_else(not_member)?;
        let hosts = group.members().iter().map(|&member| self.job.host_of(member)).collect();
        let comm = Communicator::new(
            Context::new(id, group, rank),
            hosts,
            (self.job.segment(), self.job.cores()),
            topology,
        );
        reporter.histories.borrow_mut().add(comm.history.clone());
        comm.adopt(&self.components)?;
        Ok(Rc::new(comm))
    }
}

/// The parts of a rank that belong to one job.
fn enter(job: &Job, index: usize) -> Result<(Endpoint, Rc<Reporter>)> {
    let checker = (FULL && job.config.check).then(|| Rc::new(RefCell::new(Checker::new(index))));
    let (collector, histories) = (job.collector.clone(), RefCell::default());
    let (checker, blocked, stay) = (Extra::new(checker), RefCell::default(), Cell::default());
    let reporter = Rc::new(Reporter { collector, histories, checker, blocked, stay });
    Ok((job.enter(index, reporter.clone())?, reporter))
}

impl std::ops::Deref for Rank {
    type Target = Endpoint;

    #[inline]
    fn deref(&self) -> &Endpoint {
        &self.endpoint
    }
}

impl std::ops::DerefMut for Rank {
    #[inline]
    fn deref_mut(&mut self) -> &mut Endpoint {
        &mut self.endpoint
    }
}

impl Rank {
    /// Enters the job as world rank `index`, which can be done once.
    pub fn new(job: Arc<Job>, index: usize) -> Result<Self> {
        let (endpoint, reporter) = enter(&job, index)?;
        let mut components: Vec<Rc<dyn Component>> = vec![Rc::new(Shm(job.boards.clone()))];
        // It sends no messages, which are what a referee counts.
        components.retain(|_| job.panel.is_none());
        components.extend(SCHEDULED.iter().map(|component| Rc::new(*component) as Rc<dyn Component>));
        components.retain(|component| component.available());
        let (first, everyone) = match job.spawned_world(index) {
            Some(world) => (world.ranks.start, world.ranks.clone().collect()),
            None => (0, Group::range(job.world_size())),
        };
        let factory = Factory { job, components, contexts_made: Rc::new(Cell::new(1)) };
        let id = ContextId { origin: first as u16, ..ContextId::default() };
        let world = factory.create((index, &reporter), id, everyone, None)?;
        let own = ContextId { origin: index as u16, traffic: ContextId::USER, serial: 1 };
        let alone = factory.create((index, &reporter), own, Group::from_members(vec![index]), None)?;
        let mut rank = Self {
            world,
            alone,
            factory,
            buffered: Rc::default(),
            endpoint,
            reporter,
            referee: Extra::NONE,
            abandoned: Vec::new(),
        };
        if FULL {
            rank.attach_observers();
        }
        Ok(rank)
    }

    /// Ends this rank's part in the job, and waits until all ranks have. A rank of a service waits only if it must, and
    /// so does one that is [allowed to depart](Self::allow_departure).
    pub fn finish(&mut self) -> Result<Outcome> {
        if let Some(universe) = &*self.job().universe {
            universe.note_finished(self.rank());
            match self.reporter.stay.get() {
                Stay::Departed => return Ok(Outcome::default()),
                Stay::WhileNeeded if self.is_at_rest() => {
                    self.ensure_none_waits()?;
                    self.reporter.stay.set(Stay::Departed);
                    return self.reporter.depart(&mut self.endpoint);
                }
                _ => {}
            }
        }
        if self.in_service() && self.is_at_rest() {
            return self.reporter.depart(&mut self.endpoint);
        }
        self.reporter.finish(&mut self.endpoint)
    }

    /// Lets a spawned rank end before the job does, so that its worker and its memory are free for the next.
    pub(crate) fn allow_departure(&self) {
        self.reporter.stay.set(Stay::WhileNeeded);
    }

    #[inline]
    pub fn job(&self) -> &Arc<Job> {
        &self.factory.job
    }

    pub fn world(&self) -> Comm {
        self.world.clone()
    }

    /// `COMM_SELF`.
    pub fn alone(&self) -> Comm {
        self.alone.clone()
    }

    /// Adds a component for the communicators made from now on, and returns whether it is available. Offer
    /// it to those that exist with [`Communicator::adopt`].
    pub fn register(&mut self, component: Rc<dyn Component>) -> bool {
        let available = component.available();
        self.factory.components.extend(available.then_some(component));
        available
    }

    /// A context id that no communicator has. One member of a new communicator makes it, and tells the rest.
    pub fn fresh_context(&mut self) -> Result<ContextId> {
        let used_up =
            || Error::new(Class::Other, "this rank has made 2^32 communicators, which is the limit");
        let serial = self.factory.contexts_made.get().checked_add(1).ok_or_else(used_up)?;
        self.factory.contexts_made.set(serial);
        Ok(ContextId { origin: self.rank() as u16, traffic: ContextId::USER, serial })
    }

    /// This rank's end of a communicator. Every member of `group` must call it with the same id.
    pub fn create_communicator(
        &mut self,
        id: ContextId,
        group: Group,
        topology: Option<Topology>,
    ) -> Result<Comm> {
        self.factory.create((self.rank(), &self.reporter), id, group, topology)
    }

    /// Keeps MPI moving until `ready`, and counts as running. Whoever makes it true must then wake this rank.
    pub fn wait_for_host(&mut self, mut ready: impl FnMut() -> bool) -> Result<()> {
        // The requests of a failed call must not advance, for the program has taken their buffers back.
        self.ensure_running()?;
        self.endpoint.wait_until(Waiting::Outside(None), |_| Ok(ready()))
    }

    /// Keeps MPI moving for `seconds`, and counts as running.
    pub fn sleep(&mut self, seconds: f64) -> Result<()> {
        // As in `wait_for_host`.
        self.ensure_running()?;
        let end = platform::now() + seconds;
        while let left = end - platform::now()
            && left > 0.0
        {
            let nap = Duration::from_secs_f64(left.min(3600.0));
            self.endpoint.wait_until(Waiting::Outside(Some(nap)), |_| Ok(platform::now() >= end))?;
        }
        Ok(())
    }
}
