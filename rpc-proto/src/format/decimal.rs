//! Exact conversion of a double to decimal digits, rounded half to even.

use super::Sink;
use super::digits::{Digits, POWERS_OF_TEN, ShortDigits, digit_count};
use super::power::{Approximation, POWERS_OF_FIVE};

/// A finite magnitude: `mantissa * 2^exponent`, with the mantissa odd, or both zero.
#[derive(Clone, Copy)]
pub(super) struct Binary {
    mantissa: u64,
    exponent: i32,
}

/// Where digits are cut off.
#[derive(Clone, Copy)]
pub(super) enum Keep {
    /// This many after the point.
    Places(u32),
    /// This many in all; at least one.
    Significant(u32),
}

impl Binary {
    #[inline]
    pub fn new(bits: u64) -> Self {
        let fraction = bits & ((1 << 52) - 1);
        let (mantissa, exponent) = match (bits >> 52) as i32 & 0x7ff {
            0 if fraction == 0 => (0, -64),
            0 => (fraction, -1074),
            biased => (fraction | 1 << 52, biased - 1075),
        };
        let zeros = mantissa.trailing_zeros();
        Self {
            mantissa: mantissa.wrapping_shr(zeros),
            exponent: exponent + zeros as i32,
        }
    }

    /// The rounded value as `digits * 10^scale`, if the digits fit and 128 bits decide them.
    #[inline(always)]
    pub fn round_short(self, keep: Keep) -> Option<(u64, i32)> {
        if self.mantissa == 0 {
            return Some((0, 0));
        }
        let mut places = match keep {
            // A value has no more decimal places than binary ones.
            Keep::Places(places) => (places as i32).min(-self.exponent).max(0),
            Keep::Significant(count @ ..=18) => {
                let top_bit = self.exponent + 63 - self.mantissa.leading_zeros() as i32;
                // floor(top_bit * log10(2)): the decimal exponent, or one less.
                count as i32 - 1 - ((top_bit * 78_913) >> 18)
            }
            Keep::Significant(_) => return None,
        };
        loop {
            let digits = self.scaled(places)?;
            match keep {
                Keep::Significant(count) if digit_count(digits) > count as usize => places -= 1,
                _ => return Some((digits, -places)),
            }
        }
    }

    /// The integer nearest to `self * 10^places`.
    #[cfg_attr(gpu, inline(never))]
    #[cfg_attr(not(gpu), inline(always))]
    pub fn scaled(self, places: i32) -> Option<u64> {
        let Some(&five) = POWERS_OF_FIVE.get(places as usize) else {
            let near = Approximation::times_power_of_ten(self.mantissa, places)?;
            return near.round(
                u32::try_from(-near.exponent - self.exponent)
                    .ok()
                    .filter(|&shift| shift >= 64)?,
            );
        };
        let shift = self.exponent + places;
        let product = u128::from(self.mantissa) * u128::from(five);
        if shift >= 0 {
            let product = u64::try_from(product).ok()?;
            return (shift as u32 <= product.leading_zeros())
                .then(|| product.wrapping_shl(shift as u32));
        }
        // The product is odd and under 2^117, so only a shift by one can meet a tie.
        let halves = product >> (-shift - 1).min(127);
        let tie_to_even = shift == -1 && halves & 2 == 0;
        u64::try_from((halves + u128::from(!tie_to_even)) >> 1).ok()
    }
}

const LIMB: u32 = 1_000_000_000;
const LIMB_DIGITS: usize = 9;

/// Every digit of a double. The longest, `(2^53 - 1) * 5^1074`, has 767.
pub struct ExactDecimal {
    /// Base 10^9, least significant first. Those from `len` on are zero.
    limbs: [u32; 86],
    len: usize,
}

impl ExactDecimal {
    pub const ZERO: Self = Self {
        limbs: [0; 86],
        len: 0,
    };

    /// Fills a `ZERO` with `mantissa * 2^exponent`, which is not zero and has at most 774 digits.
    /// Returns how many of them stand before the point.
    #[inline(never)]
    pub fn set(&mut self, mantissa: u64, exponent: i32) -> i32 {
        self.multiply_add(0, 1, mantissa);
        // m * 2^-k is m * 5^k * 10^-k.
        let mut left = exponent.unsigned_abs();
        while left != 0 {
            let (step, factor) = if exponent < 0 {
                (left.min(14), POWERS_OF_FIVE[left.min(14) as usize])
            } else {
                (left.min(33), 1 << left.min(33))
            };
            self.multiply_add(0, factor, 0);
            left -= step;
        }
        self.count() as i32 + exponent.min(0)
    }

    /// Each digit's value, most significant first.
    #[inline]
    pub fn digits(&self) -> impl Iterator<Item = u8> {
        (0..self.count()).rev().map(|place| {
            let unit = (POWERS_OF_TEN[place % LIMB_DIGITS] as u32).max(1);
            (self.limb(place / LIMB_DIGITS) / unit % 10) as u8
        })
    }

    /// Fills a `ZERO` with the rounded digits of a value that is not zero, and returns their scale.
    pub(super) fn round(&mut self, value: Binary, keep: Keep) -> i32 {
        self.set(value.mantissa, value.exponent);
        let scale = value.exponent.min(0);
        let dropped = match keep {
            Keep::Places(places) => (scale.unsigned_abs() as usize).saturating_sub(places as usize),
            Keep::Significant(count) => self.count().saturating_sub(count as usize),
        };
        self.round_off(dropped);
        if self.len == 0 { 0 } else { scale }
    }

    /// Multiplies the limbs from `first` on by a factor under 2^34, and adds `carry` to them.
    #[inline(never)]
    fn multiply_add(&mut self, first: usize, factor: u64, mut carry: u64) {
        for (index, limb) in self.limbs.iter_mut().enumerate().skip(first) {
            if index >= self.len {
                if carry == 0 {
                    break;
                }
                self.len = index + 1;
            }
            let product = u64::from(*limb) * factor + carry;
            *limb = (product % u64::from(LIMB)) as u32;
            carry = product / u64::from(LIMB);
        }
    }

    fn limb(&self, index: usize) -> u32 {
        self.limbs.get(index).copied().unwrap_or(0)
    }

    /// Rounds to a multiple of `10^dropped`.
    fn round_off(&mut self, dropped: usize) {
        let Some(last) = dropped.checked_sub(1) else {
            return;
        };
        // The limb that holds the first dropped digit, and the unit to round it to.
        let index = last / LIMB_DIGITS;
        let unit = (POWERS_OF_TEN[last % LIMB_DIGITS + 1] as u32).max(1);
        let limb = self.limb(index);
        let rest = limb % unit;
        let kept = if unit == LIMB {
            self.limb(index + 1)
        } else {
            limb / unit
        };
        let mut above_tie = kept & 1 == 1;
        for lower in self.limbs.iter_mut().take(index) {
            above_tie |= *lower != 0;
            *lower = 0;
        }
        if let Some(limb) = self.limbs.get_mut(index) {
            *limb -= rest;
        }
        if rest + u32::from(above_tie) > unit / 2 {
            self.multiply_add(index, 1, unit.into());
        }
        while self.len != 0 && self.limb(self.len - 1) == 0 {
            self.len -= 1;
        }
    }
}

impl Digits for ExactDecimal {
    #[inline(never)]
    fn count(&self) -> usize {
        let top = self.len.saturating_sub(1);
        top * LIMB_DIGITS + digit_count(self.limb(top).into())
    }

    fn trailing_zeros(&self) -> usize {
        match self.limbs.iter().position(|&limb| limb != 0) {
            Some(at) => at * LIMB_DIGITS + ShortDigits::new(self.limb(at).into()).trailing_zeros(),
            None => 1,
        }
    }

    #[inline(never)]
    fn write(&self, mut from: usize, to: usize, sink: &mut impl Sink) {
        let count = self.count();
        while from < to {
            let place = count - 1 - from;
            let digits = ShortDigits::new(self.limb(place / LIMB_DIGITS).into());
            let text = digits.last(place % LIMB_DIGITS + 1);
            let text = text.get(..to - from).unwrap_or(text);
            sink.write(text);
            from += text.len();
        }
    }
}
