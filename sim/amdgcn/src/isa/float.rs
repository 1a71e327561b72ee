//! Operations on floats that the host lacks, or whose NaNs or zeros it treats otherwise.

use std::sync::LazyLock;

use gpuc_softfloat::{Format, Rounding};
use num_bigint::BigInt;

/// A NaN keeps its sign and its payload.
pub fn widen(half: u16) -> f64 {
    let (value, bits) = (Format::HALF.decode(half.into()), u64::from(half));
    match value.is_nan() {
        true => f64::from_bits(bits >> 15 << 63 | 0xfff << 51 | (bits & 0x3ff) << 42),
        false => value,
    }
}

pub fn narrow(value: f64, rounding: Rounding) -> u16 {
    let bits = value.to_bits();
    match value.is_nan() {
        true => (bits >> 63 << 15 | 0x7e00 | bits >> 42 & 0x3ff) as u16,
        false => Format::HALF.encode(value, rounding) as u16,
    }
}

/// The bit that makes a NaN quiet.
#[inline(always)]
fn quiet_bit(format: Format) -> u64 {
    1 << (format.infinity().trailing_zeros() - 1)
}

/// The number of a value's class. The NaNs come first, and then the numbers from the least up.
#[inline(always)]
pub fn class(format: Format, bits: u64) -> u32 {
    let magnitude = bits & (format.sign() - 1);
    let from_zero = match magnitude {
        _ if magnitude > format.infinity() => return (bits & quiet_bit(format) != 0).into(),
        _ if magnitude == format.infinity() => 3,
        _ if magnitude & format.infinity() != 0 => 2,
        _ => u32::from(magnitude != 0),
    };
    if bits & format.sign() == 0 {
        6 + from_zero
    } else {
        5 - from_zero
    }
}

/// The lesser or the greater, as in IEEE mode: a quiet NaN is ignored, and a signalling one is not.
#[inline(always)]
pub fn extreme(format: Format, is_max: bool, a: u64, b: u64) -> u64 {
    let order = |bits: u64| match (bits & (format.sign() - 1)) as i64 {
        magnitude if bits & format.sign() != 0 => !magnitude,
        magnitude => magnitude,
    };
    match (class(format, a), class(format, b)) {
        (0, _) => a | quiet_bit(format),
        (_, 0) => b | quiet_bit(format),
        (1, _) => b,
        (_, 1) => a,
        _ if (order(a) > order(b)) == is_max => a,
        _ => b,
    }
}

/// With a NaN, it is the least of the three.
pub fn median(format: Format, values: [u64; 3]) -> u64 {
    let ([a, b, c], min) = (values, |a, b| extreme(format, false, a, b));
    match values.iter().any(|&it| class(format, it) < 2) {
        true => min(min(a, b), c),
        false => extreme(format, true, min(a, b), min(extreme(format, true, a, b), c)),
    }
}

pub fn flush(value: f32) -> f32 {
    f32::from_bits(Format::SINGLE.flush(value.to_bits().into()) as u32)
}

pub fn ldexp(value: f64, exponent: i32) -> f64 {
    match exponent {
        -1022..=1023 => value * f64::from_bits(((exponent + 1023) as u64) << 52),
        _ => f64::from_bits(Format::DOUBLE.scale(value, exponent, Rounding::NearestEven)),
    }
}

/// An infinity or a NaN comes back as it is, with an exponent of zero.
pub fn frexp(value: f64) -> (f64, i32) {
    if value == 0.0 || !value.is_finite() {
        return (value, 0);
    }
    let lift = if value.is_subnormal() { 64 } else { 0 };
    let bits = ldexp(value, lift).to_bits();
    let fraction = f64::from_bits(bits & !(0x7ff << 52) | 1022 << 52);
    (fraction, (bits >> 52 & 0x7ff) as i32 - 1022 - lift)
}

/// It is below 1 in a format with this epsilon.
pub fn fract(value: f64, epsilon: f64) -> f64 {
    match value - value.floor() {
        part if part > 1.0 - epsilon / 2.0 => 1.0 - epsilon / 2.0,
        part => part,
    }
}

/// The sine of so many turns. It is exact at each quarter.
pub fn sine(turns: f64) -> f64 {
    let part = if turns.abs() <= 0.5 {
        turns
    } else {
        turns - turns.round()
    };
    let nearest = part.abs().min(0.5 - part.abs());
    (nearest * std::f64::consts::TAU).sin() * part.signum()
}

/// The 53 bits of 2/π that the reduction of `angle` needs as its part with this index.
pub fn part_of_two_over_pi(angle: f64, index: u32) -> f64 {
    const KNOWN_BITS: u32 = 1201;
    static DIGITS: LazyLock<BigInt> = LazyLock::new(|| {
        let precision = KNOWN_BITS + 64;
        let arctan_of_inverse = |x: i32| -> BigInt {
            let first = (BigInt::from(1) << precision) / x;
            let powers = std::iter::successors(Some(first), |it| Some(it / -(x * x)));
            (powers.zip(0..precision / 4))
                .map(|(power, n)| power / (2 * n + 1))
                .sum()
        };
        // Machin's formula.
        let pi = 16 * arctan_of_inverse(5) - 4 * arctan_of_inverse(239);
        (BigInt::from(2) << (precision + KNOWN_BITS)) / pi
    });
    let exponent = (angle.to_bits() >> 52) as u32 & 0x7ff;
    let skipped = (index & 31) * 53 + exponent.saturating_sub(1077);
    let bit = |at: u32| {
        KNOWN_BITS
            .checked_sub(at + 1)
            .is_some_and(|it| DIGITS.bit(it.into()))
    };
    let part = (skipped..skipped + 53).fold(0, |all, at| all << 1 | u64::from(bit(at)));
    let scale = if exponent >= 1968 { 128 } else { 0 } - 53 - skipped as i32;
    f64::from_bits(Format::DOUBLE.scale(part as f64, scale, Rounding::Zero))
}

/// gfx942's floats of 8 bits, with so many bits of fraction. They have no infinity or negative zero,
/// and the bits of the latter are their NaN.
#[derive(Clone, Copy)]
pub struct Float8(pub u32);

impl Float8 {
    const NAN: u8 = 0x80;

    pub fn decode(self, bits: u8) -> f32 {
        let (magnitude, bias) = (u32::from(bits & 0x7f), 1 << (6 - self.0));
        let scale = (magnitude >> self.0).saturating_sub(1);
        let significand = magnitude - (scale << self.0);
        let value = ldexp(significand.into(), scale as i32 + 1 - bias - self.0 as i32) as f32;
        match bits {
            Self::NAN => f32::from_bits(0xffc0_0000),
            0x81.. => -value,
            _ => value,
        }
    }

    /// To the nearest. What overflows becomes the NaN.
    pub fn encode(self, value: f32) -> u8 {
        let (magnitude, greatest) = (value.abs(), self.decode(0x7f));
        let midway_above = |bits: u8| match bits {
            0x7f => greatest + (greatest - self.decode(0x7e)) / 2.0,
            _ => (self.decode(bits) + self.decode(bits + 1)) / 2.0,
        };
        let rounds_to = |&bits: &u8| {
            magnitude < midway_above(bits) || magnitude == midway_above(bits) && bits % 2 == 0
        };
        match (0..0x80).find(rounds_to) {
            Some(bits) if value < 0.0 && bits != 0 => bits | 0x80,
            bits => bits.unwrap_or(Self::NAN),
        }
    }
}
