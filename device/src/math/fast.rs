//! The fast mode: the hardware's approximations, with no reduction and no special cases.

use core::f32::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

use super::float::{Table, fma, polynomial};
use crate::arch::float::approximate::reciprocal;
pub use crate::arch::float::approximate::{cos, div, exp2, log2, rsqrt, sin, sqrt};

#[inline]
pub fn tan(x: f32) -> f32 {
    div(sin(x), cos(x))
}

#[inline]
pub fn exp(x: f32) -> f32 {
    exp2(x * LOG2_E)
}

#[inline]
pub fn exp10(x: f32) -> f32 {
    exp2(x * LOG2_10)
}

#[inline]
pub fn log(x: f32) -> f32 {
    log2(x) * LN_2
}

#[inline]
pub fn log10(x: f32) -> f32 {
    log2(x) * LOG10_2
}

#[inline]
pub fn pow(x: f32, y: f32) -> f32 {
    exp2(y * log2(x))
}

#[inline]
pub fn tanh(x: f32) -> f32 {
    let value = fma(reciprocal(exp2(x * (2.0 * LOG2_E)) + 1.0), -2.0, 1.0);
    // That cancels near zero. At this bound both forms are good to 2^-14.
    if x.abs() < 1.0 / 80.0 { x } else { value }
}

/// `atanh(erf(x))`, which is nearly a polynomial.
#[inline(always)]
pub fn erf_as_tanh(x: f32) -> f32 {
    x * polynomial(&ERF, (x * x).min(9.0))
}

#[inline]
pub fn erf(x: f32) -> f32 {
    tanh(erf_as_tanh(x))
}

// `cargo xtask coefficients` fits each table below to its comments.

/// `atanh(erf(x)) = x * P(z)`, where `x = sqrt(z)`.
/// The error is relative to `erf(x) / (1 - erf(x)^2)`, which makes it that of erf.
#[rustfmt::skip]
const ERF: Table = Table {
    // 3 terms on [0, 9]: error 2^-14.1.
    single: &[1.1283138e0, 1.0364248e-1, -1.616557e-3],
    double: &[],
};
