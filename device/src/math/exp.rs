//! Exponentials.
//!
//! Each writes its argument as `k ln(2) + r` with `|r| <= ln(2)/2`, evaluates a polynomial in `r`,
//! and adds `k` to the exponent. `x - k * ln(2)` is exact for the first part of the constant,
//! since FMA keeps the whole product and the leading bits cancel.

use core::hint::cold_path;

use super::coefficients::{EXP, EXP2, EXPM1, LN_2, LN_10, LOG2_10, LOG2_E, LOG10_2};
use super::float::{Float, at_most, fma, nearest_integer, part, polynomial, without_underflow};
use super::pair::Pair;

/// How many binades a unit of the argument spans.
const BASE_E: f64 = core::f64::consts::LOG2_E;
const BASE_2: f64 = 1.0;
const BASE_10: f64 = core::f64::consts::LOG2_10;

/// The largest argument whose power, and that power's reciprocal, are well inside normal range.
#[inline(always)]
fn safe_limit<F: Float>(base: f64) -> F {
    F::of(f64::from(F::MAX_EXPONENT - 3) / base)
}

#[inline(always)]
pub(super) fn is_safe<F: Float>(x: F) -> bool {
    x.abs() < safe_limit(BASE_E)
}

/// `x * 2^k`, rounded once, for `x` near 1 and `|k|` up to nearly twice the largest exponent.
#[inline(always)]
pub(super) fn scale<F: Float>(x: F, k: i32) -> F {
    x * F::power_of_two(k >> 1) * F::power_of_two(k - (k >> 1))
}

/// `significand * 2^k`, which is the power of `x`, with overflow, underflow and NaN.
#[inline(always)]
fn finish_in<F: Float>(base: f64, x: F, significand: F, k: i32) -> F {
    if x.abs() < safe_limit(base) {
        return significand.add_exponent(k);
    }
    cold_path();
    if x.abs() < safe_limit::<F>(base) * F::of(1.5) {
        scale(significand, k)
    } else if x < F::ZERO {
        F::ZERO
    } else {
        x + F::INFINITY
    }
}

#[inline(always)]
pub(super) fn finish<F: Float>(x: F, significand: F, k: i32) -> F {
    finish_in(BASE_E, x, significand, k)
}

/// `r` and `k`. The low part of `r` is small, but may be many ulps.
#[inline(always)]
pub(super) fn reduce<F: Float>(x: Pair<F>) -> (Pair<F>, i32) {
    let (count, k) = nearest_integer(x.hi, part(&LOG2_E, 0));
    let ln2 = -Pair::<F>::constant(&LN_2);
    (
        Pair::new(fma(count, ln2.hi, x.hi), fma(count, ln2.lo, x.lo)),
        k,
    )
}

/// `f`, exactly, and `k`, where `x = k + f`.
#[inline(always)]
fn reduce_base_2<F: Float>(x: F) -> (F, i32) {
    let (count, k) = nearest_integer(x, F::ONE);
    (x - count, k)
}

/// `f`, `c` and `k`, where `r = f ln(10) + c` and `c` is small.
#[inline(always)]
fn reduce_base_10<F: Float>(x: F) -> (F, F, i32) {
    let (count, k) = nearest_integer(x, part(&LOG2_10, 0));
    let step = -Pair::<F>::constant(&LOG10_2);
    (
        fma(count, step.hi, x),
        count * (step.lo * part(&LN_10, 0)),
        k,
    )
}

#[inline(always)]
fn exp_reduced<F: Float>(r: F) -> F {
    fma(fma(polynomial(&EXP, r), r, F::ONE), r, F::ONE)
}

/// `2^f` and `k`, where `x = k + f`.
#[inline(always)]
pub(super) fn exp2_parts<F: Float>(x: F) -> (F, i32) {
    let (f, k) = reduce_base_2(x);
    (fma(polynomial(&EXP2, f), f, F::ONE), k)
}

/// `e^r - 1`, to about a quarter of an ulp.
#[inline(always)]
fn expm1_reduced<F: Float>(r: Pair<F>) -> Pair<F> {
    let value = Pair::mul_add(r.hi * r.hi, polynomial(&EXPM1, r.hi), r.hi);
    value.plus_small(fma(r.lo, value.hi, r.lo))
}

/// `e^r`, to about a tenth of an ulp, and `k`.
#[inline(always)]
pub(super) fn exp_parts<F: Float>(x: Pair<F>) -> (Pair<F>, i32) {
    let (r, k) = reduce(x);
    let fraction = expm1_reduced(r);
    (
        Pair::ordered_sum(F::ONE, fraction.hi).plus_small(fraction.lo),
        k,
    )
}

/// `2^k e^r - 1`. Where `2^k - 1` is inexact, it leaves out that rounding.
#[inline(always)]
pub(super) fn expm1_parts<F: Float>(r: Pair<F>, k: i32) -> Pair<F> {
    let (fraction, scale) = (expm1_reduced(r), F::power_of_two(k));
    let sum = Pair::mul_add(scale, fraction.hi, scale - F::ONE);
    Pair::new(sum.hi, fma(scale, fraction.lo, sum.lo))
}

/// `power(x) - 1`, from the reduction that goes with `power`.
#[inline(always)]
fn minus_one<F: Float>(
    base: f64,
    x: F,
    power: impl Fn(F) -> F,
    reduce: impl Fn(F) -> (Pair<F>, i32),
) -> F {
    if x > safe_limit(base) {
        cold_path();
        return power(x);
    }
    let (r, k) = reduce(-at_most(-x, safe_limit(base)));
    let scale = F::power_of_two(k);
    let lost_one = (scale - (scale - F::ONE)) - F::ONE;
    expm1_parts(r, k).plus_small(lost_one).round().copysign(x)
}

#[inline]
pub fn exp<F: Float>(x: F) -> F {
    let (count, k) = nearest_integer(x, part(&LOG2_E, 0));
    let ln2 = -Pair::<F>::constant(&LN_2);
    finish(x, exp_reduced(fma(count, ln2.lo, fma(count, ln2.hi, x))), k)
}

#[inline]
pub fn exp2<F: Float>(x: F) -> F {
    let (significand, k) = exp2_parts(x);
    finish_in(BASE_2, x, significand, k)
}

#[inline]
pub fn exp10<F: Float>(x: F) -> F {
    let (f, correction, k) = reduce_base_10(x);
    let r = fma(f, part(&LN_10, 0), fma(f, part(&LN_10, 1), correction));
    finish_in(BASE_10, x, exp_reduced(r), k)
}

#[inline]
pub fn expm1<F: Float>(x: F) -> F {
    minus_one(BASE_E, x, exp, |x| reduce(x.into()))
}

#[inline]
pub fn exp2m1<F: Float>(x: F) -> F {
    let reduce = |x: F| {
        let (f, k) = reduce_base_2(x);
        (Pair::constant(&LN_2) * f, k)
    };
    without_underflow(x, |x| minus_one(BASE_2, x, exp2, reduce))
}

#[inline]
pub fn exp10m1<F: Float>(x: F) -> F {
    let reduce = |x: F| {
        let (f, correction, k) = reduce_base_10(x);
        ((Pair::constant(&LN_10) * f).plus_small(correction), k)
    };
    without_underflow(x, |x| minus_one(BASE_10, x, exp10, reduce))
}
