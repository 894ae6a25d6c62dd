//! A rank of a service, which moves from job to job: one for each call that the page makes.
//!
//! All that carries messages belongs to a job, so nothing that a cancelled call has sent or posted exists in the next.
//! Communicators last. What they have of a job, their boards and their count of collectives, is dropped when the
//! rank moves, and made anew at their first collective. One that a call does not use costs it nothing.

use super::{Rank, enter};
use crate::Result;
use crate::coll::shm::Shm;
use crate::coll::{Comm, Communicator};
use crate::edition::FULL;
use crate::job::Job;
use crate::p2p::Waiting;
use std::mem::replace;
use std::rc::Rc;
use std::sync::Arc;

/// The place among a rank's components of the one that belongs to a job.
const SHM: usize = 0;

impl Rank {
    #[inline]
    pub fn in_service(&self) -> bool {
        FULL && self.job().config.service
    }

    /// Leaves the last job, however it ended, and enters `job`. `comms` are all the communicators that the program
    /// has. Requests under way are gone.
    ///
    /// # Safety
    /// No rank makes any more calls in the last job. Until then, one may be reading what this rank has sent.
    pub unsafe fn move_to<'a>(
        &mut self,
        job: Arc<Job>,
        comms: impl Iterator<Item = &'a Comm> + Clone,
    ) -> Result<()> {
        let (mut endpoint, reporter) = enter(&job, self.rank())?;
        if let Some(&peers) = self.endpoint.peer_memory() {
            endpoint.share_memory(peers);
        }
        replace(&mut self.endpoint, endpoint).discard();
        self.reporter = reporter;
        for words in self.abandoned.drain(..) {
            // SAFETY: they came from a box, and the requests and peers that could reach them are gone.
            drop(unsafe { Box::from_raw(words) });
        }
        let boards = replace(&mut self.factory.components[SHM], Rc::new(Shm(job.boards.clone())));
        self.factory.job = job;
        self.attach_observers();
        self.world.detach(&boards);
        self.alone.detach(&boards);
        comms.clone().for_each(|comm| comm.both().detach(&boards));
        // Only those in the job are compared at its end, which finds a collective that some rank never called.
        self.attach(&self.world);
        comms.filter(|_| self.is_strict()).for_each(|comm| self.attach(comm.both()));
        Ok(())
    }

    /// Brings a communicator of an earlier job into this one. Comes before each collective.
    #[inline(always)]
    pub(super) fn attach(&self, comm: &Communicator) {
        if FULL && comm.is_detached() {
            self.reattach(comm);
        }
    }

    #[cold]
    fn reattach(&self, comm: &Communicator) {
        self.reporter.histories.borrow_mut().add(comm.history.clone());
        comm.reattach(self.factory.components[SHM].clone());
    }

    /// Keeps memory that a failed call may still reach, until the next job.
    pub(crate) fn abandon(&mut self, words: *mut [i32]) {
        if self.in_service() {
            self.abandoned.push(words);
        }
    }

    /// In a service, either succeeds on all members of `comm` or fails on all, whenever the job stops. It ends each
    /// call that makes communicators, since one that only some members have would be of no use to any later job.
    pub(crate) fn commit(&mut self, comm: &Communicator) -> Result<()> {
        if !self.in_service() {
            return Ok(());
        }
        // What was read in place is sound only if the job was still running afterwards.
        self.ensure_running()?;
        let vote = self.job().commits.join(comm.id(), comm.size());
        if vote.is_complete() {
            let port = self.port();
            comm.group()
                .members()
                .iter()
                .for_each(|&member| port.doorbells().ring(port.local_rank_of(member)));
        }
        self.wait_until(Waiting::Collective(comm.history.latest()), |_| Ok(vote.is_complete()))
            .or_else(|error| if vote.withdraw() { Err(error) } else { Ok(()) })
    }
}
