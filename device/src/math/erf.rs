//! The error function, its complement and its inverse.

use super::coefficients::{ERF_FAR, ERF_NEAR, ERFC, ERFINV_GUESS, ERFINV_NEAR};
use super::exp::{exp, exp_parts, exp2_parts, scale};
use super::float::{Float, at_most, fma, polynomial, without_underflow};
use super::log::log;
use super::pair::Pair;

/// An odd polynomial near zero, and beyond that one minus a power of two. The exponent's
/// polynomial is centred and offset so that it is small where its rounding errors count.
#[inline]
pub fn erf<F: Float>(x: F) -> F {
    if x.abs() < F::of(0.84375) {
        return fma(x, polynomial(&ERF_NEAR, x * x), x);
    }
    let offset = at_most(x.abs(), F::pick(4.0, 6.0)) - F::ONE;
    let (significand, k) = exp2_parts(polynomial(&ERF_FAR, offset));
    fma(significand, F::of(-0.125).add_exponent(k), F::ONE).copysign(x)
}

/// `erfc(a)` as a significand and an exponent, for `a >= 0` up to where it underflows.
/// The polynomial is Shepherd and Laframboise's form, which stays between 1 and 1.3.
#[inline(always)]
fn erfc_parts<F: Float>(a: F) -> (Pair<F>, i32) {
    let t = Pair::sum(a, F::of(-4.0)) / Pair::sum(a, F::of(4.0));
    let (gaussian, k) = exp_parts(-Pair::product(a, a));
    (
        gaussian * t.polynomial(&ERFC, 6) / Pair::sum(F::ONE, a + a),
        k,
    )
}

#[inline]
pub fn erfc<F: Float>(x: F) -> F {
    let limit = if x < F::ZERO {
        F::of(6.0)
    } else {
        F::pick(10.25, 27.5)
    };
    let (significand, k) = erfc_parts(at_most(x.abs(), limit));
    if x < F::ZERO {
        (-significand.scale(F::power_of_two(k)) + F::TWO).round()
    } else {
        scale(significand.round(), k)
    }
}

/// An odd polynomial up to a half. Beyond that, a guess and one step of Halley's method.
#[inline]
pub fn erfinv<F: Float>(x: F) -> F {
    let rest = F::ONE - x.abs();
    if x.abs() <= F::HALF {
        let factor = Pair::product(x, x).polynomial(&ERFINV_NEAR, 1);
        return without_underflow(x, |x| fma(x, factor.hi, x * factor.lo)).copysign(x);
    }
    if rest == F::ZERO {
        return x * F::INFINITY;
    }
    let root = (-log(rest)).square_root();
    let guess = root * polynomial(&ERFINV_GUESS, F::ONE / root);
    let (significand, k) = erfc_parts(guess);
    let residual = (significand.scale(F::power_of_two(k)) - rest).round();
    let step = residual * exp(guess * guess) * F::of(1.0 / core::f64::consts::FRAC_2_SQRT_PI);
    (guess + fma(step * guess, step, step)).copysign(x)
}
