//! Datatypes: the predefined ones, and the trees that constructors build from them.
//!
//! A type takes memory in proportion to its constructors' arguments, never to a count. It belongs to one
//! rank, and lives as long as anything refers to it. Trees are at most [`MAX_DEPTH`] deep, which is what
//! lets this module recurse.

mod array;
mod basic;
mod construct;
mod describe;
pub(crate) mod overlap;
pub(crate) mod plan;
mod signature;
mod summary;
pub(crate) mod walk;

pub use array::{Distribution, Order};
pub use basic::{Basic, Family, Format};
pub use construct::{Combiner, Contents, Envelope};
pub use describe::{ByteRun, Drawing, Tree};

use plan::Piece;
use signature::Hash;
use std::cell::OnceCell;
use std::rc::Rc;
use summary::Summary;

/// The most bytes of data in a type or a buffer: what a C `int` can count.
pub const MAX_BYTES: usize = i32::MAX as usize;

/// The most levels of nesting. A dimension of a subarray counts as one, and of a darray as two.
pub const MAX_DEPTH: usize = 128;

/// A predefined type needs no allocation, and a derived one is shared, so cloning is cheap.
#[derive(Clone)]
pub struct Datatype(Repr);

/// Each form is one pointer, so that a type travels in two registers.
#[derive(Clone)]
enum Repr {
    Basic(&'static (Basic, Summary)),
    Derived(Rc<Derived>),
}

struct Derived {
    summary: Summary,
    depth: usize,
    /// A bit for each kind of constructor in the tree.
    combiners: u16,
    /// What the user asked for.
    contents: Contents,
    /// What that means.
    layout: Layout,
    plan: OnceCell<Piece>,
    hash: OnceCell<Hash>,
}

/// `length` adjacent copies of `old`, from byte `displacement`.
struct Block {
    displacement: i64,
    length: i64,
    old: Datatype,
}

/// Every constructor comes down to this: `count` copies of a list of blocks, `stride` bytes apart.
struct Layout {
    count: i64,
    stride: i64,
    blocks: Vec<Block>,
}

impl Datatype {
    pub const BYTE: Self = Self::basic(Basic::Byte);

    #[inline]
    pub const fn basic(basic: Basic) -> Self {
        Self(Repr::Basic(basic.with_summary()))
    }

    /// The predefined type that this is, as opposed to one that it is made of.
    #[inline]
    pub fn as_basic(&self) -> Option<Basic> {
        match self.0 {
            Repr::Basic(&(basic, _)) => Some(basic),
            Repr::Derived(_) => None,
        }
    }

    /// Whether both came from the same constructor call, or are the same predefined type.
    pub fn is_same(&self, other: &Self) -> bool {
        std::ptr::eq(self.summary(), other.summary())
    }

    #[inline]
    fn summary(&self) -> &Summary {
        match &self.0 {
            Repr::Basic((_, summary)) => summary,
            Repr::Derived(derived) => &derived.summary,
        }
    }

    fn derived(&self) -> Option<&Derived> {
        match &self.0 {
            Repr::Basic(_) => None,
            Repr::Derived(derived) => Some(derived),
        }
    }

    /// Bytes of data, which is also the packed size.
    #[inline]
    pub fn size(&self) -> usize {
        self.summary().size
    }

    #[inline]
    pub fn lb(&self) -> i64 {
        self.summary().lb.at
    }

    #[inline]
    pub fn ub(&self) -> i64 {
        self.summary().ub.at
    }

    #[inline]
    pub fn extent(&self) -> i64 {
        self.summary().extent()
    }

    #[inline]
    pub fn true_lb(&self) -> i64 {
        self.summary().true_lb
    }

    #[inline]
    pub fn true_extent(&self) -> i64 {
        self.summary().true_ub - self.summary().true_lb
    }

    /// The strictest alignment that C gives any of its basic elements.
    pub fn alignment(&self) -> usize {
        self.summary().alignment.into()
    }

    /// The predefined type of all its data, if there is data and it has just one. That may be a pair.
    #[inline]
    pub fn element(&self) -> Option<Basic> {
        self.summary().element
    }

    /// Whether `count` of this type are one ascending run of bytes.
    #[inline]
    pub fn is_contiguous(&self, count: usize) -> bool {
        let summary = self.summary();
        summary.dense && (count <= 1 || summary.extent() == summary.size as i64)
    }

    /// `MPI_Get_count`: how many of this type make `bytes`, if a whole number do.
    #[inline]
    pub fn count_in(&self, bytes: usize) -> Option<usize> {
        bytes.is_multiple_of(self.size()).then(|| bytes / self.size().max(1))
    }
}

impl From<Basic> for Datatype {
    fn from(basic: Basic) -> Self {
        Self::basic(basic)
    }
}
