//! Signed fixed-point numbers of 256 bits, of which 224 are the fraction.

use core::ops::{Add, Mul, Neg, Sub};

use crate::math::float::{Float, Table};

/// In two's complement. Every operation wraps, and rounds down.
#[derive(Clone, Copy)]
pub struct Fixed {
    pub hi: u128,
    pub lo: u128,
}

impl Fixed {
    pub const ZERO: Self = Self { hi: 0, lo: 0 };
    pub const ONE: Self = Self { hi: 1 << 96, lo: 0 };

    /// For `|x| < 2^31`.
    #[inline(always)]
    pub fn of(x: f64) -> Self {
        let (significand, binade) = significand_and_binade(x);
        let top = u128::from(significand) << 74;
        let magnitude = match (30 - binade) as u32 {
            shift @ 0..128 => Self {
                hi: top >> shift,
                lo: top.unbounded_shl(128 - shift),
            },
            shift => Self {
                hi: 0,
                lo: top.unbounded_shr(shift - 128),
            },
        };
        if x < 0.0 { -magnitude } else { magnitude }
    }

    /// The sum of a constant's four parts.
    #[inline(always)]
    pub fn constant(table: &Table) -> Self {
        let part = |index: usize| Self::of(table.double[index]);
        part(0) + part(1) + part(2) + part(3)
    }

    #[inline(always)]
    pub fn is_negative(self) -> bool {
        (self.hi as i128) < 0
    }

    /// To within 2^-22.
    #[inline(always)]
    pub fn rough(self) -> f64 {
        (self.hi >> 64) as i64 as f64 * f64::power_of_two(-32)
    }

    #[inline(always)]
    pub fn times_integer(self, n: u64) -> Self {
        let (lo, carry) = self.lo.carrying_mul(n.into(), 0);
        let hi = self.hi.wrapping_mul(n.into()).wrapping_add(carry);
        Self { hi, lo }
    }

    /// For a number that is not negative.
    pub const fn over(self, n: u64) -> Self {
        let n = n as u128;
        let upper = (self.hi % n) << 64 | self.lo >> 64;
        let lower = (upper % n) << 64 | self.lo as u64 as u128;
        Self {
            hi: self.hi / n,
            lo: (upper / n) << 64 | (lower / n),
        }
    }

    /// The nearest multiple of 2^-140.
    #[inline(always)]
    pub fn snap(self) -> Self {
        let Self { hi, lo } = self + Self { hi: 0, lo: 1 << 83 };
        let lo = lo >> 84 << 84;
        Self { hi, lo }
    }

    /// The nearest float to `self * 2^k`, where `|self| >= 2^-96`, and the product is at least a quarter
    /// of the least subnormal.
    #[inline(always)]
    pub fn round<F: Float>(self, k: i32) -> F {
        let Self { hi, lo } = if self.is_negative() { -self } else { self };
        let zeros = hi.leading_zeros() & 127;
        let top = hi << zeros | lo.unbounded_shr(128 - zeros);
        // The last bit stands for all those below it, and there is room above for a carry.
        let top = top >> 2 | u128::from(top & 3 != 0 || lo << zeros != 0);
        let binade = k + 31 - zeros as i32;
        let least = binade.max(1 - F::MAX_EXPONENT);
        let dropped = (125 - F::FRACTION_BITS + least - binade) & 127;
        let kept = (top + (1 << dropped >> 1) - 1 + (top >> dropped & 1)) >> dropped;
        // The leading bit of a normal number carries into the exponent.
        let bits = (((least + F::MAX_EXPONENT - 1) as u64) << F::FRACTION_BITS) + kept as u64;
        let magnitude = F::with_bits(bits.min(F::INFINITY.bits()));
        if self.is_negative() {
            -magnitude
        } else {
            magnitude
        }
    }
}

/// A normal `|x|` is the first times `2^(binade - 52)`.
#[inline(always)]
pub fn significand_and_binade(x: f64) -> (u64, i32) {
    let bits = x.abs().to_bits();
    (bits & ((1 << 52) - 1) | 1 << 52, (bits >> 52) as i32 - 1023)
}

impl Add for Fixed {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let (lo, carry) = self.lo.overflowing_add(other.lo);
        let hi = self.hi.wrapping_add(other.hi).wrapping_add(carry.into());
        Self { hi, lo }
    }
}

impl Sub for Fixed {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        let (lo, borrow) = self.lo.overflowing_sub(other.lo);
        let hi = self.hi.wrapping_sub(other.hi).wrapping_sub(borrow.into());
        Self { hi, lo }
    }
}

impl Neg for Fixed {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self::ZERO - self
    }
}

impl Mul for Fixed {
    type Output = Self;
    #[inline(never)]
    fn mul(self, other: Self) -> Self {
        let (_, carry) = self.lo.carrying_mul(other.lo, 0);
        let (second, first_carry) = self.lo.carrying_mul(other.hi, carry);
        let (second, second_carry) = self.hi.carrying_mul(other.lo, second);
        let (lo, hi) = (self.hi).carrying_mul_add(other.hi, first_carry, second_carry);
        // That took a negative factor for 2^256 more than it is.
        let excess = |a: Self, b: Self| if a.is_negative() { b } else { Self::ZERO };
        let upper = Self { hi, lo } - excess(self, other) - excess(other, self);
        Self {
            hi: upper.hi << 32 | upper.lo >> 96,
            lo: upper.lo << 32 | second >> 96,
        }
    }
}
