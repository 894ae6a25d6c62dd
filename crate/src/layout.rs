//! Choices of a slice's items, which travel without being copied together first: MPI's derived datatypes.

use crate::abi::{self, Handle};
use crate::buffer::{self, Buffer, BufferMut, Raw};
use crate::state::Kept;
use crate::{Equivalence, host};
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut, Range};
use std::ptr;

/// Some of the items of a slice of `T`, such as a column of a matrix.
pub struct Layout<T> {
    datatype: Kept,
    /// The bytes that a slice must have.
    span: u64,
    item: PhantomData<T>,
}

impl<T: Equivalence> Layout<T> {
    /// `count` blocks of `length` items, each of which starts `stride` items after the last did.
    #[track_caller]
    pub fn vector(count: usize, length: usize, stride: usize) -> Self {
        let (item, mut new) = (Self::item(), 0);
        // SAFETY: the pointer is to a handle.
        unsafe {
            abi::MPI_Type_vector(abi::count(count), abi::count(length), abi::count(stride), item, &mut new)
        };
        Self::commit(new)
    }

    /// The items in these ranges, in this order.
    #[track_caller]
    pub fn indexed(blocks: &[Range<usize>]) -> Self {
        let (item, mut new, (starts, lengths)) = (Self::item(), 0, starts_and_lengths(blocks));
        // SAFETY: both lists have an item for each block.
        unsafe {
            abi::MPI_Type_indexed(abi::count(blocks.len()), lengths.as_ptr(), starts.as_ptr(), item, &mut new)
        };
        Self::commit(new)
    }

    /// A box in an array of these sizes, whose last index runs fastest.
    #[track_caller]
    pub fn subarray<const N: usize>(sizes: [usize; N], ranges: [Range<usize>; N]) -> Self {
        let (item, mut new, (starts, lengths)) = (Self::item(), 0, starts_and_lengths(&ranges));
        let sizes = abi::counts(&sizes);
        let [sizes, lengths, starts] = [&sizes, &lengths, &starts].map(|list| list.as_ptr());
        // SAFETY: each list has `N` items.
        unsafe {
            abi::MPI_Type_create_subarray(abi::count(N), sizes, lengths, starts, abi::ORDER_C, item, &mut new)
        };
        Self::commit(new)
    }

    /// These items of `slice`, to be sent. If it is a `&mut [T]`, they can also be received into.
    pub fn of<S: Deref<Target = [T]>>(&self, slice: S) -> View<'_, T, S> {
        View { layout: self, slice }
    }

    #[track_caller]
    fn item() -> Handle {
        host::expect_rank();
        T::datatype().0
    }

    #[track_caller]
    fn commit(mut handle: Handle) -> Self {
        let (mut lower, mut extent) = (0, 0);
        // SAFETY: the pointers are to values of their types.
        unsafe {
            abi::MPI_Type_commit(&mut handle);
            abi::MPI_Type_get_true_extent_c(handle, &mut lower, &mut extent);
        }
        // No constructor takes a negative index, so the data starts inside the slice.
        Self { datatype: Kept::new(handle), span: (lower + extent) as u64, item: PhantomData }
    }

    #[inline]
    #[track_caller]
    pub(crate) fn raw(&self, slice: *const [T]) -> Raw {
        let (length, size) = (slice.len() as u64, size_of::<T>() as u64);
        assert!(
            self.span <= length * size,
            "the layout needs a slice of {} items, and this one has {length}",
            self.span.div_ceil(size)
        );
        Raw(buffer::address(slice), 1, self.datatype.get())
    }
}

#[track_caller]
fn starts_and_lengths(ranges: &[Range<usize>]) -> (Vec<i32>, Vec<i32>) {
    if let Some(range) = ranges.iter().find(|range| range.start > range.end) {
        panic!("the range {range:?} ends before it starts");
    }
    let (starts, lengths): (Vec<_>, Vec<_>) = ranges.iter().map(|range| (range.start, range.len())).unzip();
    (abi::counts(&starts), abi::counts(&lengths))
}

impl<T> Drop for Layout<T> {
    fn drop(&mut self) {
        if let Some(mut handle) = self.datatype.if_valid() {
            // SAFETY: the pointer is to a handle.
            unsafe { abi::MPI_Type_free(&mut handle) };
        }
    }
}

/// A [`Layout`] over a slice.
pub struct View<'a, T, S> {
    layout: &'a Layout<T>,
    slice: S,
}

impl<T: Equivalence, S: Deref<Target = [T]>> Buffer for View<'_, T, S> {
    type Item = T;

    fn raw(&self) -> Raw {
        self.layout.raw(&*self.slice)
    }
}

impl<T: Equivalence, S: DerefMut<Target = [T]>> BufferMut for View<'_, T, S> {
    fn raw_mut(&mut self) -> Raw {
        self.layout.raw(ptr::from_mut(&mut *self.slice))
    }
}
