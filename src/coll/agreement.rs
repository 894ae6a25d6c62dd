//! Makes the ranks of a reduction cut its data alike, or find out that they would not.
//!
//! A custom operation takes whole elements of each rank's own datatype, and each rank of an irregular
//! reduce_scatter has its own list of shares. Algorithms are chosen, and cut, by both. So both go into the
//! fingerprint, which a rank compares with its own before it uses a byte from another.

use super::{Collective, Kind};
use crate::buffer::Slice;
use crate::op::Reduction;

/// Up to this many bytes, a custom operation's data is not cut, so that ranks may use any types for it. No
/// segment is shorter.
pub const LONGEST_UNCUT: usize = 4096;

/// The greatest prime of 16 bits, and a primitive root of it. Two lists hash differently if they differ in one
/// length, or by a length that has moved from one share to another, unless by a multiple of the prime.
const PRIME: u32 = 65_521;
const BASE: u32 = 17;

/// Gives the call's `unit` and [`Fingerprint::cuts`](crate::fingerprint::Fingerprint::cuts), for its input `vector`.
#[inline(always)]
pub fn settle_cuts(
    arguments: &Collective,
    size: usize,
    vector: Slice,
    reduction: &Reduction,
) -> (usize, u16) {
    // The signature says which predefined type it is.
    if reduction.is_predefined() && !arguments.irregular {
        return (if vector.is_empty() { 1 } else { reduction.unit() }, 0);
    }
    settle_uneven_cuts(arguments, size, vector, reduction)
}

fn settle_uneven_cuts(
    arguments: &Collective,
    size: usize,
    vector: Slice,
    reduction: &Reduction,
) -> (usize, u16) {
    let (total, element) = (vector.len(), vector.buffer().datatype().size());
    let counts = if arguments.irregular { &arguments.counts[..] } else { &[] };
    let shares = || counts.iter().map(|count| count * element);
    let (unit, seed) = match total {
        0 => (1, 0),
        _ if reduction.is_predefined() => (reduction.unit(), 0),
        1..=LONGEST_UNCUT if arguments.kind != Kind::ReduceScatter => (total, 0),
        1..=LONGEST_UNCUT if arguments.irregular => (shares().fold(0, gcd), 0),
        1..=LONGEST_UNCUT => (total / size, 0),
        _ => (reduction.unit(), reduction.unit()),
    };
    let residue = |len: usize| len as u32 % PRIME;
    (unit, shares().fold(residue(seed), |hash, len| (hash * BASE + residue(len)) % PRIME) as u16)
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
