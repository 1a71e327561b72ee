//! Arithmetic on doubles that rounds once, to a narrower format.
//!
//! Each operation gives its result in double as `hi`, and in `lo` the sign of what that has lost.

use super::float::{Float, fma};
use super::pair::Pair;

/// Rounds such a result to float. Making an inexact `hi` odd keeps it off every tie between floats.
#[inline(always)]
pub fn to_float(Pair { hi, lo }: Pair<f64>) -> f32 {
    let bits = hi.to_bits();
    if bits & 1 == 1 || hi == 0.0 || !hi.is_finite() || lo == 0.0 || lo.is_nan() {
        return hi as f32;
    }
    let is_short = (lo > 0.0) == (hi > 0.0);
    f64::from_bits(if is_short { bits + 1 } else { bits - 1 }) as f32
}

#[inline(always)]
pub fn add(a: f64, b: f64) -> Pair<f64> {
    Pair::sum(a, b)
}

#[inline(always)]
pub fn mul(a: f64, b: f64) -> Pair<f64> {
    Pair::product(a, b)
}

#[inline(always)]
pub fn div(a: f64, b: f64) -> Pair<f64> {
    // Scaling keeps the residual from underflowing.
    let is_tiny = a.abs() < f64::power_of_two(-800);
    let scale = f64::power_of_two(if is_tiny { 200 } else { 0 });
    let quotient = a / b;
    let residual = fma(-quotient, b * scale, a * scale);
    Pair::new(quotient, residual * 1f64.copysign(b))
}

#[inline(always)]
pub fn sqrt(x: f64) -> Pair<f64> {
    let root = super::sqrt(x);
    Pair::new(root, fma(-root, root, x))
}

/// The error term is Boldo and Muller's.
#[inline(always)]
pub fn mul_add(a: f64, b: f64, c: f64) -> Pair<f64> {
    let (value, product) = (fma(a, b, c), Pair::product(a, b));
    let error = if product.hi.abs() < f64::power_of_two(-900) && a != 0.0 && b != 0.0 {
        // The product may have underflowed, and can only break a tie.
        1f64.copysign(product.hi)
    } else {
        let low = Pair::sum(c, product.lo);
        let high = Pair::sum(product.hi, low.hi);
        ((high.hi - value) + high.lo) + low.lo
    };
    Pair::new(value, error)
}
