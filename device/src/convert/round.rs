//! Rounding a binary number to a `float` or a `double`.

/// An IEEE binary format.
#[derive(Clone, Copy)]
pub struct Precision {
    fraction_bits: u32,
    exponent_bits: u32,
}

/// The bits of a magnitude, and whether it overflowed or underflowed on the way.
#[derive(Clone, Copy)]
pub struct Rounded {
    pub bits: u64,
    pub out_of_range: bool,
}

impl Rounded {
    #[inline]
    pub(super) fn in_range(bits: u64) -> Self {
        Self {
            bits,
            out_of_range: false,
        }
    }
}

impl Precision {
    pub const FLOAT: Self = Self {
        fraction_bits: 23,
        exponent_bits: 8,
    };
    pub const DOUBLE: Self = Self {
        fraction_bits: 52,
        exponent_bits: 11,
    };

    /// The bits of the smallest normal value.
    #[inline]
    pub(super) fn least_normal(self) -> u64 {
        1 << self.fraction_bits
    }

    #[inline]
    pub(super) fn infinity(self) -> u64 {
        self.sign() - self.least_normal()
    }

    #[inline]
    pub(super) fn sign(self) -> u64 {
        1 << (self.fraction_bits + self.exponent_bits)
    }

    /// The smallest subnormal is 2 to this power.
    #[inline]
    fn least_exponent(self) -> i32 {
        2 - (1 << (self.exponent_bits - 1)) - self.fraction_bits as i32
    }

    /// The finite value with these bits, as `mantissa * 2^exponent`.
    #[inline]
    pub(super) fn split(self, bits: u64) -> (u64, i32) {
        let above_least = (bits >> self.fraction_bits).saturating_sub(1);
        (
            bits - (above_least << self.fraction_bits),
            self.least_exponent() + above_least as i32,
        )
    }

    /// Values below this are tiny: even with no limit on the exponent they round to less than the
    /// smallest normal. As on x86, an underflow is a tiny value that is not exact.
    #[inline]
    pub(super) fn tiny_limit(self) -> (u64, i32) {
        (4 * self.least_normal() - 1, self.least_exponent() - 2)
    }

    /// Rounds `top * 2^exponent` half to even. The highest bit of `top` is set, and its lowest
    /// stands for any bits that were cut off below it.
    #[inline(never)]
    pub(super) fn round(self, top: u128, exponent: i32) -> Rounded {
        let normal_shift = 127 - self.fraction_bits as i32;
        let shift = normal_shift.max(self.least_exponent() - exponent) as u32;
        let halves = top.checked_shr(shift - 1).unwrap_or(0) as u64;
        let below_half = top.trailing_zeros() < shift - 1;
        let up = halves & 1 == 1 && (below_half || halves & 2 != 0);
        let above_least =
            ((exponent + shift as i32 - self.least_exponent()) as u64).min(1 << self.exponent_bits);
        // A carry out of the mantissa moves into the exponent, as it should.
        let bits = (above_least << self.fraction_bits) + (halves >> 1) + u64::from(up);
        let (limit, limit_exponent) = self.tiny_limit();
        let tiny = top
            .checked_shr((limit_exponent - exponent).max(0) as u32)
            .unwrap_or(0)
            < limit.into();
        Rounded {
            bits: bits.min(self.infinity()),
            out_of_range: bits >= self.infinity() || (tiny && top.trailing_zeros() < shift),
        }
    }
}
