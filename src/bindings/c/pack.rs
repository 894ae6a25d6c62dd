//! `MPI_Pack` and its kin, in the engine's own format and in the portable `external32`.

use super::Binding;
use super::buffers::Data;
use super::guest::{self, Ptr, reserve};
use crate::buffer::{Buffer, pack_size};
use crate::datatype::{Basic, Combiner, Datatype, Family, Format};
use crate::memory::Region;
use crate::{Result, bail};

/// The address and size of packed bytes, and the position in them.
pub struct Packed(pub u64, pub i64, pub Ptr);

/// Some numbers that have `native` bytes each here and `external` in external32, where they are big-endian.
struct Numbers {
    basic: Basic,
    native: usize,
    external: usize,
    count: usize,
}

/// Visits the numbers of `count` elements, in the order they are packed.
fn each_number(datatype: &Datatype, count: usize, visit: &mut dyn FnMut(Numbers)) {
    let bytes = datatype.size() * count;
    match (datatype.element(), datatype.contents()) {
        _ if bytes == 0 => {}
        (Some(basic), _) => match basic.family() {
            Family::Pair(value, index) => (0..bytes / basic.size())
                .flat_map(|_| [value, index])
                .for_each(|member| each_number(&member.into(), 1, visit)),
            _ => {
                let native = basic.format().size();
                let external = match basic {
                    Basic::Aint32 => 8,
                    Basic::Long | Basic::UnsignedLong => 4,
                    Basic::Wchar => 2,
                    _ => native,
                };
                visit(Numbers { basic, native, external, count: bytes / native });
            }
        },
        (None, Some(contents)) if contents.combiner == Combiner::Struct => {
            for _ in 0..count {
                for (field, &length) in contents.datatypes.iter().zip(&contents.integers[1..]) {
                    each_number(field, length as usize, visit);
                }
            }
        }
        (None, contents) => {
            if let Some(inner) = contents.and_then(|contents| contents.datatypes.first()) {
                each_number(inner, bytes / inner.size(), visit);
            }
        }
    }
}

fn external_size(datatype: &Datatype, count: usize) -> Result<usize> {
    pack_size(count, datatype)?;
    let mut size = 0;
    each_number(datatype, count.min(1), &mut |numbers| size += numbers.external * numbers.count);
    Ok(size * count)
}

/// Rewrites the packed bytes of `buffer`'s elements, to external32 or from it.
fn convert(buffer: &Buffer, mut from: &[u8], outward: bool, len: usize) -> Result<Vec<u8>> {
    let (mut converted, mut misfit) = (reserve(len)?, None);
    each_number(buffer.datatype(), buffer.count(), &mut |Numbers { basic, native, external, count }| {
        let (old, new) = if outward { (native, external) } else { (external, native) };
        let signed = matches!(basic.format(), Format::I32 | Format::I64) && basic != Basic::Wchar;
        // The byte that lengthens a little-endian number without changing its value.
        let filler = |number: &[u8]| if signed && number[number.len() - 1] >= 0x80 { 0xff } else { 0 };
        let numbers;
        (numbers, from) = from.split_at(old * count);
        for number in numbers.chunks_exact(old) {
            let mut little = [0; 16];
            little[..old].copy_from_slice(number);
            if !outward {
                little[..old].reverse();
            }
            if old != new {
                let before = filler(&little[..old]);
                little[old..].fill(before);
                if little[new..].iter().any(|&byte| byte != filler(&little[..new])) {
                    misfit.get_or_insert((basic, i128::from_le_bytes(little) as i64, new));
                }
            }
            if outward {
                little[..new].reverse();
            }
            converted.extend_from_slice(&little[..new]);
        }
    });
    let Some((basic, value, bytes)) = misfit else { return Ok(converted) };
    let (name, place) = (basic.name(), if outward { "in external32" } else { "in this program" });
    bail!(Conversion, "{value} does not fit the {bytes} bytes that {name} has {place}; use MPI_INT64_T")
}

fn zeroed(len: usize) -> Result<Vec<u8>> {
    let mut bytes = reserve(len)?;
    bytes.resize(len, 0);
    Ok(bytes)
}

/// Lends `bytes` to `step` as a buffer.
fn as_buffer(bytes: &mut [u8], step: impl FnOnce(&Buffer) -> Result<usize>) -> Result<usize> {
    // SAFETY: the bytes are borrowed exclusively, and packing keeps no buffer.
    step(&Buffer::bytes(unsafe { Region::heap(bytes.as_mut_ptr(), bytes.len()) }))
}

impl Binding {
    /// Runs `step` on the packed bytes and the position, and stores the new position that it returns.
    fn advance(
        &self,
        Packed(address, size, position): Packed,
        step: &mut dyn FnMut(Region, i64) -> Result<usize>,
    ) -> Result<()> {
        let moved = step(self.bytes(address, size)?.hull(), self.guest.get(position)?)?;
        self.guest.put_size(position, moved)
    }

    pub fn pack(&self, data: Data, packed: Packed, comm: u32) -> Result<()> {
        self.comm(comm)?;
        let buffer = self.buffer(data)?;
        self.advance(packed, &mut |region, position| buffer.pack_into(region, position))
    }

    pub fn unpack(&self, packed: Packed, data: Data, comm: u32) -> Result<()> {
        self.comm(comm)?;
        let buffer = self.buffer(data)?;
        self.advance(packed, &mut |region, position| buffer.unpack_from(region, position))
    }

    pub fn pack_size(&self, count: i64, datatype: u32, comm: u32, out: Ptr) -> Result<()> {
        self.comm(comm)?;
        self.guest.put_size(out, pack_size(guest::count(count)?, &self.datatype(datatype)?)?)
    }

    fn check_datarep(&self, datarep: Ptr) -> Result<()> {
        if self.guest.string(datarep, 11)? != b"external32" {
            bail!(Datarep, "the only data representation is \"external32\"");
        }
        Ok(())
    }

    pub fn pack_external(&self, datarep: Ptr, data: Data, packed: Packed) -> Result<()> {
        self.check_datarep(datarep)?;
        let buffer = self.buffer(data)?;
        let mut native = zeroed(buffer.len())?;
        buffer.pack(0, &mut native);
        let mut external =
            convert(&buffer, &native, true, external_size(buffer.datatype(), buffer.count())?)?;
        self.advance(packed, &mut |region, position| {
            as_buffer(&mut external, |bytes| bytes.pack_into(region, position))
        })
    }

    pub fn unpack_external(&self, datarep: Ptr, packed: Packed, data: Data) -> Result<()> {
        self.check_datarep(datarep)?;
        let buffer = self.buffer(data)?;
        let mut external = zeroed(external_size(buffer.datatype(), buffer.count())?)?;
        self.advance(packed, &mut |region, position| {
            as_buffer(&mut external, |bytes| bytes.unpack_from(region, position))
        })?;
        buffer.unpack(0, &convert(&buffer, &external, false, buffer.len())?);
        Ok(())
    }

    pub fn pack_external_size(&self, datarep: Ptr, count: i64, datatype: u32, out: Ptr) -> Result<()> {
        self.check_datarep(datarep)?;
        self.guest.put_size(out, external_size(&self.datatype(datatype)?, guest::count(count)?)?)
    }
}
