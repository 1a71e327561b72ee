//! Powers, as `e^(y log(x))` with the logarithm and the product held in pairs.

use core::hint::cold_path;

use super::exp::{exp_parts, finish, is_safe};
use super::float::Float;
use super::log::log_precise_or_nan;

#[inline(always)]
fn is_odd<F: Float>(y: F) -> bool {
    let half = y * F::HALF;
    y.round_even() == y && half.round_even() != half
}

/// `|x|^y` where `x` is zero, infinite or NaN.
#[inline(always)]
fn special_base<F: Float>(x: F, y: F) -> F {
    if y == F::ZERO {
        F::ONE
    } else if x.is_nan() || y.is_nan() {
        x + y
    } else if (x == F::ZERO) == (y < F::ZERO) {
        F::INFINITY
    } else {
        F::ZERO
    }
}

#[inline]
pub fn pow<F: Float>(x: F, y: F) -> F {
    let exponent = log_precise_or_nan(x.abs()) * y;
    let (significand, k) = exp_parts(exponent);
    if x > F::ZERO && is_safe(exponent.hi) {
        return significand.round().add_exponent(k);
    }
    cold_path();
    let magnitude = if x != F::ZERO && x.is_finite() {
        finish(exponent.hi, significand.round(), k)
    } else {
        special_base(x, y)
    };
    if x == F::ONE || (x == -F::ONE && y.abs() == F::INFINITY) {
        F::ONE
    } else if is_odd(y) {
        magnitude.copysign(x)
    } else if x < F::ZERO && x.is_finite() && y.round_even() != y {
        F::NAN
    } else {
        magnitude
    }
}

/// `x^n`, for `llvm.powi`. Squaring repeatedly would lose up to `n` ulps.
#[inline]
pub fn powi<F: Float>(x: F, n: i32) -> F {
    if F::IS_SINGLE && n.unsigned_abs() > 1 << 24 {
        cold_path();
        return F::of(pow(x.widen(), n.into()));
    }
    pow(x, F::from_int(n))
}
