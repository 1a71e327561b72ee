//! The correctly rounded functions in float.
//!
//! The estimate is the double function, which is within an ulp. A near tie goes on to a series in
//! pairs of doubles. An inverse function then takes one step of Newton's method from its estimate.

use super::precise;
use crate::math::angle::Angle;
use crate::math::constants::{LN_2, LN_10, LOG2_E, LOG10_E, TWO_OVER_ROOT_PI};
use crate::math::float::{Float, fma};
use crate::math::pair::Pair;
use crate::math::{self, narrow, series};

type Wide = Pair<f64>;

/// The nearest float to a `value` that is within an ulp, if that decides it.
#[inline(always)]
fn decide(value: f64) -> Option<f32> {
    let margin = f64::power_of_two(-51);
    let inner = (value * (1.0 - margin)) as f32;
    let outer = (value * (1.0 + margin)) as f32;
    let is_near_tie = inner.abs() < outer.abs();
    (!is_near_tie).then_some(inner)
}

/// `precise` is given the argument and the estimate.
#[inline(always)]
fn round(x: f32, estimate: impl Fn(f64) -> f64, precise: impl Fn(f64, f64) -> Wide) -> f32 {
    let value = estimate(x.into());
    decide(value).unwrap_or_else(|| break_tie(x, value, precise))
}

#[cold]
#[inline(never)]
fn break_tie(x: f32, estimate: f64, precise: impl Fn(f64, f64) -> Wide) -> f32 {
    narrow::to_float(precise(x.into(), estimate).normalise())
}

#[inline(always)]
fn precise_sincos(x: f64) -> (Wide, Wide) {
    let angle = Angle::of_any(x);
    (series::sin(angle, 0), series::sin(angle, 1))
}

/// `2 sinh(x)` and `2 cosh(x)`.
#[inline(always)]
fn twice_sinh_cosh(x: f64) -> (Wide, Wide) {
    let rising = series::exp(x.into());
    let falling = Pair::from(1.0) / rising;
    (rising - falling, rising + falling)
}

#[inline(always)]
fn refine_log(x: Wide, estimate: f64) -> Wide {
    series::exp((-estimate).into()) * x - 1.0 + estimate
}

#[inline(always)]
fn refine_atan2(y: f64, x: f64, estimate: f64) -> Wide {
    let (sin, cos) = precise_sincos(estimate);
    (cos * y - sin * x) / fma(cos.hi, x, sin.hi * y) + estimate
}

#[inline]
pub fn sin(x: f32) -> f32 {
    round(x, math::sin, |x, _| precise_sincos(x).0)
}

#[inline]
pub fn cos(x: f32) -> f32 {
    round(x, math::cos, |x, _| precise_sincos(x).1)
}

#[inline]
pub fn tan(x: f32) -> f32 {
    round(x, math::tan, |x, _| {
        let (sin, cos) = precise_sincos(x);
        sin / cos
    })
}

#[inline]
pub fn exp(x: f32) -> f32 {
    round(x, math::exp, |x, _| series::exp(x.into()))
}

#[inline]
pub fn exp2(x: f32) -> f32 {
    round(x, math::exp2, |x, _| {
        // 2^-150 is itself a tie, so the whole part must stay exact.
        let whole = x as i32;
        series::exp(Pair::constant(&LN_2) * (x - f64::from(whole))).scale(f64::power_of_two(whole))
    })
}

#[inline]
pub fn exp10(x: f32) -> f32 {
    round(x, math::exp10, |x, _| {
        series::exp(Pair::constant(&LN_10) * x)
    })
}

#[inline]
pub fn expm1(x: f32) -> f32 {
    round(x, math::expm1, |x, _| series::exp(x.into()) - 1.0)
}

#[inline]
pub fn sinh(x: f32) -> f32 {
    round(x, math::sinh, |x, _| twice_sinh_cosh(x).0.scale(0.5))
}

#[inline]
pub fn cosh(x: f32) -> f32 {
    round(x, math::cosh, |x, _| twice_sinh_cosh(x).1.scale(0.5))
}

#[inline]
pub fn tanh(x: f32) -> f32 {
    round(x, math::tanh, |x, _| {
        let (sinh, cosh) = twice_sinh_cosh(x);
        sinh / cosh
    })
}

#[inline]
pub fn log(x: f32) -> f32 {
    round(x, math::log, |x, estimate| refine_log(x.into(), estimate))
}

#[inline]
pub fn log2(x: f32) -> f32 {
    round(x, math::log2, |x, estimate| {
        refine_log(x.into(), estimate * core::f64::consts::LN_2) * Pair::constant(&LOG2_E)
    })
}

#[inline]
pub fn log10(x: f32) -> f32 {
    round(x, math::log10, |x, estimate| {
        refine_log(x.into(), estimate * core::f64::consts::LN_10) * Pair::constant(&LOG10_E)
    })
}

#[inline]
pub fn log1p(x: f32) -> f32 {
    round(x, math::log1p, |x, estimate| {
        refine_log(Pair::sum(x, 1.0), estimate)
    })
}

#[inline]
pub fn acosh(x: f32) -> f32 {
    round(x, math::acosh, |x, estimate| {
        let (sinh, cosh) = twice_sinh_cosh(estimate);
        (-cosh + (x + x)) / sinh + estimate
    })
}

#[inline]
pub fn asinh(x: f32) -> f32 {
    round(x, math::asinh, |x, estimate| {
        let (sinh, cosh) = twice_sinh_cosh(estimate);
        (-sinh + (x + x)) / cosh + estimate
    })
}

#[inline]
pub fn atanh(x: f32) -> f32 {
    round(x, math::atanh, |x, estimate| {
        refine_log(Pair::sum(1.0, x) / Pair::sum(1.0, -x), 2.0 * estimate).scale(0.5)
    })
}

#[inline]
pub fn cbrt(x: f32) -> f32 {
    round(x, math::cbrt, |x, estimate| {
        let square = Pair::product(estimate, estimate);
        (-square * estimate + x) / (3.0 * square.hi) + estimate
    })
}

#[inline]
pub fn asin(x: f32) -> f32 {
    round(x, math::asin, |x, estimate| {
        let (sin, cos) = precise_sincos(estimate);
        (-sin + x) / cos + estimate
    })
}

#[inline]
pub fn acos(x: f32) -> f32 {
    round(x, math::acos, |x, estimate| {
        let (sin, cos) = precise_sincos(estimate);
        (cos - x) / sin + estimate
    })
}

#[inline]
pub fn atan(x: f32) -> f32 {
    round(x, math::atan, |x, estimate| refine_atan2(x, 1.0, estimate))
}

#[inline]
pub fn erf(x: f32) -> f32 {
    round(x, math::erf, |x, _| {
        // All the terms of this series are positive. No tie lies beyond 4, where 80 of them suffice.
        let step = Pair::from(2.0 * x * x);
        let next = |sum, n: i32| step * sum / f64::from(2 * n + 1) + 1.0;
        let sum = (1..80).rfold(Pair::from(1.0), next);
        series::exp((-x * x).into()) * sum * Pair::constant(&TWO_OVER_ROOT_PI) * x
    })
}

/// A power can be exactly a tie, or too near one for pairs.
#[inline]
pub fn pow(x: f32, y: f32) -> f32 {
    let value = math::pow(x.widen(), y.widen());
    decide(value).unwrap_or_else(|| break_power_tie(x.abs(), y).copysign(value as f32))
}

#[cold]
#[inline(never)]
fn break_power_tie(x: f32, y: f32) -> f32 {
    precise::pow(x, y).round()
}

#[inline]
pub fn atan2(y: f32, x: f32) -> f32 {
    let x = x.widen();
    let refine = move |y, estimate| refine_atan2(y, x, estimate);
    round(y, |y| math::atan2(y, x), refine)
}

#[inline]
pub fn hypot(x: f32, y: f32) -> f32 {
    if x.abs() == f32::INFINITY || y.abs() == f32::INFINITY {
        return f32::INFINITY;
    }
    // The square of a float is exact in double.
    let square = y.widen() * y.widen();
    let precise = move |x: f64, _| Pair::sum(x * x, square).sqrt();
    round(x, |x| math::sqrt(fma(x, x, square)), precise)
}
