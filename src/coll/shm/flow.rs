//! Who posts at a step, and who reads.

use crate::coll::Kind;
use crate::coll::call::Call;
use std::ops::Range;

#[derive(Clone, Copy)]
pub enum Flow {
    From(usize),
    To(usize),
    Among,
    /// Each reads from those before it.
    Upward,
}

impl Flow {
    #[inline(always)]
    pub fn of(call: &Call) -> Self {
        match call.kind {
            Kind::Bcast | Kind::Scatter => Self::From(call.root),
            Kind::Gather | Kind::Reduce => Self::To(call.root),
            Kind::Scan | Kind::Exscan => Self::Upward,
            _ => Self::Among,
        }
    }

    #[inline(always)]
    pub fn has_poster(self, rank: usize) -> bool {
        match self {
            Self::From(root) => rank == root,
            Self::To(root) => rank != root,
            Self::Among | Self::Upward => true,
        }
    }

    /// Those who read what `poster` posts. It is not to be counted among them itself.
    #[inline(always)]
    pub fn readers(self, poster: usize, size: usize) -> Range<usize> {
        match self {
            Self::To(root) => root..root + 1,
            Self::Upward => poster + 1..size,
            Self::From(_) | Self::Among => 0..size,
        }
    }

    /// The others whose postings `reader` reads.
    #[inline(always)]
    pub fn posters(self, reader: usize, size: usize) -> Others {
        let range = match self {
            Self::From(root) => root..root + 1,
            Self::To(root) if reader != root => 0..0,
            Self::To(_) | Self::Among => 0..size,
            Self::Upward => 0..reader,
        };
        Others { next: range.start, end: range.end, own: reader }
    }
}

/// The member that is number `index` among those other than `own`. A poster's copy has its parts in that order.
#[inline(always)]
pub fn nth_other(index: usize, own: usize) -> usize {
    index + usize::from(index >= own)
}

/// The inverse of [`nth_other`].
#[inline(always)]
pub fn index_among_others(member: usize, own: usize) -> usize {
    member - usize::from(member > own)
}

/// A range of members, less one.
#[derive(Clone, Copy)]
pub struct Others {
    next: usize,
    end: usize,
    own: usize,
}

impl Others {
    /// Drops members from the front for as long as they pass the test, and returns whether none is left.
    #[inline(always)]
    pub fn skip_all(&mut self, test: impl Fn(usize) -> bool) -> bool {
        while self.next < self.end && (self.next == self.own || test(self.next)) {
            self.next += 1;
        }
        self.next >= self.end
    }
}

impl Iterator for Others {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let member = self.next + usize::from(self.next == self.own);
        self.next = member + 1;
        (member < self.end).then_some(member)
    }
}
