//! The Bessel functions of orders 0 and 1, which work in double for both formats.
//!
//! From 8 on, `y(x) = modulus * sin(x - order * pi/2 - pi/4 + phase)`, and `j(x)` is the same with the
//! cosine. The modulus and the phase are smooth, and the angle is held in a pair, so the error next to
//! a zero is about 2^-60 of the modulus.

use super::angle::Angle;
use super::bessel_near::{self as near, evaluate, times};
use super::bessel_tables::{MODULUS_0, MODULUS_1, PHASE_0, PHASE_1, SINE};
use super::constants::{QUARTER_PI, TWO_OVER_PI};
use super::float::{Float, Table};
use super::pair::Pair;
use crate::arch::float::Hardware;

/// The value is by how many right angles the function is ahead of a sine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    First = 1,
    Second = 0,
}

/// For finite `x >= 8`. `quadrants` is added to the angle.
#[inline(always)]
fn far<F: Float>(x: f64, quadrants: i32, modulus: &Table, phase: &Table) -> Pair<f64> {
    // Beyond this bound the phase is negligible, and its powers would underflow.
    let reciprocal = Pair::from(1.0) / x.min(f64::power_of_two(200));
    let z = times::<F>(reciprocal, reciprocal);
    let phase = times::<F>(evaluate::<F>(phase, 1, z), reciprocal);

    let angle = Angle::of_any(x);
    let quadrant = angle.quadrant.wrapping_add(quadrants);
    // An odd quadrant's right angle goes into r, so that one polynomial serves all.
    let offset = Pair::constant(&QUARTER_PI).scale(if quadrant & 1 == 0 { -1.0 } else { 1.0 });
    let r = Pair::new(angle.hi, -angle.excess) + offset + phase;
    let sine = times::<F>(evaluate::<F>(&SINE, 4, times::<F>(r, r)), r);

    let value = times::<F>(evaluate::<F>(modulus, 1, z), sine);
    let value = value.scale(if quadrant & 2 == 0 { 1.0 } else { -1.0 });
    if F::IS_SINGLE {
        (value.hi / x.square_root()).into()
    } else {
        value / Pair::from(x).sqrt()
    }
}

/// For finite `x > 0`, as precisely as `F` needs it.
#[inline(always)]
pub(super) fn order_0<F: Float>(kind: Kind, x: f64) -> Pair<f64> {
    match kind {
        _ if x >= 8.0 => far::<F>(x, kind as i32, &MODULUS_0, &PHASE_0),
        Kind::First => near::j0::<F>(x),
        Kind::Second => near::y0::<F>(x),
    }
}

/// The same, where `1/x` is finite too.
#[inline(always)]
pub(super) fn order_1<F: Float>(kind: Kind, x: f64) -> Pair<f64> {
    match kind {
        _ if x >= 8.0 => far::<F>(x, kind as i32 - 1, &MODULUS_1, &PHASE_1),
        Kind::First => near::j1::<F>(x),
        Kind::Second => near::y1::<F>(x),
    }
}

/// Whether the square of `x` is too small to change a result.
#[inline(always)]
pub(super) fn is_tiny<F: Float>(x: F) -> bool {
    x.abs() < F::power_of_two(-F::FRACTION_BITS / 2 - 6)
}

/// `function(x)`, rounded, if `x` is positive and finite. Otherwise what the second kind gives there,
/// and the first at infinity and NaN.
#[inline(always)]
fn if_regular<F: Float>(x: F, function: impl Fn(f64) -> f64) -> F {
    if x > F::ZERO && x < F::INFINITY {
        F::of(function(x.widen()))
    } else if x == F::ZERO {
        -F::INFINITY
    } else if x == F::INFINITY {
        F::ZERO
    } else {
        F::NAN
    }
}

#[inline]
pub fn j0<F: Float>(x: F) -> F {
    if is_tiny(x) {
        return F::ONE;
    }
    if_regular(x.abs(), |x| order_0::<F>(Kind::First, x).round())
}

#[inline]
pub fn j1<F: Float>(x: F) -> F {
    if is_tiny(x) {
        return x * F::HALF;
    }
    if_regular(x.abs(), |x| order_1::<F>(Kind::First, x).round()) * F::ONE.copysign(x)
}

#[inline]
pub fn y0<F: Float>(x: F) -> F {
    if_regular(x, |x| order_0::<F>(Kind::Second, x).round())
}

#[inline]
pub fn y1<F: Float>(x: F) -> F {
    if_regular(x, |x| {
        if x < f64::power_of_two(-40) {
            // Only the pole is left. The scale keeps its reciprocal finite.
            let up = f64::power_of_two(100);
            (-Pair::constant(&TWO_OVER_PI) / (x * up)).round() * up
        } else {
            order_1::<F>(Kind::Second, x).round()
        }
    })
}
