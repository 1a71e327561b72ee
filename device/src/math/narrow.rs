//! Arithmetic on doubles that rounds once, to float.

use super::float::{Float, fma};
use super::pair::Pair;

/// Rounds `value + error`, where `value` is that sum rounded to double and only the sign of
/// `error` counts. Making an inexact `value` odd keeps it off every tie between floats.
#[inline(always)]
pub(super) fn to_float(value: f64, error: f64) -> f32 {
    let bits = value.to_bits();
    if bits & 1 == 1 || value == 0.0 || !value.is_finite() || error == 0.0 || error.is_nan() {
        return value as f32;
    }
    f64::from_bits(if (error > 0.0) == (value > 0.0) {
        bits + 1
    } else {
        bits - 1
    }) as f32
}

pub fn add(a: f64, b: f64) -> f32 {
    let sum = Pair::sum(a, b);
    to_float(sum.hi, sum.lo)
}

pub fn mul(a: f64, b: f64) -> f32 {
    let product = Pair::product(a, b);
    to_float(product.hi, product.lo)
}

pub fn div(a: f64, b: f64) -> f32 {
    // Scaling keeps the residual from underflowing.
    let scale = f64::power_of_two(if a.abs() < f64::power_of_two(-800) {
        200
    } else {
        0
    });
    let quotient = a / b;
    to_float(
        quotient,
        fma(-quotient, b * scale, a * scale) * 1f64.copysign(b),
    )
}

pub fn sqrt(x: f64) -> f32 {
    let root = super::sqrt(x);
    to_float(root, fma(-root, root, x))
}

/// The error term is Boldo and Muller's.
pub fn mul_add(a: f64, b: f64, c: f64) -> f32 {
    let (value, product) = (fma(a, b, c), Pair::product(a, b));
    if product.hi.abs() < f64::power_of_two(-900) && a != 0.0 && b != 0.0 {
        // The product may have underflowed, and can only break a tie.
        return to_float(value, 1f64.copysign(product.hi));
    }
    let low = Pair::sum(c, product.lo);
    let high = Pair::sum(product.hi, low.hi);
    to_float(value, ((high.hi - value) + high.lo) + low.lo)
}
