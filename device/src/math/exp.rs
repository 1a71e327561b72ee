//! Exponentials.
//!
//! Each writes its argument as `k ln(2) + r` with `|r| <= ln(2)/2`, evaluates a polynomial in `r`,
//! and adds `k` to the exponent. `x - k * ln(2)` is exact for the first part of the constant,
//! since FMA keeps the whole product and the leading bits cancel.

use core::hint::cold_path;

use super::constants::{LN_2, LN_10, LOG2_10, LOG2_E, LOG10_2};
use super::float::{
    Float, Table, at_most, fma, nearest_integer, part, polynomial, without_underflow,
};
use super::pair::Pair;

/// How many binades a unit of the argument spans.
const BASE_E: f64 = core::f64::consts::LOG2_E;
const BASE_2: f64 = 1.0;
const BASE_10: f64 = core::f64::consts::LOG2_10;

/// The largest argument whose power, and that power's reciprocal, are well inside normal range.
#[inline(always)]
fn safe_limit<F: Float>(base: f64) -> F {
    // A whole number fits in an instruction.
    F::from_int((f64::from(F::MAX_EXPONENT - 3) / base) as i32)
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
fn expm1_parts<F: Float>(r: Pair<F>, k: i32) -> Pair<F> {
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
    if F::IS_SINGLE {
        let (count, k) = nearest_integer(x, part(&LOG2_10, 0));
        let step = -Pair::<F>::constant(&LOG10_2);
        let f = fma(count, step.lo, fma(count, step.hi, x));
        return finish_in(BASE_10, x, fma(polynomial(&EXP10, f), f, F::ONE), k);
    }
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

// `cargo xtask coefficients` fits each table below to its comments.

/// `exp(r) = 1 + r + r^2 * P(r)`.
/// The interval is a little over ln(2)/2, since the quotient that picks k is rounded.
#[rustfmt::skip]
const EXP: Table = Table {
    // 5 terms on [-0.3467, 0.3467]: error 2^-28.3.
    single: &[4.9999994e-1, 1.6666521e-1, 4.166826e-2, 8.368675e-3, 1.3821395e-3],
    // 10 terms, 3 short, on [-0.3467, 0.3467]: error 2^-57.9.
    double: &[5.000000000000011e-1, 1.6666666666666438e-1, 4.166666666652797e-2,
        8.333333333483826e-3, 1.3888888943962923e-3, 1.9841269520370108e-4,
        2.4801492896509142e-5, 2.7557580324355513e-6, 2.763028987828875e-7,
        2.500043194686441e-8],
};

/// `expm1(r) = r + r^2 * P(r)`.
#[rustfmt::skip]
const EXPM1: Table = Table {
    // 6 terms on [-0.3467, 0.3467]: error 2^-31.0.
    single: &[5e-1, 1.6666666e-1, 4.1666478e-2, 8.333568e-3, 1.3933696e-3,
        1.9741667e-4],
    // 11 terms, 3 short, on [-0.3467, 0.3467]: error 2^-61.5.
    double: &[5e-1, 1.6666666666666677e-1, 4.1666666666666595e-2,
        8.33333333332155e-3, 1.388888888893851e-3, 1.9841269886183242e-4,
        2.4801587197459027e-5, 2.7557244227116026e-6, 2.755739387794165e-7,
        2.510901708774327e-8, 2.0875301487421893e-9],
};

/// `exp2(r) = 1 + r * P(r)`.
#[rustfmt::skip]
const EXP2: Table = Table {
    // 6 terms on [-0.5, 0.5]: error 2^-28.2.
    single: &[6.931472e-1, 2.4022648e-1, 5.5503584e-2, 9.618493e-3, 1.339147e-3,
        1.5332291e-4],
    // 11 terms, 3 short, on [-0.5, 0.5]: error 2^-57.4.
    double: &[6.931471805599453e-1, 2.402265069591012e-1, 5.550410866482117e-2,
        9.618129107596633e-3, 1.333355814669466e-3, 1.540353045548804e-4,
        1.525273350813952e-5, 1.3215435613895533e-6, 1.0178200682275929e-7,
        7.073783336863926e-9, 4.434759226512597e-10],
};

/// `exp10(r) = 1 + r * P(r)`.
/// The error is relative to `2 + tanh(20 * r)`, since rounding errors count most below 1.
#[rustfmt::skip]
const EXP10: Table = Table {
    // 6 terms on [-0.15052, 0.15052]: error 2^-29.4.
    single: &[2.3025851e0, 2.6509483e0, 2.0346558e0, 1.171354e0, 5.418374e-1,
        2.0445848e-1],
    double: &[],
};
