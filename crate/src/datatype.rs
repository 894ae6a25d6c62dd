//! The types whose values can travel, and the datatypes that describe them to MPI.

use crate::abi::{self, Handle};
use crate::host;
use std::any::TypeId;
use std::cell::RefCell;
use std::mem::offset_of;

/// A type that can be sent and received: a number, or an array, a tuple or a struct of such types.
///
/// ```
/// #[derive(Clone, Copy, tutti_mpi::Equivalence)]
/// struct Particle {
///     position: [f64; 3],
///     id: u32,
/// }
/// ```
///
/// `bool`, `char` and enums are not, since a message from a rank that sends another type could hold an invalid one.
///
/// ```compile_fail,E0277
/// #[derive(Clone, Copy, tutti_mpi::Equivalence)]
/// struct Cell {
///     alive: bool,
/// }
/// ```
///
/// # Safety
/// Any bits are a value of the type. Its datatype lies within it, and has its size as its extent.
pub unsafe trait Equivalence: Copy + 'static {
    /// What describes one value to MPI.
    fn datatype() -> Datatype;
}

/// The description of an [`Equivalence`] type.
#[derive(Clone, Copy)]
pub struct Datatype(pub(crate) Handle);

/// A field's offset in bytes, and its type's [`Equivalence::datatype`].
type Field = (usize, fn() -> Datatype);

thread_local! {
    static MADE: RefCell<Vec<(TypeId, Datatype)>> = const { RefCell::new(Vec::new()) };
}

impl Datatype {
    /// That of a struct with these fields. It serves to implement [`Equivalence`] without the macro.
    ///
    /// ```compile_fail,E0133
    /// # use tutti_mpi::{Datatype, Equivalence};
    /// Datatype::of_struct::<(u8, u8)>(&[(1000, f64::datatype)]);
    /// ```
    ///
    /// # Safety
    /// Each is a field of `T`, with its offset and the function of its type. Later calls for `T` give the same datatype.
    pub unsafe fn of_struct<T: 'static>(fields: &[Field]) -> Self {
        Self::once::<T>(|| {
            let (offsets, types): (Vec<_>, Vec<_>) =
                fields.iter().map(|&(offset, datatype)| (offset as isize, datatype().0)).unzip();
            let (count, lengths) = (abi::count(fields.len()), vec![1; fields.len()]);
            let (mut tight, mut padded) = (0, 0);
            // SAFETY: each of the lists has `count` items.
            unsafe {
                abi::MPI_Type_create_struct(
                    count,
                    lengths.as_ptr(),
                    offsets.as_ptr(),
                    types.as_ptr(),
                    &mut tight,
                );
                abi::MPI_Type_create_resized(tight, 0, size_of::<T>() as isize, &mut padded);
                abi::MPI_Type_free(&mut tight);
            }
            padded
        })
    }

    /// Makes the datatype of `T` at its first use in a job.
    #[inline]
    fn once<T: 'static>(make: impl FnOnce() -> Handle) -> Self {
        let id = TypeId::of::<T>();
        let known = MADE.with_borrow(|made| made.iter().find(|(other, _)| *other == id).copied());
        if let Some((_, datatype)) = known {
            return datatype;
        }
        host::expect_rank();
        let mut handle = make();
        // SAFETY: the pointer is to a handle.
        unsafe { abi::MPI_Type_commit(&mut handle) };
        MADE.with_borrow_mut(|made| made.push((id, Self(handle))));
        Self(handle)
    }
}

pub fn free_all() {
    for (_, Datatype(mut handle)) in MADE.take() {
        // SAFETY: the pointer is to a handle.
        unsafe { abi::MPI_Type_free(&mut handle) };
    }
}

macro_rules! numbers {
    ($($number:ty: $handle:ident),*) => {$(
        // SAFETY: any bits are a number, and the datatype has its size. `isize` and `usize` have 32 bits in wasm32.
        unsafe impl Equivalence for $number {
            #[inline(always)]
            fn datatype() -> Datatype {
                Datatype(abi::$handle)
            }
        }
    )*};
}

numbers!(i8: INT8_T, i16: INT16_T, i32: INT32_T, i64: INT64_T, isize: INT32_T, f32: FLOAT, f64: DOUBLE);
numbers!(u8: UINT8_T, u16: UINT16_T, u32: UINT32_T, u64: UINT64_T, usize: UINT32_T);

// SAFETY: an array is its items, with nothing between them.
unsafe impl<T: Equivalence, const N: usize> Equivalence for [T; N] {
    fn datatype() -> Datatype {
        Datatype::once::<Self>(|| {
            let mut handle = 0;
            // SAFETY: the pointer is to a handle.
            unsafe { abi::MPI_Type_contiguous(abi::count(N), T::datatype().0, &mut handle) };
            handle
        })
    }
}

macro_rules! tuples {
    ($(($($index:tt $T:ident),*)),*) => {$(
        // SAFETY: any bits are a value of each field, and the datatype lists the fields where they lie.
        unsafe impl<$($T: Equivalence),*> Equivalence for ($($T,)*) {
            fn datatype() -> Datatype {
                // SAFETY: as above.
                unsafe { Datatype::of_struct::<Self>(&[$((offset_of!(Self, $index), $T::datatype)),*]) }
            }
        }
    )*};
}

tuples!((0 A, 1 B), (0 A, 1 B, 2 C), (0 A, 1 B, 2 C, 3 D));

/// A value to receive into.
pub fn zeroed<T: Equivalence>() -> T {
    // SAFETY: any bits are a `T`.
    unsafe { std::mem::zeroed() }
}
