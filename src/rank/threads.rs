//! A rank that several threads use, one at a time.
//!
//! For each turn a thread gets a [`Rank`] of its own. The endpoint moves into it, as `p2p/threads.rs` describes, and
//! the other parts are references to what all share.

use super::Rank;
use crate::Result;
use crate::edition::Extra;
use crate::p2p::{Endpoint, SharedEndpoint, Thread};
use std::cell::RefCell;
use std::sync::Arc;

pub struct SharedRank {
    endpoint: Arc<SharedEndpoint>,
    /// Empty once the sharing has ended.
    parts: RefCell<Option<Rank<()>>>,
}

// SAFETY: `parts` is used only by the thread that has the endpoint. Otherwise they are dropped only with the last
// `RankThread`, when no thread has a turn.
unsafe impl Send for SharedRank {}
// SAFETY: as above.
unsafe impl Sync for SharedRank {}

/// One thread's way to its rank.
pub struct RankThread {
    rank: Arc<SharedRank>,
    thread: Thread,
}

impl<E> Rank<E> {
    fn with_endpoint<F>(&self, endpoint: F) -> Rank<F> {
        Rank {
            world: self.world.clone(),
            alone: self.alone.clone(),
            factory: self.factory.clone(),
            buffered: self.buffered.clone(),
            endpoint,
            reporter: self.reporter.clone(),
            referee: Extra::new(Option::clone(&self.referee)),
            abandoned: Vec::new(),
        }
    }

    fn into_endpoint(self) -> E {
        self.endpoint
    }
}

impl Rank {
    /// Gives the rank to its threads, until one of them [ends that](RankThread::end_sharing). See [`Endpoint::share`].
    pub fn share(self, running: Box<dyn Fn() -> usize>) -> Arc<SharedRank> {
        let parts = RefCell::new(Some(self.with_endpoint(())));
        Arc::new(SharedRank { endpoint: Endpoint::share(self.into_endpoint(), running), parts })
    }
}

impl RankThread {
    pub fn new(rank: Arc<SharedRank>) -> Self {
        Self { thread: Thread::new(rank.endpoint.clone()), rank }
    }

    /// Waits for this thread's turn. Gives nothing once the sharing has ended.
    ///
    /// # Safety
    /// As for [`Thread::acquire`].
    pub unsafe fn acquire(&self) -> Option<Rank> {
        // SAFETY: the caller's promise.
        let endpoint = unsafe { self.thread.acquire() }?;
        self.rank.parts.borrow().as_ref().map(|parts| parts.with_endpoint(endpoint))
    }

    /// Ends the turn.
    pub fn release(&self, rank: Rank) {
        // The other parts are dropped first, while it is still this thread's turn.
        let endpoint = rank.into_endpoint();
        self.thread.release(endpoint);
    }

    /// Makes the turn last for good.
    pub fn end_sharing(&self, rank: &mut Rank) -> Result<()> {
        rank.end_sharing().map(|()| drop(self.rank.parts.take()))
    }
}
