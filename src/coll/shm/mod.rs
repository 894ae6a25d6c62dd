//! The `shm` component: flat algorithms straight on the heap, for calls on one machine.
//!
//! Each rank posts its data on a board of its own, and the others read it there. No message is sent, and a
//! sleeping rank is woken once per step, when all that it waits for is there.

mod board;
mod flat;
mod flow;
mod gatherv;
mod irregular;
mod member;
mod nonblocking;
mod observed;
mod postings;
mod reductions;
mod steps;

use super::Communicator;
use super::agreement::LONGEST_UNCUT;
use super::call::Call;
use super::component::{Choice, Component, Module, Offer, Query};
use super::shape::Kind;
use crate::comm::Context;
use crate::p2p::{Endpoint, Request};
use crate::platform::Mutex;
use crate::transport::ContextId;
use crate::{Result, bail};
use board::Boards;
use flat::Size;
use member::Member;
use nonblocking::Queue;
use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, PoisonError, Weak};
use steps::Steps;

pub const NAME: &str = "shm";
pub const ALGORITHM: &str = "flat";
const PRIORITY: i32 = 50;

/// It has a byte for each rank of a machine.
const SHORTEST_SEGMENT: usize = 256;

/// How many communicators of which a rank is a member can have boards at once, on average.
const BOARDS_PER_RANK: usize = 8;

/// The collectives between neighbours have no flat algorithm: a step would make all members wait for each other.
#[inline(always)]
pub fn supplies(kind: Kind) -> bool {
    !matches!(kind, Kind::NeighborAllgather | Kind::NeighborAlltoall)
}

/// The first member of a communicator to ask decides for all whether it gets boards.
struct Agreement {
    context: ContextId,
    boards: Option<Arc<Boards>>,
    yet_to_ask: usize,
}

#[derive(Default)]
struct Reservations {
    open: Vec<Agreement>,
    granted: Vec<Weak<Boards>>,
}

/// Gives out a machine's boards, up to a limit.
pub struct BoardPool {
    reservations: Mutex<Reservations>,
    most_boards: usize,
    segment: usize,
    nonblocking_segment: usize,
    stages: usize,
    observed: bool,
}

impl BoardPool {
    /// `observed` says that the job is checked, traced or seeded.
    pub fn new(ranks: usize, cores: usize, helpers: usize, heap_bytes: usize, observed: bool) -> Self {
        // Ranks with a core each want short segments, which overlap, and many stages: rewriting one that its
        // reader still has in cache is slow. Others pay a context switch per segment, and want a long one.
        // Helper threads share only long ones.
        let (longest, stages) = match helpers {
            1.. => (crate::helpers::SMALLEST_JOB, 4),
            0 if ranks > cores => (256 * 1024, 4),
            0 => (32 * 1024, board::STAGES),
        };
        let stages = stages.min(board::STAGES);
        // If all boards are in use, their stages take up to half the heap, and those for nonblocking calls an eighth.
        Self {
            reservations: Mutex::default(),
            most_boards: BOARDS_PER_RANK * ranks,
            segment: 1 << (heap_bytes / 16 / ranks / stages).clamp(LONGEST_UNCUT, longest).ilog2(),
            nonblocking_segment: 1
                << (heap_bytes / 64 / ranks / stages).clamp(SHORTEST_SEGMENT, 32 * 1024).ilog2(),
            stages,
            observed,
        }
    }

    fn reserve(&self, context: ContextId, size: usize) -> Option<Arc<Boards>> {
        let mut reservations = self.reservations.lock().unwrap_or_else(PoisonError::into_inner);
        let Reservations { open, granted } = &mut *reservations;
        let Some(position) = open.iter().position(|agreement| agreement.context == context) else {
            granted.retain(|boards| boards.strong_count() > 0);
            let taken: usize = granted.iter().filter_map(Weak::upgrade).map(|boards| boards.each.len()).sum();
            let boards =
                (taken + size <= self.most_boards).then(|| Boards::new(size).ok()).flatten().map(Arc::new);
            granted.extend(boards.as_ref().map(Arc::downgrade));
            open.push(Agreement { context, boards: boards.clone(), yet_to_ask: size - 1 });
            return boards;
        };
        open[position].yet_to_ask -= 1;
        if open[position].yet_to_ask == 0 {
            open.swap_remove(position).boards
        } else {
            open[position].boards.clone()
        }
    }
}

pub struct Shm(pub Arc<BoardPool>);

impl Component for Shm {
    fn name(&self) -> &str {
        NAME
    }

    fn query(&self, comm: &Communicator) -> Option<Offer> {
        if comm.size() == 1 || comm.spans_machines() {
            return None;
        }
        let boards = self.0.reserve(comm.id(), comm.size())?;
        let BoardPool { segment, nonblocking_segment, stages, observed, .. } = *self.0;
        let context = comm.with_traffic(ContextId::COLLECTIVE);
        let member = RefCell::new(Member::new(boards.clone(), context.clone(), segment, stages));
        let flat = Flat {
            boards,
            context,
            segment,
            nonblocking_segment,
            stages,
            observed,
            member,
            queue: OnceCell::new(),
        };
        Some(Offer { priority: PRIORITY, module: Rc::new(flat) })
    }
}

struct Flat {
    boards: Arc<Boards>,
    context: Context,
    segment: usize,
    nonblocking_segment: usize,
    stages: usize,
    observed: bool,
    member: RefCell<Member>,
    queue: OnceCell<Rc<Queue>>,
}

impl Flat {
    #[inline(always)]
    fn suits(&self, kind: Kind, irregular: bool, size: Size, blocking: bool) -> bool {
        let segment = if blocking { self.segment } else { self.nonblocking_segment };
        // Observers learn the types of an irregular call's parts, and the course of a nonblocking call, from messages.
        if !supplies(kind) || self.observed && (irregular || !blocking) {
            return false;
        }
        if irregular {
            return blocking;
        }
        let takes_steps = size.posted() > segment;
        let is_shared_out = kind == Kind::Allreduce && reductions::is_shared_out(size.members, size.part_len);
        reductions::suits(kind, size, segment)
            && if blocking {
                !takes_steps || size.step_len(segment) > 0
            } else {
                !takes_steps && !is_shared_out
            }
    }

    #[cold]
    fn make_queue(&self) -> Result<&Rc<Queue>> {
        let member = Member::new(
            self.boards.for_nonblocking()?,
            self.context.clone(),
            self.nonblocking_segment,
            self.stages,
        );
        Ok(self.queue.get_or_init(|| Rc::new(Queue::new(member))))
    }
}

impl Module for Flat {
    fn choose(&self, query: &Query) -> Option<Choice> {
        let suits = query.direct
            && self.suits(query.shape.kind, query.shape.irregular, Size::of_query(query), query.blocking);
        (suits && query.pinned.is_none_or(|name| name == ALGORITHM)).then_some(Choice::Direct(ALGORITHM))
    }

    fn run(&self, endpoint: &mut Endpoint, call: &Call, sequence: u32) -> Result<bool> {
        if !self.suits(call.kind, call.irregular, Size::of(call), true) {
            return Ok(false);
        }
        let Ok(member) = &mut self.member.try_borrow_mut() else {
            bail!(
                Comm,
                "two threads are in collectives on one communicator; give each its own, from MPI_Comm_dup"
            );
        };
        let steps = &mut Steps::new(endpoint, member, call, sequence);
        match call.kind {
            _ if !call.irregular => flat::run(steps).map(|()| true),
            Kind::Gather => gatherv::gather(steps).map(|()| true),
            _ => irregular::exchange(steps),
        }
    }

    fn start(&self, endpoint: &mut Endpoint, call: &Call, sequence: u32) -> Result<Option<Request>> {
        if !self.suits(call.kind, call.irregular, Size::of(call), false) {
            return Ok(None);
        }
        self.queue.get().map_or_else(|| self.make_queue(), Ok)?.start(endpoint, call, sequence).map(Some)
    }
}
