//! Multiplication by any power of ten that a double needs, to about 116 bits.
//!
//! That decides nearly every rounding, in printing and in `strtod`, from a table of 432 bytes.

use super::digits::powers;

pub(super) const POWERS_OF_FIVE: [u64; STEP + 1] = powers(5);

/// The largest power of five in a `u64`.
const STEP: usize = 27;
/// The table reaches this many steps to each side of 1.
const REACH: usize = 13;

/// The top 128 bits of `5^(STEP * (index - REACH))`. Each of the 351 truncations on the way to the
/// far ends loses under 2^-126 of the value.
const COARSE: [u128; 2 * REACH + 1] = {
    let mut table = [1 << 127; 2 * REACH + 1];
    let (mut up, mut down, mut power) = (1u128 << 127, 1u128 << 127, 1);
    while power <= STEP * REACH {
        up = (up >> 3) * 5 + (up & 7) * 5 / 8;
        up <<= up.leading_zeros();
        let shift = (down / 5).leading_zeros();
        down = ((down / 5) << shift) + ((down % 5) << shift) / 5;
        if power % STEP == 0 {
            table[REACH + power / STEP] = up;
            table[REACH - power / STEP] = down;
        }
        power += 1;
    }
    table
};

/// `top * 2^exponent`, with the highest bit of `top` set.
#[derive(Clone, Copy, Debug)]
pub struct Approximation {
    pub top: u128,
    pub exponent: i32,
}

impl Approximation {
    /// The true `top` is at least ours, and exceeds it by less than this.
    pub const ERROR: u128 = 1 << 12;

    /// `mantissa * 10^power`, for a mantissa that is not zero and a power in `-351..378`.
    #[cfg_attr(gpu, inline(never))]
    #[cfg_attr(not(gpu), inline)]
    pub fn times_power_of_ten(mantissa: u64, power: i32) -> Option<Self> {
        let offset = power.wrapping_add((STEP * REACH) as i32) as u32;
        let fine = offset % STEP as u32;
        let coarse = Self {
            top: *COARSE.get((offset / STEP as u32) as usize)?,
            // 152,170 / 2^16 is log2(5), closely enough for the floor to be right in this range.
            exponent: (((power - fine as i32) * 152_170) >> 16) - 127 + power,
        };
        Some(coarse.times(POWERS_OF_FIVE[fine as usize]).times(mantissa))
    }

    #[cfg_attr(gpu, inline(never))]
    #[cfg_attr(not(gpu), inline)]
    fn times(self, factor: u64) -> Self {
        let zeros = factor.leading_zeros();
        let factor = u128::from(factor.wrapping_shl(zeros));
        let top = (self.top >> 64) * factor + ((u128::from(self.top as u64) * factor) >> 64);
        let short = (!top >> 127) as u32;
        Self {
            top: top << short,
            exponent: self.exponent + 64 - (zeros + short) as i32,
        }
    }

    /// The nearest integer to `top / 2^shift`, unless it is too close to a tie to tell.
    /// `shift` is at least 64.
    #[inline]
    pub fn round(self, shift: u32) -> Option<u64> {
        let halves = |top: u128| top.checked_shr(shift.wrapping_sub(1)).unwrap_or(0);
        let low = (halves(self.top - 1) + 1) >> 1;
        let high = (halves(self.top.checked_add(Self::ERROR)?) + 1) >> 1;
        u64::try_from(low).ok().filter(|_| low == high)
    }
}
