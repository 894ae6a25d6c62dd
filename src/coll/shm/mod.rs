//! The `shm` component: flat algorithms straight on the heap, for blocking calls on one machine.
//!
//! Each rank posts its data on a board of its own, and the others read it there. No message is sent, and a
//! sleeping rank is woken once per step, when all that it waits for is there.

mod board;
mod flat;
mod gatherv;
mod observed;
mod steps;

use super::Communicator;
use super::agreement::LONGEST_UNCUT;
use super::call::Call;
use super::component::{Choice, Component, Module, Offer, Query};
use super::shape::Kind;
use crate::p2p::Endpoint;
use crate::platform::Mutex;
use crate::transport::ContextId;
use crate::{Result, bail};
use board::Boards;
use std::cell::RefCell;
use std::rc::Rc;
use std::sync::{Arc, PoisonError, Weak};
use steps::{Member, Steps};

pub const NAME: &str = "shm";
pub const ALGORITHM: &str = "flat";
const PRIORITY: i32 = 50;

/// How many communicators of which a rank is a member can have boards at once, on average.
const BOARDS_PER_RANK: usize = 8;

pub fn supplies(kind: Kind) -> bool {
    flat::algorithm(kind).is_some()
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
    stages: usize,
    /// Only messages carry the types of an irregular call's parts, so an observed job
    /// leaves those to the schedules.
    irregular_gathers: bool,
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
        Self {
            reservations: Mutex::default(),
            most_boards: BOARDS_PER_RANK * ranks,
            segment: 1 << (heap_bytes / 16 / ranks / stages).clamp(LONGEST_UNCUT, longest).ilog2(),
            stages,
            irregular_gathers: !observed,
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
        let member = RefCell::new(Member::new(comm.with_traffic(ContextId::COLLECTIVE), self.0.stages));
        let BoardPool { segment, irregular_gathers, .. } = *self.0;
        Some(Offer {
            priority: PRIORITY,
            module: Rc::new(Flat { boards, member, segment, irregular_gathers }),
        })
    }
}

struct Flat {
    boards: Arc<Boards>,
    member: RefCell<Member>,
    segment: usize,
    irregular_gathers: bool,
}

impl Module for Flat {
    fn choose(&self, query: &Query) -> Option<Choice> {
        let shape = query.shape;
        let parts_suit = !shape.irregular || shape.kind == Kind::Gather && self.irregular_gathers;
        let suits = query.direct && parts_suit && shape.unit <= self.segment && supplies(shape.kind);
        (suits && query.pinned.is_none_or(|name| name == ALGORITHM)).then_some(Choice::Direct(ALGORITHM))
    }

    fn run(&self, endpoint: &mut Endpoint, call: &Call, sequence: u32) -> Result<()> {
        let Ok(member) = &mut self.member.try_borrow_mut() else {
            bail!(
                Comm,
                "two threads are in collectives on one communicator; give each its own, from MPI_Comm_dup"
            );
        };
        let mut steps =
            Steps { endpoint, boards: &self.boards, member, call, sequence, segment: self.segment };
        flat::algorithm(call.shape.kind).expect("a kind that `choose` accepted")(&mut steps)
    }
}
