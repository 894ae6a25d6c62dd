//! The buffers of a `v` or `w` call: one for each rank.

use super::{Buffer, reach};
use crate::datatype::{Datatype, MAX_BYTES};
use crate::memory::Region;
use crate::{Class, Error, Result, bail};

#[derive(Clone)]
pub struct Parts(Vec<Buffer>);

impl Parts {
    /// Part `i` has `counts[i]` elements and starts `displs[i]` extents after byte `origin`.
    pub fn new(
        region: Region,
        origin: i64,
        counts: &[usize],
        displs: &[i64],
        datatype: &Datatype,
    ) -> Result<Self> {
        if displs.len() != counts.len() {
            bail!(
                Arg,
                "there are {} counts but {} displacements; each rank needs one of each",
                counts.len(),
                displs.len()
            );
        }
        let mut parts = Vec::with_capacity(counts.len());
        for (rank, (&count, &displ)) in counts.iter().zip(displs).enumerate() {
            parts.push(part(region, origin, rank, count, (displ, Some(datatype.extent())), datatype)?);
        }
        Ok(Self(parts))
    }

    pub fn into_buffers(self) -> Vec<Buffer> {
        self.0
    }
}

/// The part of `rank`, which starts `displ` times `extent` bytes after byte `origin`, or else `displ` bytes.
#[inline(always)]
pub fn part(
    region: Region,
    origin: i64,
    rank: usize,
    count: usize,
    (displ, extent): (i64, Option<i64>),
    datatype: &Datatype,
) -> Result<Buffer> {
    let start = origin.saturating_add(scaled(displ, extent.unwrap_or(1)));
    Buffer::new(region, start, count, datatype).map_err(|error| {
        let reach = reach(start, count.min(MAX_BYTES), datatype);
        explain(error, (rank, count, displ), extent, reach.unwrap_or((start, start)), region.len())
    })
}

/// Wasm has no instruction that tells whether a product overflows, so only large factors are asked.
#[inline(always)]
fn scaled(displ: i64, extent: i64) -> i64 {
    let is_small = |factor| i32::try_from(factor).is_ok();
    if is_small(displ) && is_small(extent) { displ * extent } else { displ.saturating_mul(extent) }
}

#[cold]
fn explain(
    error: Error,
    (rank, count, displ): (usize, usize, i64),
    extent: Option<i64>,
    (low, high): (i64, i64),
    room: usize,
) -> Error {
    if error.class() != Class::Buffer {
        return Error::new(error.class(), format!("in rank {rank}'s part, {error}"));
    }
    let problem = if (0..room as i64).contains(&low) && high > low {
        format!("end at byte {high}")
    } else {
        format!("start at byte {low}")
    };
    let cure = match extent {
        Some(extent) => format!(
            "displacements count extents, and this type's is {extent} bytes. To interleave the parts, resize the type to the distance between their starts"
        ),
        None => "here displacements count bytes".into(),
    };
    let part = format!("a count of {count} at displacement {displ}");
    Error::new(Class::Buffer, format!("rank {rank}'s part would {problem} of {room} ({part}): {cure}"))
}
