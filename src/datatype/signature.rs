//! Type signatures: the sequence of basic types in a packed stream, whatever their layout.
//!
//! The hash is Σ (cᵢ − cᵢ₋₁)·Bⁱ modulo a prime, where cᵢ is the code of the type that packed byte `i`
//! belongs to. Only changes of type add to it, so a stream of one type hashes to its code at no cost.

use super::{Basic, Datatype, Family, Repr};
use std::fmt::Write;

const PRIME: u64 = (1 << 31) - 1;
/// A primitive root, so that no two positions of a buffer have the same weight.
const BASE: u64 = 742_938_285;

#[derive(Clone, Copy)]
pub(super) struct Hash {
    sum: u64,
    /// `BASE` to the number of bytes.
    weight: u64,
    /// The code of the last byte, or 0 if there is none.
    last: u64,
}

impl Hash {
    const EMPTY: Self = Self { sum: 0, weight: 1, last: 0 };

    fn uniform(basic: Basic, bytes: usize) -> Self {
        Self { sum: basic.code().into(), weight: BASE, last: basic.code().into() }.repeated(bytes)
    }

    fn then(self, next: Self) -> Self {
        if next.last == 0 {
            return self;
        }
        let sum = (self.sum + self.weight * (next.sum + PRIME - self.last)) % PRIME;
        Self { sum, weight: self.weight * next.weight % PRIME, last: next.last }
    }

    fn repeated(mut self, mut count: usize) -> Self {
        let mut all = Self::EMPTY;
        while count > 0 {
            if count % 2 == 1 {
                all = all.then(self);
            }
            (self, count) = (self.then(self), count / 2);
        }
        all
    }
}

impl Basic {
    /// The type of all the data that has this [`Datatype::signature`], if it has just one.
    pub fn from_signature(signature: u32) -> Option<Self> {
        Self::from_code(signature.checked_sub(1)?.try_into().ok()?)
    }
}

impl Datatype {
    /// The basic type of all its data, if that is one type and no pair.
    #[inline]
    fn scalar(&self) -> Option<Basic> {
        self.element().filter(|basic| basic.summary().elements == 1)
    }

    /// The signature of a type that is not [`Self::scalar`] is some rounds of these `(count, type)` members.
    fn members(&self) -> impl Iterator<Item = (usize, Self)> {
        let (pair, blocks) = match &self.0 {
            Repr::Derived(derived) => (None, &derived.layout.blocks[..]),
            Repr::Basic((basic, _)) => match basic.family() {
                Family::Pair(value, index) => (Some([value, index]), &[][..]),
                _ => (None, &[][..]),
            },
        };
        let pair = pair.into_iter().flatten().map(|basic| (1, basic.into()));
        pair.chain(blocks.iter().map(|block| (block.length as usize, block.old.clone())))
    }

    fn rounds(&self) -> usize {
        self.derived().map_or(1, |derived| derived.layout.count as usize).max(1)
    }

    /// Splits the first `amount` of the repeated type, measured by `measure`, into whole rounds of types,
    /// which it gives to `whole` in order. Returns what is left over, inside a basic element.
    fn split(
        &self,
        amount: usize,
        measure: fn(&Self) -> usize,
        whole: &mut dyn FnMut(&Self, usize),
    ) -> (usize, Self) {
        let (mut inner, mut left) = (self.clone(), amount);
        while left > 0 && inner.size() > 0 {
            if let Some(basic) = inner.scalar() {
                inner = basic.into();
            }
            let round = measure(&inner) / inner.rounds();
            whole(&inner, left / round);
            left %= round;
            let next = inner.members().find(|(count, member)| {
                let all = count * measure(member);
                let passed = left >= all;
                if passed {
                    whole(member, count * member.rounds());
                    left -= all;
                }
                !passed
            });
            let Some((_, member)) = next else { break };
            inner = member;
        }
        (left, inner)
    }

    fn round_hash(&self) -> Hash {
        let compute = || match self.scalar() {
            Some(basic) => Hash::uniform(basic, self.size() / self.rounds()),
            None => self.members().fold(Hash::EMPTY, |hash, (count, member)| {
                hash.then(member.round_hash().repeated(count * member.rounds()))
            }),
        };
        self.derived().map_or_else(compute, |derived| *derived.hash.get_or_init(compute))
    }

    /// A hash of the basic types in the first `bytes` of this type, repeated. It is never 0.
    #[inline]
    pub fn signature(&self, bytes: usize) -> u32 {
        1 + match self.scalar() {
            Some(basic) if bytes > 0 => basic.code().into(),
            _ => self.mixed_signature(bytes),
        }
    }

    fn mixed_signature(&self, bytes: usize) -> u32 {
        let mut hash = Hash::EMPTY;
        let (left, last) = self.split(bytes, Self::size, &mut |inner, rounds| {
            hash = hash.then(inner.round_hash().repeated(rounds))
        });
        last.as_basic().map_or(hash, |basic| hash.then(Hash::uniform(basic, left))).sum as u32
    }

    /// Measures a prefix in another unit, unless it ends inside a basic element.
    fn convert(&self, amount: usize, from: fn(&Self) -> usize, to: fn(&Self) -> usize) -> Option<usize> {
        let mut total = Some(0usize);
        let (left, _) = self.split(amount, from, &mut |inner, rounds| {
            total =
                total.and_then(|total| total.checked_add((to(inner) / inner.rounds()).checked_mul(rounds)?));
        });
        total.filter(|_| left == 0)
    }

    /// `MPI_Get_elements`: the basic elements in the first `bytes` of this type, repeated. A pair counts
    /// as two. `None` if the bytes end inside an element.
    pub fn elements_in(&self, bytes: usize) -> Option<usize> {
        self.convert(bytes, Self::size, |inner| inner.summary().elements)
    }

    /// The inverse of [`Self::elements_in`], for `MPI_Status_set_elements`.
    pub fn bytes_in(&self, elements: usize) -> Option<usize> {
        self.convert(elements, |inner| inner.summary().elements, Self::size)
    }

    /// Some packed bytes of this type, as elements if they are whole ones: `3 × MPI_INT (12 bytes)`.
    pub fn amount_text(&self, bytes: usize) -> String {
        match self.count_in(bytes) {
            Some(count) => format!("{} ({bytes} bytes)", self.signature_text(count)),
            None => format!("{bytes} bytes"),
        }
    }

    /// The signature of `count` of this type, as in `3 × {MPI_CHAR, 2 × MPI_DOUBLE}`. Long ones are cut short.
    pub fn signature_text(&self, count: usize) -> String {
        let mut text = String::new();
        self.write_signature(count as u64, &mut text);
        text
    }

    fn write_signature(&self, count: u64, text: &mut String) {
        const LONGEST: usize = 120;
        if count == 0 || self.size() == 0 {
            return text.push_str("nothing");
        }
        let per_element = self.element().map_or(self.rounds(), |basic| self.size() / basic.size());
        let count = count.saturating_mul(per_element as u64);
        let mut members = self.members();
        if let (None, Some((length, only)), None) = (self.element(), members.next(), members.next()) {
            return only.write_signature(count.saturating_mul(length as u64), text);
        }
        if count > 1 {
            _ = write!(text, "{count} × ");
        }
        if let Some(basic) = self.element() {
            return text.push_str(basic.name());
        }
        for (index, (length, member)) in self.members().enumerate() {
            text.push_str(if index == 0 { "{" } else { ", " });
            if text.len() > LONGEST {
                text.push('…');
                break;
            }
            member.write_signature(length as u64, text);
        }
        text.push('}');
    }
}
