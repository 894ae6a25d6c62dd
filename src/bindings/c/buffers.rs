//! Turns a call's pointers, counts and datatypes into the engine's checked buffers.

use super::guest::{self, LOWEST_ADDRESS, Ptr, narrow};
use super::{Binding, abi};
use crate::buffer::{Buffer, Parts};
use crate::datatype::Datatype;
use crate::memory::Place;
use crate::{Class, Error, Result, bail};

/// An address, a count and a datatype.
#[derive(Clone, Copy)]
pub struct Data(pub u64, pub i64, pub u32);

#[inline]
fn is_above_null(buffer: &Buffer) -> bool {
    buffer.is_empty()
        || matches!(buffer.hull().place(), Place::Foreign { start, .. } if start >= LOWEST_ADDRESS as usize)
}

#[cold]
fn not_a_buffer(address: u64) -> Error {
    let message = match address {
        abi::IN_PLACE => "MPI_IN_PLACE is not allowed as this buffer on this rank; pass real memory".into(),
        abi::BOTTOM => "a buffer is a null pointer but its count is not 0; allocate it on this rank".into(),
        _ => format!("a buffer is at {address:#x}, where no data lies; check for a missing &"),
    };
    Error::new(Class::Buffer, message)
}

impl Binding {
    #[inline(always)]
    pub fn buffer(&self, Data(address, count, datatype): Data) -> Result<Buffer> {
        // No element needs no type.
        let datatype = if count == 0 && datatype == abi::DATATYPE_NULL { abi::BYTE } else { datatype };
        self.buffer_of(address, guest::count(count)?, &self.committed(datatype)?)
    }

    #[inline(always)]
    pub fn buffer_of(&self, address: u64, count: usize, datatype: &Datatype) -> Result<Buffer> {
        if let Some(basic) = datatype.as_basic()
            && let Some(len) = count.checked_mul(basic.size())
            && self.guest.holds(address, len)
            && self.declared.is_empty()
            && let Some(buffer) = Buffer::of_basic(self.guest.region(address, len), count, basic)
        {
            return Ok(buffer);
        }
        self.any_buffer(address, count, datatype)
    }

    #[inline(never)]
    fn any_buffer(&self, address: u64, count: usize, datatype: &Datatype) -> Result<Buffer> {
        match Buffer::new(self.guest.memory(), address as i64, count, datatype) {
            Ok(buffer) if is_above_null(&buffer) && self.declared.is_empty() => Ok(buffer),
            _ => self.buffer_again(address, count, datatype),
        }
    }

    #[cold]
    fn buffer_again(&self, address: u64, count: usize, datatype: &Datatype) -> Result<Buffer> {
        self.guest.has_grown();
        let memory = self.guest.memory();
        match Buffer::new(memory, address as i64, count, datatype) {
            Ok(buffer) if is_above_null(&buffer) => self.check_declared(address, &buffer).map(|()| buffer),
            Err(error) if error.class() != Class::Buffer => Err(error),
            Err(_) if address >= LOWEST_ADDRESS => bail!(
                Buffer,
                "{count} × {datatype} at {address:#x}, with an extent of {} bytes, would reach outside the program's memory (up to {:#x}); check the pointer, and that the count is in elements, not bytes",
                datatype.extent(),
                memory.len()
            ),
            _ => self.check_not_empty(address).and(Err(not_a_buffer(address))),
        }
    }

    /// `len` bytes at `address`.
    pub fn bytes(&self, address: u64, len: i64) -> Result<Buffer> {
        self.buffer_of(address, guest::size(len, Class::Arg, "a buffer's size")?, &Datatype::BYTE)
    }

    /// The `len` parts of a `v` or `w` call.
    pub fn parts(
        &self,
        address: u64,
        counts: Ptr,
        displs: Ptr,
        types: PartTypes,
        len: usize,
    ) -> Result<Parts> {
        let counts = self.guest.sizes(counts, len, Class::Count, "a count")?;
        let displs = self.guest.array(displs, len)?;
        let datatypes = match types {
            PartTypes::Same(handle) => vec![self.committed(handle)?],
            // Programs leave the types of empty parts unset, and other libraries let them.
            PartTypes::Each(array) => (self.guest.array(array, len)?.into_iter().zip(&counts))
                .map(
                    |(handle, &count)| {
                        if count == 0 { Ok(Datatype::BYTE) } else { self.committed(narrow(handle as u64)) }
                    },
                )
                .collect::<Result<_>>()?,
        };
        let parts = loop {
            let (memory, origin) = (self.guest.memory(), address as i64);
            let parts = match types {
                PartTypes::Same(_) => Parts::new(memory, origin, &counts, &displs, &datatypes[0]),
                PartTypes::Each(_) => Parts::mixed(memory, origin, &counts, &displs, &datatypes),
            };
            if parts.is_ok() || !self.guest.has_grown() {
                break parts?;
            }
        };
        // Only a derived type can hold the absolute addresses that `MPI_BOTTOM` needs, or a `w` call's displacements.
        let relative = matches!(types, PartTypes::Same(_)) && datatypes[0].as_basic().is_some();
        let valid =
            |part: &Buffer| part.is_empty() || is_above_null(part) && !(relative && address < LOWEST_ADDRESS);
        if address == abi::IN_PLACE || !parts.buffers().iter().all(valid) {
            self.check_not_empty(address)?;
            return Err(not_a_buffer(address));
        }
        parts.buffers().iter().try_for_each(|part| self.check_declared(address, part))?;
        Ok(parts)
    }
}

/// The one datatype of a `v` call, or the array of a `w` call.
#[derive(Clone, Copy)]
pub enum PartTypes {
    Same(u32),
    Each(Ptr),
}
