//! Functions with exact results that the `libm` crate lacks, or that a GPU does in a few
//! instructions.

use core::cmp::Ordering;

use super::float::Float;

/// Rounds halves away from zero. Adding exactly a half would carry the number just below it to 1.
#[inline]
pub fn round<F: Float>(x: F) -> F {
    (x + next_down(F::HALF).copysign(x)).truncate()
}

/// `x` rounded to a whole number, or NaN if that does not fit in `width` bits. `direction` is one of
/// the `FP_INT_` numbers of `<math.h>`.
#[inline]
pub fn whole<F: Float>(x: F, direction: i32, width: u32, is_signed: bool) -> F {
    let rounded = match direction {
        0 => x.round_up(),
        1 => x.round_down(),
        2 => x.truncate(),
        3 => round(x),
        _ => x.round_even(),
    };
    // The power after the largest has the bits of infinity.
    let bits = width.min(F::MAX_EXPONENT as u32 + 2) as i32 - i32::from(is_signed);
    let limit = F::power_of_two(bits.min(F::MAX_EXPONENT + 1));
    let least = if is_signed { -limit } else { F::ZERO };
    if width != 0 && x.is_finite() && rounded >= least && rounded < limit {
        rounded
    } else {
        F::NAN
    }
}

/// `x * 2^power` by `scalbn`, or NaN if the power is a fraction.
#[inline]
pub fn scale_by_float<F: Float>(x: F, power: F, scalbn: impl Fn(F, i32) -> F) -> F {
    if power.round_even() != power {
        F::NAN
    } else if power.is_finite() {
        scalbn(x, (power.widen() as i32).clamp(-9999, 9999))
    } else {
        x * if power > F::ZERO { power } else { F::ZERO }
    }
}

#[inline]
pub fn next_up<F: Float>(x: F) -> F {
    if x.is_nan() || x == F::INFINITY {
        x + x
    } else if x < F::ZERO {
        F::with_bits(x.bits() - 1)
    } else {
        F::with_bits(x.abs().bits() + 1)
    }
}

#[inline]
pub fn next_down<F: Float>(x: F) -> F {
    -next_up(-x)
}

pub fn next_toward<F: Float>(x: F, target: f64) -> F {
    match x.widen().partial_cmp(&target) {
        Some(Ordering::Less) => next_up(x),
        Some(Ordering::Greater) => next_down(x),
        Some(Ordering::Equal) => F::of(target),
        None => x + F::of(target),
    }
}

/// IEEE 754's total order, as `x <= y`.
#[inline]
pub fn total_order<F: Float>(x: F, y: F) -> bool {
    let key = |x: F| x.abs().bits() as i64 ^ -i64::from(x.is_sign_negative());
    key(x) <= key(y)
}

/// Which of two numbers a member of the `fmaximum` family picks.
#[derive(Clone, Copy)]
pub enum Extreme {
    Least,
    Greatest,
    LeastMagnitude,
    GreatestMagnitude,
}

impl Extreme {
    /// NaN if either is. Negative zero is less than positive zero.
    #[inline]
    pub fn of<F: Float>(self, x: F, y: F) -> F {
        if x.is_nan() || y.is_nan() {
            return x + y;
        }
        let by_magnitude = matches!(self, Self::LeastMagnitude | Self::GreatestMagnitude);
        let x_is_less = if by_magnitude && x.abs() != y.abs() {
            x.abs() < y.abs()
        } else {
            total_order(x, y)
        };
        if x_is_less == matches!(self, Self::Least | Self::LeastMagnitude) {
            x
        } else {
            y
        }
    }

    /// NaN only if both are.
    #[inline]
    pub fn of_numbers<F: Float>(self, x: F, y: F) -> F {
        self.of(
            if x.is_nan() { y } else { x },
            if y.is_nan() { x } else { y },
        )
    }
}

fn quiet_bit<F: Float>() -> u64 {
    1 << (F::FRACTION_BITS - 1)
}

pub fn quiet<F: Float>(x: F) -> F {
    if x.is_nan() {
        F::with_bits(x.bits() | quiet_bit::<F>())
    } else {
        x
    }
}

pub fn payload<F: Float>(x: F) -> F {
    if x.is_nan() {
        F::of((x.bits() & (quiet_bit::<F>() - 1)) as f64)
    } else {
        -F::ONE
    }
}

/// The NaN with this payload, if there is one.
pub fn with_payload<F: Float>(payload: F, signalling: bool) -> Option<F> {
    let bits = payload.widen() as u64;
    let fits =
        bits as f64 == payload.widen() && !payload.is_sign_negative() && bits < quiet_bit::<F>();
    let fraction = if signalling {
        bits
    } else {
        bits | quiet_bit::<F>()
    };
    (fits && fraction != 0).then(|| F::with_bits(F::INFINITY.bits() | fraction))
}

/// `nan(tag)`. As in glibc, a tag that is a C integer becomes the payload.
pub fn tagged_nan<F: Float>(tag: &[u8]) -> F {
    let (digits, radix) = match tag {
        [b'0', b'x' | b'X', digits @ ..] => (digits, 16),
        [b'0', ..] => (tag, 8),
        _ => (tag, 10),
    };
    let number = digits.iter().try_fold(0u64, |number, &digit| {
        let digit = char::from(digit).to_digit(radix)?;
        Some(
            number
                .saturating_mul(radix.into())
                .saturating_add(digit.into()),
        )
    });
    F::with_bits(F::NAN.bits() | number.unwrap_or(0) & (quiet_bit::<F>() - 1))
}
