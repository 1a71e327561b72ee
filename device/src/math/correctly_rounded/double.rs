//! The correctly rounded functions in double.

use core::hint::cold_path;

use super::estimate::{self, Estimate};
use super::precise::{self, Scaled};
use crate::math::exp::scale;
use crate::math::float::Float;
use crate::math::pair::Pair;

/// The nearest double to every number that the estimate allows, if they have the same one.
#[inline(always)]
fn decide(Estimate { value, error }: Estimate) -> Option<f64> {
    let below = value.hi + (value.lo - error);
    let above = value.hi + (value.lo + error);
    let is_near_tie = below < above;
    (!is_near_tie).then_some(below)
}

/// The same for the estimate times `2^k`, which may be subnormal.
#[inline(always)]
fn decide_scaled(estimate: Estimate, k: i32) -> Option<f64> {
    if k > -1022 || (k == -1022 && estimate.value.hi > 1.0) {
        return decide(estimate).map(|it| scale(it, k));
    }
    cold_path();
    // After this sum, a double's last bit has the weight of the least subnormal.
    let offset = f64::power_of_two(-1022 - k);
    let value = Pair::sum(offset, estimate.value.hi).plus_small(estimate.value.lo);
    let error = estimate.error * offset;
    decide(Estimate { value, error }).map(|it| scale(it - offset, k))
}

#[cold]
#[inline(never)]
fn break_tie(x: f64, precise: impl Fn(f64) -> Scaled) -> f64 {
    precise(x).round()
}

/// An exponential, where it is sure to overflow or underflow, or `x` is NaN.
#[inline(always)]
fn out_of_range(x: f64) -> f64 {
    cold_path();
    if x < 0.0 { 0.0 } else { x + f64::INFINITY }
}

#[inline]
pub fn exp(x: f64) -> f64 {
    if x.abs() < 746.0 {
        let (estimate, k) = estimate::exp(x);
        return decide_scaled(estimate, k).unwrap_or_else(|| break_tie(x, precise::exp));
    }
    out_of_range(x)
}

#[inline]
pub fn exp2(x: f64) -> f64 {
    if x.abs() < 1076.0 {
        let (estimate, k) = estimate::exp2(x);
        return decide_scaled(estimate, k).unwrap_or_else(|| break_tie(x, precise::exp2));
    }
    out_of_range(x)
}

#[inline]
pub fn log(x: f64) -> f64 {
    match estimate::log(x) {
        Ok(estimate) => decide(estimate).unwrap_or_else(|| break_tie(x, precise::log)),
        Err(special) => special,
    }
}

#[inline]
pub fn log2(x: f64) -> f64 {
    match estimate::log2(x) {
        Ok(estimate) => decide(estimate).unwrap_or_else(|| break_tie(x, precise::log2)),
        Err(special) => special,
    }
}

#[inline]
pub fn sin(x: f64) -> f64 {
    if x.abs() < f64::power_of_two(-27) {
        return x;
    }
    decide(estimate::sin(x, 0)).unwrap_or_else(|| break_tie(x, |x| precise::sin(x, 0)))
}

#[inline]
pub fn cos(x: f64) -> f64 {
    decide(estimate::sin(x, 1)).unwrap_or_else(|| break_tie(x, |x| precise::sin(x, 1)))
}
