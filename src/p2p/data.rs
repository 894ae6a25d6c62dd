//! What a message is sent from or received into.

use crate::Result;
use crate::buffer::{Buffer, Slice};
use crate::heap::HeapBytes;
use crate::memory::Region;
use std::any::Any;
use std::rc::Rc;

/// A range of a buffer's packed bytes.
#[derive(Clone)]
pub struct Data {
    buffer: Buffer,
    start: usize,
    len: usize,
    element: u8,
    /// Keeps memory alive that is not the user's.
    owner: Option<Rc<dyn Any>>,
}

/// Bytes that own their memory and travel whole: a serialised object, or a typed array's elements.
pub type Value = Data;

/// Makes room for values, whose size a receiver learns only when they arrive.
pub trait ValueStore {
    fn allocate(&self, len: usize, element: u8) -> Result<Value>;
}

#[derive(Clone)]
pub enum Sink {
    Into(Data),
    Fresh(Rc<dyn ValueStore>),
}

impl From<Slice<'_>> for Data {
    #[cfg_attr(not(lean), inline(always))]
    fn from(slice: Slice) -> Self {
        let element = slice.buffer().datatype().element().map_or(0, |basic| basic as u8);
        Self { buffer: slice.buffer().clone(), start: slice.start(), len: slice.len(), element, owner: None }
    }
}

impl From<&Buffer> for Data {
    #[inline(always)]
    fn from(buffer: &Buffer) -> Self {
        Slice::from(buffer).into()
    }
}

impl From<&Buffer> for Sink {
    #[inline]
    fn from(buffer: &Buffer) -> Self {
        Self::Into(buffer.into())
    }
}

impl Data {
    /// The element code of a serialised value, which no buffer can receive.
    pub const OPAQUE: u8 = 255;

    /// A value in `region`, which stays valid until `owner` is dropped.
    pub fn owned(region: Region, element: u8, owner: Rc<dyn Any>) -> Value {
        Self { buffer: Buffer::bytes(region), start: 0, len: region.len(), element, owner: Some(owner) }
    }

    /// A value of `len` bytes in the heap, yet to be written.
    pub fn on_heap(len: usize, element: u8) -> Result<Value> {
        let bytes = HeapBytes::new(len)?;
        // SAFETY: the value owns the bytes, and so does every slice of it.
        let region = unsafe { Region::heap(bytes.as_ptr(), len) };
        Ok(Self::owned(region, element, Rc::new(bytes)))
    }

    /// The same bytes under another [`element`](Self::element) code.
    #[inline]
    pub fn labelled(self, element: u8) -> Self {
        Self { element, ..self }
    }

    /// A copy of the packed bytes, in the heap.
    pub fn snapshot(&self) -> Result<Value> {
        let copy = Self::on_heap(self.len, self.element)?;
        self.copy_to(&copy);
        Ok(copy)
    }

    #[inline]
    pub fn slice(&self, start: usize, len: usize) -> Self {
        assert!(start + len <= self.len);
        Self { start: self.start + start, len, ..self.clone() }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The code of its one basic type, 0 if it has several, or [`Self::OPAQUE`].
    #[inline]
    pub fn element(&self) -> u8 {
        self.element
    }

    /// Where it starts in its buffer's packed bytes.
    pub fn start(&self) -> usize {
        self.start
    }

    pub fn buffer(&self) -> &Buffer {
        &self.buffer
    }

    pub fn owner(&self) -> Option<&Rc<dyn Any>> {
        self.owner.as_ref()
    }

    #[inline(always)]
    pub fn as_slice(&self) -> Slice<'_> {
        Slice::from(&self.buffer).slice(self.start, self.len)
    }

    /// Its bytes, if they are adjacent in memory.
    #[inline]
    pub fn contiguous(&self) -> Option<Region> {
        self.as_slice().contiguous()
    }

    #[inline]
    pub fn pack(&self, start: usize, packed: &mut [u8]) {
        self.buffer.pack(self.start + start, packed);
    }

    #[inline]
    pub fn unpack(&self, start: usize, packed: &[u8]) {
        self.buffer.unpack(self.start + start, packed);
    }

    /// `other` is as long.
    pub fn copy_to(&self, other: &Self) {
        self.as_slice().copy_to(other.as_slice());
    }
}
