//! The two sides of a collective call on buffers: as a binding passes them, and as algorithms use them.

use super::Holds;
use super::shape::Layout;
use crate::buffer::{Buffer, Slice};
use crate::{Class, Error, Result};

/// The send or receive arguments of a call.
#[derive(Clone)]
pub enum Side {
    Absent,
    InPlace,
    /// One buffer. Where the call has a part for each rank or neighbour, it holds them all, equal and adjacent.
    Whole(Buffer),
    /// A buffer for each rank or neighbour, in an irregular call.
    Parts(Vec<Buffer>),
}

impl Side {
    #[inline]
    pub fn whole(&self) -> Option<&Buffer> {
        if let Self::Whole(buffer) = self { Some(buffer) } else { None }
    }

    #[inline(always)]
    pub(super) fn overlaps(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Whole(one), Self::Whole(other)) => one.overlaps(other),
            _ => self.parts_overlap(other),
        }
    }

    fn parts_overlap(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Whole(one), Self::Parts(parts)) | (Self::Parts(parts), Self::Whole(one)) => {
                parts.iter().any(|part| part.overlaps(one))
            }
            (Self::Parts(ours), Self::Parts(theirs)) => ours.iter().zip(theirs).any(|(a, b)| a.overlaps(b)),
            _ => false,
        }
    }
}

/// A side that has been checked, with `IN_PLACE` turned into the memory that it stands for.
#[derive(Clone, Copy)]
pub struct Operand<'a> {
    /// All of it, or the first part if its parts are separate.
    pub whole: Slice<'a>,
    /// The length of each part, unless they are separate.
    pub part_len: usize,
    /// How many parts it has, if it has one for each rank or neighbour, and otherwise 0.
    pub parts: usize,
    separate: &'a [Buffer],
}

impl<'a> Operand<'a> {
    pub const NOTHING: Operand<'static> = Operand::one(Slice::EMPTY);

    #[inline(always)]
    pub(super) const fn one(whole: Slice<'a>) -> Self {
        Self { whole, part_len: whole.len(), parts: 0, separate: &[] }
    }

    #[inline(always)]
    pub(super) fn new(side: &'a Side, holds: Holds, irregular: bool, name: &str) -> Result<Self> {
        match (side, holds) {
            (_, Holds::Nothing) | (Side::Absent | Side::Whole(_) | Side::Parts(_), Holds::Each(0)) => {
                Ok(Self::NOTHING)
            }
            (Side::Whole(buffer), Holds::One) => Ok(Self::one(buffer.into())),
            (Side::Whole(buffer), Holds::Each(parts)) if buffer.count() % parts == 0 => {
                Ok(Self { whole: buffer.into(), part_len: buffer.len() / parts, parts, separate: &[] })
            }
            (Side::Parts(separate), Holds::Each(parts)) if irregular && separate.len() == parts => {
                Ok(Self { parts, separate, ..Self::one((&separate[0]).into()) })
            }
            _ => Err(refusal(side, holds, name)),
        }
    }

    /// One buffer, seen as this many equal parts.
    #[inline]
    pub(super) fn divided(self, parts: usize) -> Self {
        Self { part_len: self.whole.len() / parts, parts, ..self }
    }

    /// The part for a rank or neighbour. A side with one part has that for all.
    #[inline(always)]
    pub fn part(&self, index: usize) -> Slice<'a> {
        match self.separate.get(index) {
            Some(buffer) => buffer.into(),
            None if self.parts == 0 => self.whole,
            None => self.whole.slice(index * self.part_len, self.part_len),
        }
    }

    /// The same range of a copy of its buffer. Its parts are not separate.
    #[inline]
    pub fn over<'b>(&self, buffer: &'b Buffer) -> Operand<'b> {
        Operand { whole: self.whole.over(buffer), part_len: self.part_len, parts: self.parts, separate: &[] }
    }

    pub(super) fn layout(&self, irregular: bool) -> Layout {
        match irregular && self.parts > 0 {
            true => Layout::Irregular((0..self.parts).map(|index| self.part(index).len()).collect()),
            false => Layout::Even(self.part_len),
        }
    }
}

#[cold]
fn refusal(side: &Side, holds: Holds, name: &str) -> Error {
    let (class, message) = match (side, holds) {
        (Side::Whole(buffer), Holds::Each(count)) => {
            let elements = buffer.count();
            (
                Class::Count,
                format!("the {name} buffer's {elements} elements do not divide into {count} equal parts"),
            )
        }
        (Side::Parts(parts), Holds::Each(count)) => {
            (Class::Count, format!("the {name} buffer has {} parts, but the call needs {count}", parts.len()))
        }
        (Side::Parts(_), _) => {
            (Class::Buffer, format!("the {name} buffer must be one buffer here, not parts"))
        }
        (Side::InPlace, _) => (
            Class::Buffer,
            format!(
                "IN_PLACE cannot be the {name} buffer here. It stands for the send buffer (in a scatter, the \
                 receive buffer), and in a call with a root only at the root"
            ),
        ),
        _ => (Class::Buffer, format!("this rank needs a {name} buffer")),
    };
    Error::new(class, message)
}
