//! What the members of a communicator share: a board each, which one writes and all read.
//!
//! The members count steps together. At each, some post an entry, and all then say that they are done. A
//! member reuses an entry or a stage only when all are done with the step that used it last.

use crate::Result;
use crate::fingerprint::Fingerprint;
use crate::heap::{self, HeapBytes};
use crate::memory::Loan;
use crate::platform::{AtomicU32, AtomicU64, Mutex, Padded, UnsafeCell};
use std::sync::atomic::Ordering::Acquire;
use std::sync::{Arc, PoisonError};

/// How many steps a member can be ahead of the slowest. A model check can take only a few.
pub const ENTRIES: usize = if cfg!(loom) { 3 } else { 32 };
/// The most buffers for data that is too long for an entry.
pub const STAGES: usize = if cfg!(loom) { 2 } else { 16 };
/// The bytes that an entry has left for data, and those of them that lie in its first cache line.
pub const INLINE: usize = 96;
pub const IN_FIRST_LINE: usize = 32;

#[repr(C)]
pub struct Posting {
    pub fingerprint: Fingerprint,
    pub sequence: u32,
    /// The bytes for each reader, plus [`Posting::ELSEWHERE`] unless they are inline.
    pub len: u32,
    pub data: Contents,
}

impl Posting {
    pub const ELSEWHERE: u32 = 1 << 31;
}

#[repr(C)]
pub union Contents {
    pub inline: [u8; INLINE],
    pub elsewhere: Elsewhere,
}

/// Where posted bytes lie, if not in their entry.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Elsewhere {
    pub loan: Loan,
    /// The distance between the parts for consecutive readers.
    pub stride: usize,
    /// They lie as in the program's buffer, which has a part for the poster too.
    pub lent: bool,
}

/// The flag, the fingerprint and the first bytes of data share a cache line.
#[repr(C, align(128))]
pub struct Entry {
    pub step: AtomicU64,
    pub posting: UnsafeCell<Posting>,
}

#[cfg(not(loom))]
const _: () = assert!(size_of::<Entry>() == 128);

pub struct Board {
    pub entries: [Entry; ENTRIES],
    /// The owner has read all that it needs of this step and those before.
    pub done: Padded<AtomicU64>,
    /// The step that the owner waits for all to be done with, or 0.
    pub awaited: Padded<AtomicU64>,
    /// Here and not with the owner, since others may still read them when it has freed the communicator.
    pub stages: UnsafeCell<[Option<HeapBytes>; STAGES]>,
}

pub struct Boards {
    pub each: Box<[Board]>,
    /// How many members have set `awaited`.
    pub awaiting: Padded<AtomicU32>,
    nonblocking: Mutex<Option<Arc<Boards>>>,
}

// SAFETY: only a board's owner writes its cells. Others read a posting, and the bytes that it points to,
// only between its `step` being published and their own `done`.
unsafe impl Sync for Boards {}
// SAFETY: as above.
unsafe impl Send for Boards {}

impl Boards {
    pub fn new(size: usize) -> Result<Self> {
        let posting = || Posting {
            fingerprint: Fingerprint::default(),
            sequence: 0,
            len: 0,
            data: Contents { inline: [0; INLINE] },
        };
        let board = || Board {
            entries: std::array::from_fn(|_| Entry {
                step: AtomicU64::new(0),
                posting: UnsafeCell::new(posting()),
            }),
            done: Padded::default(),
            awaited: Padded::default(),
            stages: UnsafeCell::new(Default::default()),
        };
        Ok(Self {
            each: heap::filled(size, board)?,
            awaiting: Padded::default(),
            nonblocking: Mutex::default(),
        })
    }

    /// The second set, on which the members count the steps of nonblocking calls. The first to need it makes it.
    pub fn for_nonblocking(&self) -> Result<Arc<Self>> {
        let mut second = self.nonblocking.lock().unwrap_or_else(PoisonError::into_inner);
        Ok(match &mut *second {
            Some(boards) => boards,
            None => second.insert(Arc::new(Self::new(self.each.len())?)),
        }
        .clone())
    }

    #[inline]
    pub fn has_posted(&self, member: usize, step: u64) -> bool {
        self.entry(member, step).step.load(Acquire) == step
    }

    /// The last step that all members are done with.
    pub fn slowest(&self) -> u64 {
        self.each.iter().map(|board| board.done.load(Acquire)).min().unwrap_or(0)
    }

    #[inline]
    pub fn entry(&self, member: usize, step: u64) -> &Entry {
        &self.each[member].entries[step as usize % ENTRIES]
    }
}
