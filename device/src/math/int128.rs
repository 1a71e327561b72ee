//! Conversions between floats and 128-bit integers, which the NVPTX back end lacks. Those to
//! integers saturate and turn NaN into zero, as Rust's do; C leaves such inputs undefined.

use super::float::Float;

#[inline]
pub fn from_unsigned<F: Float>(n: u128) -> F {
    let shift = 64u32.saturating_sub(n.leading_zeros());
    // The lowest bit stands for all that are shifted out, so that there is one rounding.
    let top = (n >> shift) as u64 | u64::from(n.trailing_zeros() < shift);
    let rounded = if F::IS_SINGLE {
        F::of((top as f32).into())
    } else {
        F::of(top as f64)
    };
    rounded * F::power_of_two(shift as i32)
}

#[inline]
pub fn from_signed<F: Float>(n: i128) -> F {
    let magnitude = from_unsigned::<F>(n.unsigned_abs());
    if n < 0 { -magnitude } else { magnitude }
}

#[inline]
pub fn to_unsigned<F: Float>(x: F) -> u128 {
    if x.is_nan() || x < F::ONE {
        return 0;
    }
    let exponent = (x.high() >> F::EXPONENT_SHIFT) - F::MAX_EXPONENT;
    let significand = u128::from(x.bits() << (63 - F::FRACTION_BITS) | 1 << 63) << 64;
    if exponent > 127 {
        u128::MAX
    } else {
        significand >> (127 - exponent)
    }
}

#[inline]
pub fn to_signed<F: Float>(x: F) -> i128 {
    let magnitude = to_unsigned(x.abs());
    if x < F::ZERO {
        0i128.saturating_sub_unsigned(magnitude)
    } else {
        0i128.saturating_add_unsigned(magnitude)
    }
}
