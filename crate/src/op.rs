//! The operations of reductions: those that MPI predefines, and closures.

use crate::Equivalence;
use crate::abi::{self, Handle};
use std::cell::Cell;
use std::marker::PhantomData;
use std::ptr;

/// What can combine two items of the type `T`.
pub trait Operation<T> {
    #[doc(hidden)]
    #[track_caller]
    fn prepare(&self, items: Length) -> Prepared<'_, T>;
}

/// An operation that MPI predefines. Only those serve nonblocking reductions.
pub trait Predefined<T>: Operation<T> + sealed::Sealed {}

mod sealed {
    use super::*;

    pub trait Sealed {}

    /// A number, or an array of them, which is reduced number by number.
    pub trait Numbers: Equivalence {
        type Number: Equivalence;
        const LENGTH: usize;
    }

    pub trait Integer {}

    /// A number of items. The program cannot make one, and so cannot prepare a closure in place of that under way.
    pub struct Length(pub(crate) usize);

    /// The arguments of one reduction of items of the type `T`.
    pub struct Prepared<'a, T> {
        pub(crate) count: i32,
        pub(crate) datatype: Handle,
        pub(crate) op: Handle,
        /// For a closure: what `CLOSURE` was before.
        pub(super) outer: Option<*const ()>,
        pub(super) borrowed: PhantomData<(&'a (), *mut T)>,
    }
}

use sealed::{Integer, Numbers};
pub(crate) use sealed::{Length, Prepared};

macro_rules! numbers {
    ($($float:ty),*; $($integer:ty),*) => {
        $(numbers!($float);)*
        $(numbers!($integer); impl Integer for $integer {})*
    };
    ($number:ty) => {
        impl Numbers for $number {
            type Number = Self;
            const LENGTH: usize = 1;
        }
    };
}

numbers!(f32, f64; i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

impl<T: Numbers, const N: usize> Numbers for [T; N] {
    type Number = T::Number;
    const LENGTH: usize = N * T::LENGTH;
}

macro_rules! predefined {
    ($($(#[$doc:meta])* $name:ident = $handle:ident for $kind:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        impl<T: Numbers<Number: $kind>> Operation<T> for $name {
            #[inline(always)]
            fn prepare(&self, Length(items): Length) -> Prepared<'_, T> {
                let (count, datatype) = (abi::count(items * T::LENGTH), T::Number::datatype().0);
                Prepared { count, datatype, op: abi::$handle, outer: None, borrowed: PhantomData }
            }
        }

        impl sealed::Sealed for $name {}

        impl<T> Predefined<T> for $name where Self: Operation<T> {}
    )*};
}

predefined! {
    /// `a + b`. Integers wrap around.
    Sum = SUM for Equivalence;
    /// `a * b`. Integers wrap around.
    Product = PROD for Equivalence;
    /// The lesser.
    Min = MIN for Equivalence;
    /// The greater.
    Max = MAX for Equivalence;
    /// `a & b`
    BitwiseAnd = BAND for Integer;
    /// `a | b`
    BitwiseOr = BOR for Integer;
    /// `a ^ b`
    BitwiseXor = BXOR for Integer;
    /// Whether neither is 0.
    LogicalAnd = LAND for Integer;
    /// Whether either is not 0.
    LogicalOr = LOR for Integer;
}

/// A closure as an operation. See [`commutative`] and [`associative`].
#[derive(Clone, Copy)]
pub struct Closure<F> {
    combine: F,
    commutes: bool,
}

/// Reduces with a closure for which neither the order nor the grouping of the items matters. It must not communicate.
pub fn commutative<T, F: Fn(T, T) -> T>(combine: F) -> Closure<F> {
    Closure { combine, commutes: true }
}

/// Reduces with a closure for which only the grouping does not matter. Its first argument comes from the lower ranks.
pub fn associative<T, F: Fn(T, T) -> T>(combine: F) -> Closure<F> {
    Closure { combine, commutes: false }
}

thread_local! {
    /// That of the reduction under way. MPI gives an operation's function no argument for it.
    static CLOSURE: Cell<*const ()> = const { Cell::new(ptr::null()) };
}

/// # Safety
/// `CLOSURE` is an `F`, and both lists have `count` items of the type `T`.
unsafe extern "C" fn apply<T, F: Fn(T, T) -> T>(
    left: abi::In,
    right: abi::Out,
    count: *const i32,
    _: *const Handle,
) {
    let (left, right) = (left.cast::<T>(), right.cast::<T>());
    // SAFETY: the caller's promise. MPI knows nothing of the type's alignment.
    unsafe {
        let combine = &*CLOSURE.get().cast::<F>();
        for index in 0..*count as usize {
            let (left, right) = (left.add(index), right.add(index));
            right.write_unaligned(combine(left.read_unaligned(), right.read_unaligned()));
        }
    }
}

impl<T: Equivalence, F: Fn(T, T) -> T> Operation<T> for Closure<F> {
    fn prepare(&self, Length(items): Length) -> Prepared<'_, T> {
        let (count, datatype, mut op) = (abi::count(items), T::datatype().0, 0);
        // SAFETY: MPI calls the function only in the one blocking reduction, for which `CLOSURE` is set below.
        unsafe { abi::MPI_Op_create(apply::<T, F>, self.commutes.into(), &mut op) };
        let outer = Some(CLOSURE.replace(ptr::from_ref(&self.combine).cast()));
        Prepared { count, datatype, op, outer, borrowed: PhantomData }
    }
}

impl<T> Drop for Prepared<'_, T> {
    #[inline(always)]
    fn drop(&mut self) {
        if let Some(outer) = self.outer {
            CLOSURE.set(outer);
            // SAFETY: the pointer is to a handle.
            unsafe { abi::MPI_Op_free(&mut self.op) };
        }
    }
}
