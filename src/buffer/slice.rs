//! A borrowed range of a buffer's packed bytes.

use super::Buffer;
use crate::memory::Region;

#[derive(Clone, Copy)]
pub struct Slice<'a> {
    buffer: &'a Buffer,
    start: usize,
    len: usize,
}

impl<'a> From<&'a Buffer> for Slice<'a> {
    #[inline(always)]
    fn from(buffer: &'a Buffer) -> Self {
        Self { buffer, start: 0, len: buffer.len() }
    }
}

impl<'a> Slice<'a> {
    pub const EMPTY: Slice<'static> = Slice { buffer: &Buffer::bytes(Region::EMPTY), start: 0, len: 0 };

    #[inline(always)]
    pub fn slice(self, start: usize, len: usize) -> Self {
        assert!(start + len <= self.len);
        Self { start: self.start + start, len, ..self }
    }

    /// The same range of a copy of its buffer.
    #[inline]
    pub fn over(self, buffer: &Buffer) -> Slice<'_> {
        Slice { buffer, start: self.start, len: self.len }
    }

    #[inline]
    pub fn buffer(self) -> &'a Buffer {
        self.buffer
    }

    #[inline]
    pub fn start(self) -> usize {
        self.start
    }

    #[inline]
    pub const fn len(self) -> usize {
        self.len
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len == 0
    }

    /// Its bytes, if they are adjacent in memory.
    #[inline]
    pub fn contiguous(self) -> Option<Region> {
        Some(self.buffer.contiguous()?.slice(self.start, self.len))
    }

    /// Where it lies in the heap, if it does so in one run.
    #[inline]
    pub fn address(self) -> Option<*mut u8> {
        Some(self.buffer.contiguous()?.as_heap()?.wrapping_add(self.start))
    }

    #[cfg_attr(not(lean), inline(always))]
    pub fn pack(self, start: usize, packed: &mut [u8]) {
        self.buffer.pack(self.start + start, packed);
    }

    #[cfg_attr(not(lean), inline(always))]
    pub fn unpack(self, start: usize, packed: &[u8]) {
        self.buffer.unpack(self.start + start, packed);
    }

    /// Like `unpack`, from memory of any kind.
    #[inline(never)]
    pub fn unpack_region(self, start: usize, packed: Region) {
        Buffer::bytes(packed).copy_to(0, self.buffer, self.start + start, packed.len());
    }

    /// `target` is as long.
    #[inline]
    pub fn copy_to(self, target: Slice) {
        self.buffer.copy_to(self.start, target.buffer, target.start, self.len);
    }
}
