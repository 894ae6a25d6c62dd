//! Communicators, and the ranks in them.

use crate::abi::{self, Handle};
use crate::state::{self, Kept};
use crate::{Rank, Result, Stopped, Tag, host};

/// A set of ranks that can talk to each other. Dropping it frees it.
///
/// No other thread can use it.
///
/// ```compile_fail,E0277
/// let world = tutti_mpi::world();
/// std::thread::scope(|threads| _ = threads.spawn(|| world.barrier()));
/// ```
pub struct Communicator {
    handle: Kept,
    rank: Rank,
    size: Rank,
}

/// What [`Communicator::compare`] finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CommunicatorRelation {
    /// They are one communicator.
    Identical,
    /// They have the same ranks, in the same order.
    Congruent,
    /// They have the same ranks, in another order.
    Similar,
    /// They have different ranks.
    Unequal,
}

/// All ranks of the job.
///
/// # Panics
/// Outside a function that Tutti runs as a rank, and on the threads of a pool.
#[track_caller]
pub fn world() -> Communicator {
    host::expect_rank();
    Communicator::new(abi::COMM_WORLD)
}

impl Communicator {
    #[track_caller]
    fn new(handle: Handle) -> Self {
        let (mut rank, mut size) = (0, 0);
        // SAFETY: the pointers are to integers.
        unsafe {
            abi::MPI_Comm_rank(handle, &mut rank);
            abi::MPI_Comm_size(handle, &mut size);
        }
        Self { handle: Kept::new(handle), rank, size }
    }

    #[track_caller]
    pub(crate) fn unless_null(handle: Handle) -> Option<Self> {
        if handle == abi::COMM_NULL { None } else { Some(Self::new(handle)) }
    }

    #[inline(always)]
    #[track_caller]
    pub(crate) fn handle(&self) -> Handle {
        self.handle.get()
    }

    /// This rank's number.
    #[inline]
    pub fn rank(&self) -> Rank {
        self.rank
    }

    /// How many ranks there are.
    #[inline]
    pub fn size(&self) -> Rank {
        self.size
    }

    /// The rank with this number.
    #[inline]
    #[track_caller]
    pub fn process_at_rank(&self, rank: Rank) -> Process<'_> {
        // MPI would take some negative numbers for wildcards.
        assert!((0..self.size).contains(&rank), "there is no rank {rank} among {}", self.size);
        self.process(rank)
    }

    /// The rank with this number, or else nobody: sending to nobody and receiving from nobody do nothing.
    #[inline]
    pub fn process_or_null(&self, rank: Rank) -> Process<'_> {
        self.process(if (0..self.size).contains(&rank) { rank } else { abi::PROC_NULL })
    }

    /// To receive from whichever rank sends.
    #[inline]
    pub fn any_process(&self) -> Process<'_> {
        self.process(abi::ANY_SOURCE)
    }

    /// This rank.
    #[inline]
    pub fn this_process(&self) -> Process<'_> {
        self.process(self.rank)
    }

    #[inline]
    fn process(&self, rank: Rank) -> Process<'_> {
        Process { comm: self, rank, tag: None }
    }

    /// How alike the two are.
    #[track_caller]
    pub fn compare(&self, other: &Self) -> CommunicatorRelation {
        let mut result = 0;
        // SAFETY: the pointer is to an integer.
        unsafe { abi::MPI_Comm_compare(self.handle(), other.handle(), &mut result) };
        match result {
            abi::IDENT => CommunicatorRelation::Identical,
            abi::CONGRUENT => CommunicatorRelation::Congruent,
            abi::SIMILAR => CommunicatorRelation::Similar,
            _ => CommunicatorRelation::Unequal,
        }
    }

    /// A communicator of the same ranks, whose messages are kept apart from this one's. All ranks must call it.
    #[track_caller]
    pub fn duplicate(&self) -> Result<Self> {
        let mut new = abi::COMM_NULL;
        // SAFETY: the pointer is to a handle.
        unsafe { abi::MPI_Comm_dup(self.handle(), &mut new) }?;
        Ok(Self::new(new))
    }

    /// A communicator of the ranks that give the same color, or none for `None`. All ranks must call it.
    #[track_caller]
    pub fn split_by_color(&self, color: Option<i32>) -> Result<Option<Self>> {
        self.split_by_color_with_key(color, 0)
    }

    /// The same, with the ranks in the order of their keys.
    #[track_caller]
    pub fn split_by_color_with_key(&self, color: Option<i32>, key: i32) -> Result<Option<Self>> {
        let mut new = abi::COMM_NULL;
        // SAFETY: the pointer is to a handle.
        unsafe { abi::MPI_Comm_split(self.handle(), color.unwrap_or(abi::UNDEFINED), key, &mut new) }?;
        Ok(Self::unless_null(new))
    }

    /// A communicator of the ranks on this machine, in the order of their keys. All ranks must call it.
    #[track_caller]
    pub fn split_shared(&self, key: i32) -> Result<Self> {
        let mut new = abi::COMM_NULL;
        // SAFETY: the pointer is to a handle.
        unsafe {
            abi::MPI_Comm_split_type(self.handle(), abi::COMM_TYPE_SHARED, key, abi::INFO_NULL, &mut new)
        }?;
        Ok(Self::new(new))
    }

    /// Ends the job on all ranks, with this exit code. Return what it gives: `return Err(world.abort(1))`.
    #[must_use]
    #[track_caller]
    pub fn abort(&self, code: i32) -> Stopped {
        // SAFETY: it takes no pointer.
        _ = unsafe { abi::MPI_Abort(self.handle(), code) };
        state::stop()
    }
}

impl Drop for Communicator {
    fn drop(&mut self) {
        if let Some(mut handle) = self.handle.if_valid().filter(|&handle| handle != abi::COMM_WORLD) {
            // SAFETY: the pointer is to a handle.
            unsafe { abi::MPI_Comm_free(&mut handle) };
        }
    }
}

/// A rank of a communicator, as the other end of a message or as the root of a collective.
#[derive(Clone, Copy)]
pub struct Process<'a> {
    pub(crate) comm: &'a Communicator,
    pub(crate) rank: Rank,
    tag: Option<Tag>,
}

impl Process<'_> {
    /// Its number, unless it is nobody or any rank.
    pub fn rank(self) -> Option<Rank> {
        (self.rank >= 0).then_some(self.rank)
    }

    /// The same rank, for messages with this tag. Without one, sends have the tag 0, and receives take any.
    #[inline]
    #[track_caller]
    pub fn with_tag(self, tag: Tag) -> Self {
        assert!(tag >= 0, "the tag is {tag}, and must not be negative");
        Self { tag: Some(tag), ..self }
    }

    #[inline]
    pub(crate) fn send_tag(self) -> Tag {
        self.tag.unwrap_or(0)
    }

    #[inline]
    pub(crate) fn receive_tag(self) -> Tag {
        self.tag.unwrap_or(abi::ANY_TAG)
    }
}
