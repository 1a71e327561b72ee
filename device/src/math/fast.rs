//! The fast mode: the hardware's approximations, with no reduction and no special cases.

use core::f32::consts::{LN_2, LOG2_10, LOG2_E, LOG10_2};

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
