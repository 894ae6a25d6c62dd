//! C's `long double` in wasm: IEEE 754 binary128, in software.

use super::kernels::Ordered;
use rustc_apfloat::{Float, ieee};
use std::ops::{Add, Mul, Sub};

const SIGN: u128 = 1 << 127;
const INFINITY: u128 = 0x7fff << 112;
const NAN: u128 = INFINITY | 1 << 111;

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Quad(u128);

impl Quad {
    fn unpacked(self) -> ieee::Quad {
        ieee::Quad::from_bits(self.0)
    }

    fn negated(self) -> Self {
        Self(self.0 ^ SIGN)
    }

    fn is_nan(self) -> bool {
        self.0 & !SIGN > INFINITY
    }

    /// Ascends with the value, with −0 just below +0.
    fn key(self) -> u128 {
        if self.0 & SIGN == 0 { self.0 | SIGN } else { !self.0 }
    }

    #[inline(never)]
    fn extreme(self, other: Self, lower: bool) -> Self {
        match (self.key() < other.key()) == lower {
            _ if self.is_nan() || other.is_nan() => Self(NAN),
            true => self,
            false => other,
        }
    }
}

impl PartialEq for Quad {
    fn eq(&self, other: &Self) -> bool {
        !self.is_nan() && (self.0 == other.0 || (self.0 | other.0) & !SIGN == 0)
    }
}

impl Ordered for Quad {
    fn least(self, other: Self) -> Self {
        self.extreme(other, true)
    }

    fn greatest(self, other: Self) -> Self {
        self.extreme(other, false)
    }
}

impl Add for Quad {
    type Output = Self;

    #[inline(never)]
    fn add(self, other: Self) -> Self {
        Self((self.unpacked() + other.unpacked()).value.to_bits())
    }
}

impl Sub for Quad {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.add(other.negated())
    }
}

impl Mul for Quad {
    type Output = Self;

    #[inline(never)]
    fn mul(self, other: Self) -> Self {
        Self((self.unpacked() * other.unpacked()).value.to_bits())
    }
}
