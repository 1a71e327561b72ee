//! Float functions that always give the nearest float.
//!
//! The double function is within an ulp, which decides the rounding unless its result is next to
//! a tie between two floats. Those few inputs go on to a series in pairs of doubles.

use super::angle::Angle;
use super::constants::{LN_2, LOG2_E};
use super::float::{Float, fma};
use super::pair::Pair;
use super::{narrow, series};

#[inline(always)]
fn round(x: f32, estimate: impl Fn(f64) -> f64, precise: impl Fn(f64) -> Pair<f64>) -> f32 {
    let (value, margin) = (estimate(x.into()), f64::power_of_two(-51));
    let inner = (value * (1.0 - margin)) as f32;
    let outer = (value * (1.0 + margin)) as f32;
    if inner.abs() < outer.abs() {
        break_near_tie(x, precise)
    } else {
        inner
    }
}

#[cold]
#[inline(never)]
fn break_near_tie(x: f32, precise: impl Fn(f64) -> Pair<f64>) -> f32 {
    narrow::to_float(precise(x.into()).normalise())
}

#[inline(always)]
fn angle(x: f64) -> Angle<f64> {
    if Angle::is_moderate(x) {
        Angle::of_moderate(x)
    } else {
        Angle::of_huge(x)
    }
}

#[inline(always)]
fn precise_tan(x: f64) -> Pair<f64> {
    series::sin(angle(x), 0) / series::sin(angle(x), 1)
}

/// One step of Newton's method from the double result.
#[inline(always)]
fn precise_log(x: f64) -> Pair<f64> {
    let estimate = super::log(x);
    series::exp((-estimate).into()) * x - 1.0 + estimate
}

#[inline]
pub fn exp(x: f32) -> f32 {
    round(x, super::exp, |x| series::exp(x.into()))
}

#[inline]
pub fn exp2(x: f32) -> f32 {
    round(x, super::exp2, |x| {
        // 2^-150 is itself a tie, so the whole part must stay exact.
        let whole = x as i32;
        series::exp(Pair::constant(&LN_2) * (x - f64::from(whole))).scale(f64::power_of_two(whole))
    })
}

#[inline]
pub fn log(x: f32) -> f32 {
    round(x, super::log, precise_log)
}

#[inline]
pub fn log2(x: f32) -> f32 {
    round(x, super::log2, |x| precise_log(x) * Pair::constant(&LOG2_E))
}

#[inline]
pub fn sin(x: f32) -> f32 {
    round(x, super::sin, |x| series::sin(angle(x), 0))
}

#[inline]
pub fn cos(x: f32) -> f32 {
    round(x, super::cos, |x| series::sin(angle(x), 1))
}

#[inline]
pub fn tan(x: f32) -> f32 {
    round(x, super::tan, precise_tan)
}

#[inline]
pub fn atan(x: f32) -> f32 {
    round(x, super::atan, |x| {
        let estimate = super::atan(x);
        (-precise_tan(estimate) + x) / fma(x, x, 1.0) + estimate
    })
}

#[inline]
pub fn tanh(x: f32) -> f32 {
    round(x, super::tanh, |x| {
        let power = series::exp((x + x).into());
        (power - 1.0) / (power + 1.0)
    })
}
