//! Reduction operations. They work on packed bytes, so they know nothing of layouts or of where memory lies.

mod applicability;
mod kernels;
mod quad;

use crate::buffer::Buffer;
use crate::datatype::{Datatype, Format};
use crate::memory::Lane;
use crate::{Result, bail, helpers};
pub use applicability::Unportable;
use kernels::Kernel;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Predefined {
    Sum = 1,
    Prod,
    Min,
    Max,
    Land,
    Lor,
    Lxor,
    Band,
    Bor,
    Bxor,
    Minloc,
    Maxloc,
    /// This and `NoOp` belong to one-sided communication.
    Replace,
    NoOp,
}

impl Predefined {
    /// Each with its name in JavaScript, in the order of their codes.
    pub const ALL: [(Self, &str); 14] = [
        (Self::Sum, "sum"),
        (Self::Prod, "prod"),
        (Self::Min, "min"),
        (Self::Max, "max"),
        (Self::Land, "land"),
        (Self::Lor, "lor"),
        (Self::Lxor, "lxor"),
        (Self::Band, "band"),
        (Self::Bor, "bor"),
        (Self::Bxor, "bxor"),
        (Self::Minloc, "minloc"),
        (Self::Maxloc, "maxloc"),
        (Self::Replace, "replace"),
        (Self::NoOp, "no_op"),
    ];

    #[inline]
    pub fn from_code(code: u8) -> Option<Self> {
        Self::ALL.get(usize::from(code).wrapping_sub(1)).map(|(op, _)| *op)
    }

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize - 1].1
    }
}

/// An operation that the user wrote. It is taken to be associative.
pub trait UserOp {
    fn commutative(&self) -> bool;

    /// `inout = input ⊕ inout`. Both hold the same whole number of packed elements of `datatype`, at least one.
    fn apply(&self, input: &[u8], inout: &mut [u8], datatype: &Datatype) -> Result<()>;
}

#[derive(Clone)]
pub enum Op {
    Predefined(Predefined),
    User(Rc<dyn UserOp>),
}

const COMMUTATIVE_USER: u8 = 15;
const ORDERED_USER: u8 = 16;

impl Op {
    /// What ranks compare: never 0. Of a user's operation they can compare only whether it commutes.
    #[inline]
    pub fn code(&self) -> u8 {
        match self {
            Self::Predefined(op) => *op as u8,
            Self::User(op) if op.commutative() => COMMUTATIVE_USER,
            Self::User(_) => ORDERED_USER,
        }
    }

    pub fn name_of(code: u8) -> &'static str {
        match code {
            COMMUTATIVE_USER => "a commutative custom operation",
            ORDERED_USER => "a non-commutative custom operation",
            _ => Predefined::from_code(code).map_or("no operation", Predefined::name),
        }
    }

    #[inline]
    pub fn commutative(&self) -> bool {
        match self {
            Self::Predefined(op) => !matches!(op, Predefined::Replace | Predefined::NoOp),
            Self::User(op) => op.commutative(),
        }
    }
}

impl From<Predefined> for Op {
    fn from(op: Predefined) -> Self {
        Self::Predefined(op)
    }
}

/// An operation with a type that allows it. Operands are packed, equally long, and need no alignment.
#[derive(Clone)]
pub struct Reduction {
    code: u8,
    unit: usize,
    method: Method,
}

#[derive(Clone)]
enum Method {
    Kernel(Kernel),
    User(Rc<dyn UserOp>, Datatype),
}

impl Reduction {
    #[inline]
    pub fn new(op: &Op, datatype: &Datatype) -> Result<Self> {
        let (unit, method) = match op {
            Op::User(user) => (datatype.size().max(1), Method::User(user.clone(), datatype.clone())),
            Op::Predefined(predefined) => {
                let (unit, kernel) = match datatype.element() {
                    Some(basic) => (basic.size(), kernels::find(*predefined, basic)),
                    None => (1, (datatype.size() == 0 && op.commutative()).then_some(kernels::NOTHING)),
                };
                (unit, Method::Kernel(kernel.ok_or_else(|| predefined.refusal(datatype))?))
            }
        };
        Ok(Self { code: op.code(), unit, method })
    }

    /// Operands may be cut only at multiples of this many bytes.
    #[inline]
    pub fn unit(&self) -> usize {
        self.unit
    }

    #[inline]
    pub fn commutative(&self) -> bool {
        self.code != ORDERED_USER
    }

    /// As [`Op::code`].
    #[inline]
    pub fn code(&self) -> u8 {
        self.code
    }

    #[inline]
    pub fn is_predefined(&self) -> bool {
        matches!(self.method, Method::Kernel(_))
    }

    /// The numbers that it adds, if it is a sum of `datatype` that a program's own memory can take part in.
    #[inline]
    pub fn summed_lane(&self, datatype: &Datatype) -> Option<Lane> {
        match datatype.element().filter(|_| self.code == Predefined::Sum as u8)?.format() {
            Format::I32 | Format::U32 => Some(Lane::I32),
            Format::I64 | Format::U64 => Some(Lane::I64),
            Format::F32 => Some(Lane::F32),
            Format::F64 => Some(Lane::F64),
            _ => None,
        }
    }

    /// `inout = input ⊕ inout`.
    #[inline]
    pub fn apply(&self, input: &[u8], inout: &mut [u8]) -> Result<()> {
        let len = input.len();
        assert!(len == inout.len(), "operands differ in length");
        debug_assert!(len.is_multiple_of(self.unit));
        match &self.method {
            Method::Kernel(kernel) => {
                let inout = inout.as_mut_ptr();
                // SAFETY: both are `len` bytes long, and a kernel's output may be one of its operands.
                unsafe { self.run(*kernel, input.as_ptr(), inout, inout, len) };
                Ok(())
            }
            Method::User(..) if len == 0 => Ok(()),
            Method::User(user, datatype) => user.apply(input, inout, datatype),
        }
    }

    /// `out = left ⊕ right`.
    #[inline]
    pub fn apply_into(&self, left: &[u8], right: &[u8], out: &mut [u8]) -> Result<()> {
        let len = out.len();
        assert!(left.len() == len && right.len() == len, "operands differ in length");
        debug_assert!(len.is_multiple_of(self.unit));
        let Method::Kernel(kernel) = self.method else {
            out.copy_from_slice(right);
            return self.apply(left, out);
        };
        // SAFETY: all three are `len` bytes long, and `out` is borrowed exclusively.
        unsafe { self.run(kernel, left.as_ptr(), right.as_ptr(), out.as_mut_ptr(), len) };
        Ok(())
    }

    /// # Safety
    /// As [`Kernel`].
    #[inline]
    unsafe fn run(&self, kernel: Kernel, left: *const u8, right: *const u8, out: *mut u8, len: usize) {
        // SAFETY: the caller's promise. Pieces of whole elements read and write only their own bytes.
        unsafe {
            if helpers::wanted(len) {
                helpers::split(len, self.unit, &move |at, len| {
                    kernel(left.add(at), right.add(at), out.add(at), len)
                });
            } else {
                kernel(left, right, out, len);
            }
        }
    }
}

/// `MPI_Reduce_local`: `inout = input ⊕ inout`, with the operation applied to the type of `inout`.
pub fn reduce_local(input: &Buffer, inout: &Buffer, op: &Op) -> Result<()> {
    /// Bytes of each operand that are staged at a time.
    const SEGMENT: usize = 32 << 10;
    let (reduction, len) = (Reduction::new(op, inout.datatype())?, inout.len());
    if input.len() != len {
        bail!(
            Count,
            "the input has {} bytes but the result has {len}; they must hold the same elements",
            input.len()
        );
    }
    if input.datatype().signature(len) != inout.datatype().signature(len) {
        let [input, inout] = [input, inout].map(|side| side.datatype().signature_text(side.count()));
        bail!(Type, "the input holds {input} but the result holds {inout}; they must hold the same elements");
    }
    if input.overlaps(inout) {
        bail!(Buffer, "the input and the result share memory; pass two separate buffers");
    }
    if let [Some(from), Some(to)] = [input, inout].map(|side| side.contiguous()?.as_heap()) {
        // SAFETY: both are valid for `len` bytes, and contiguous buffers that share any were refused.
        return unsafe {
            reduction.apply(std::slice::from_raw_parts(from, len), std::slice::from_raw_parts_mut(to, len))
        };
    }
    let segment = (SEGMENT / reduction.unit).max(1) * reduction.unit;
    let mut stage = Vec::new();
    if stage.try_reserve_exact(2 * segment.min(len)).is_err() {
        bail!(NoMem, "the heap has no room for two elements of {segment} bytes; raise heapBytes");
    }
    stage.resize(2 * segment.min(len), 0);
    for start in (0..len).step_by(segment) {
        let step = segment.min(len - start);
        let (left, right) = stage[..2 * step].split_at_mut(step);
        input.pack(start, left);
        inout.pack(start, right);
        reduction.apply(left, right)?;
        inout.unpack(start, right);
    }
    Ok(())
}
