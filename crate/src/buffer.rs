//! What a call sends from and receives into.

use crate::abi::{self, Handle};
use crate::{Communicator, Equivalence};
use std::ops::{Deref, DerefMut};
use std::{ptr, slice};

/// Items that lie side by side: one value, a slice or a `Vec`.
pub trait Items {
    /// Their type.
    type Item: Equivalence;

    /// All of them.
    fn items(&self) -> &[Self::Item];

    /// All of them.
    fn items_mut(&mut self) -> &mut [Self::Item];
}

impl<T: Equivalence> Items for T {
    type Item = T;

    fn items(&self) -> &[T] {
        slice::from_ref(self)
    }

    fn items_mut(&mut self) -> &mut [T] {
        slice::from_mut(self)
    }
}

macro_rules! sequences {
    ($($sequence:ty),*) => {$(
        impl<T: Equivalence> Items for $sequence {
            type Item = T;

            fn items(&self) -> &[T] {
                self
            }

            fn items_mut(&mut self) -> &mut [T] {
                self
            }
        }
    )*};
}

sequences!([T], Vec<T>);

/// A buffer as MPI takes it. The program cannot name this type, and so cannot implement the traits that give it.
pub struct Raw(pub(crate) abi::Out, pub(crate) i32, pub(crate) Handle);

/// The address of an empty slice of bytes is 1, which MPI would take for `MPI_IN_PLACE`.
#[inline(always)]
pub fn address<T>(items: *const [T]) -> abi::Out {
    if items.is_empty() || size_of::<T>() == 0 { ptr::null_mut() } else { items.cast_mut().cast() }
}

#[inline(always)]
#[track_caller]
fn raw<T: Equivalence>(items: *const [T]) -> Raw {
    Raw(address(items), abi::count(items.len()), T::datatype().0)
}

/// What can be sent: [`Items`], or a [`View`](crate::View).
pub trait Buffer {
    /// The type of its items.
    type Item: Equivalence;

    #[doc(hidden)]
    #[track_caller]
    fn raw(&self) -> Raw;
}

/// What can be received into.
pub trait BufferMut: Buffer {
    #[doc(hidden)]
    #[track_caller]
    fn raw_mut(&mut self) -> Raw;
}

impl<I: Items + ?Sized> Buffer for I {
    type Item = I::Item;

    #[inline(always)]
    fn raw(&self) -> Raw {
        raw(self.items())
    }
}

impl<I: Items + ?Sized> BufferMut for I {
    #[inline(always)]
    fn raw_mut(&mut self) -> Raw {
        raw::<I::Item>(ptr::from_mut(self.items_mut()))
    }
}

impl Raw {
    /// The same items as an equal part for each rank. The count is then that of one part.
    #[inline(always)]
    #[track_caller]
    pub(crate) fn shared_among(self, comm: &Communicator) -> Self {
        let (Self(address, count, datatype), ranks) = (self, comm.size());
        assert!(count % ranks == 0, "{count} items do not make equal parts for {ranks} ranks");
        Self(address, count / ranks, datatype)
    }
}

/// A slice with a part of its own length for each rank, for the `varcount` calls. `S` is `&[T]` or `&mut [T]`.
pub struct Partition<S> {
    items: S,
    counts: Vec<i32>,
    starts: Vec<i32>,
}

/// A partition as MPI takes it: the address, the counts, the starts and the datatype.
pub(crate) struct RawParts(pub abi::Out, pub *const i32, pub *const i32, pub Handle);

impl<T: Equivalence, S: Deref<Target = [T]>> Partition<S> {
    /// Parts of these lengths, one after another.
    #[track_caller]
    pub fn new(items: S, counts: &[usize]) -> Self {
        let starts =
            counts.iter().scan(0usize, |end, &count| Some(std::mem::replace(end, end.saturating_add(count))));
        Self::with_starts(items, counts, &starts.collect::<Vec<_>>())
    }

    /// Parts of these lengths, which begin at these indices.
    #[track_caller]
    pub fn with_starts(items: S, counts: &[usize], starts: &[usize]) -> Self {
        assert!(
            counts.len() == starts.len(),
            "there are {} counts but {} starts",
            counts.len(),
            starts.len()
        );
        Self { items, counts: abi::counts(counts), starts: abi::counts(starts) }
    }

    #[track_caller]
    fn describe(&self, items: *const [T], comm: &Communicator) -> RawParts {
        let (parts, ranks, length) = (self.counts.len(), comm.size() as usize, items.len());
        assert!(parts == ranks, "the partition has {parts} parts, for {ranks} ranks");
        for (rank, (&count, &start)) in self.counts.iter().zip(&self.starts).enumerate() {
            let end = start as usize + count as usize;
            assert!(end <= length, "the part of rank {rank} ends at {end}, in a slice of {length} items");
        }
        RawParts(address(items), self.counts.as_ptr(), self.starts.as_ptr(), T::datatype().0)
    }

    #[track_caller]
    pub(crate) fn raw(&self, comm: &Communicator) -> RawParts {
        self.describe(&*self.items, comm)
    }

    #[track_caller]
    pub(crate) fn raw_mut(&mut self, comm: &Communicator) -> RawParts
    where
        S: DerefMut,
    {
        let items = ptr::from_mut(&mut *self.items);
        self.describe(items, comm)
    }
}
