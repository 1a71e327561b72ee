//! Logarithms.
//!
//! Each writes its argument as `2^k (1 + f)` with `f` near zero. Float then takes a polynomial in
//! `f`. Double would need 20 terms of that, so it pays for a reciprocal and uses
//! `log(1 + f) = 2 atanh(u/2)` with `u = f / (1 + f/2)`, which needs 7.

use core::hint::cold_path;

use super::constants::{LN_2, LOG2_E, LOG10_E, TWELFTH};
use super::float::{Float, Table, fma, polynomial, without_underflow};
use super::pair::Pair;

pub(super) const SQRT_HALF: f64 = core::f64::consts::FRAC_1_SQRT_2;

/// The least `1 + f`. Each kernel's own variable is then symmetric about zero.
#[inline(always)]
fn least_significand<F: Float>() -> F {
    F::pick(2.0 / 3.0, SQRT_HALF)
}

#[inline(always)]
fn exponent_above<F: Float>(high: i32, least: F) -> i32 {
    high.wrapping_sub(least.high()) >> F::EXPONENT_SHIFT
}

/// `f` and `k`, where `high` is that of `x`, or would be if the exponent had no lower limit.
#[inline(always)]
fn split_at<F: Float>(x: F, high: i32, least: F) -> (F, F) {
    let k = exponent_above(high, least);
    let significand = x.with_high(high.wrapping_sub(k << F::EXPONENT_SHIFT));
    (significand - F::ONE, F::from_int(k))
}

#[inline(always)]
pub(super) fn is_positive_normal<F: Float>(x: F) -> bool {
    let least = 1 << F::EXPONENT_SHIFT;
    (x.high().wrapping_sub(least) as u32) < (F::INFINITY.high() - least) as u32
}

/// `f` and `k`. If `x` is not positive and finite, `k` is its logarithm and `f` is finite.
#[inline(always)]
pub(super) fn split<F: Float>(x: F, least: F) -> (F, F) {
    if is_positive_normal(x) {
        return split_at(x, x.high(), least);
    }
    cold_path();
    let scaled = x * F::power_of_two(F::FRACTION_BITS);
    let high = (scaled.high()).wrapping_sub(F::FRACTION_BITS << F::EXPONENT_SHIFT);
    let (f, k) = split_at(scaled, high, least);
    if x > F::ZERO && x < F::INFINITY {
        (f, k)
    } else if x == F::ZERO {
        (f, -F::INFINITY)
    } else {
        (f, if x < F::ZERO { F::NAN } else { x + x })
    }
}

/// `general(f, k)`, or the logarithm of an `x` that is not positive and finite.
#[inline(always)]
fn with_split<F: Float>(x: F, least: F, general: impl Fn(F, F) -> F) -> F {
    let (f, k) = split(x, least);
    let value = general(f, k);
    if k.is_finite() { value } else { k }
}

/// `u`, to twice the precision.
#[inline(always)]
pub(super) fn atanh_argument<F: Float>(f: F) -> Pair<F> {
    let half = f * F::HALF;
    let reciprocal = (F::ONE + half).reciprocal_in_range();
    let u = f * reciprocal;
    Pair::new(u, fma(-u, half, f - u) * reciprocal)
}

/// `log(1 + f)`, to about a tenth of an ulp. The low part is up to 5% of the whole.
#[inline(always)]
fn log_reduced<F: Float>(f: F) -> Pair<F> {
    if F::IS_SINGLE {
        let leading = Pair::mul_add(f * -F::HALF, f, f);
        Pair::new(
            leading.hi,
            fma(f * f * f, polynomial(&LOG1P, f), leading.lo),
        )
    } else {
        let u = atanh_argument(f);
        let square = u.hi * u.hi;
        Pair::new(u.hi, fma(square * u.hi, polynomial(&LOG, square), u.lo))
    }
}

/// `log(x)` to 2^-35 in float and 2^-65 in double, if `x` is positive and finite. That is what
/// `pow` needs, since it multiplies the error by up to the largest exponent.
#[inline(always)]
pub(super) fn log_precise<F: Float>(x: F) -> Option<Pair<F>> {
    let (f, k) = split(x, F::of(SQRT_HALF));
    k.is_finite().then(|| precise_sum(f, k))
}

/// The same, or NaN.
#[inline(always)]
pub(super) fn log_precise_or_nan<F: Float>(x: F) -> Pair<F> {
    let (f, k) = split(x, F::of(SQRT_HALF));
    precise_sum(f, k)
}

#[inline(always)]
fn precise_sum<F: Float>(f: F, k: F) -> Pair<F> {
    let u = atanh_argument(f);
    let square = Pair::product(u.hi, u.hi);
    let cube = square * u.hi;
    let (rest, twelfth) = (
        polynomial(&LOG_PRECISE, square.hi),
        Pair::constant(&TWELFTH),
    );
    let factor =
        Pair::mul_add(square.hi, rest, twelfth.hi).plus_small(fma(square.lo, rest, twelfth.lo));
    let sum = Pair::mul_add(cube.hi, factor.hi, u.hi);
    let slope = fma(
        fma(square.hi, F::of(0.0625), F::of(0.25)),
        square.hi,
        F::ONE,
    );
    let lo = fma(
        u.lo,
        slope,
        fma(cube.lo, factor.hi, fma(cube.hi, factor.lo, sum.lo)),
    );
    Pair::new(sum.hi, lo).add_multiple(k, &LN_2)
}

/// `log(x * 2^extra)`, rounded by `finish`.
#[inline(always)]
pub(super) fn log_scaled<F: Float>(x: F, extra: F, finish: impl Fn(Pair<F>) -> F) -> F {
    with_split(x, least_significand(), |f, k| {
        finish(log_reduced(f).add_multiple(k + extra, &LN_2))
    })
}

/// `log(1 + x)`, for `-1 < x < 2^100`.
#[inline(always)]
pub(super) fn log1p_parts<F: Float>(x: Pair<F>) -> Pair<F> {
    let k = exponent_above((F::ONE + x.hi).high(), least_significand::<F>());
    let scale = F::power_of_two(k.wrapping_neg());
    let f = Pair::mul_add(x.hi, scale, scale - F::ONE);
    let log = log_reduced(f.hi);
    // 1/(1 + f), roughly.
    let slope = fma(fma(log.hi, F::HALF, -F::ONE), log.hi, F::ONE);
    let lo = fma(fma(x.lo, scale, f.lo), slope, log.lo);
    Pair::new(log.hi, lo).add_multiple(F::from_int(k), &LN_2)
}

/// `log(1 + x)`, rounded by `finish`.
#[inline(always)]
fn log1p_with<F: Float>(x: F, finish: impl Fn(Pair<F>) -> F) -> F {
    if x > -F::ONE && x < F::power_of_two(100) {
        return finish(log1p_parts(x.into())).copysign(x);
    }
    cold_path();
    log_scaled(x + F::ONE, -F::ZERO, finish)
}

#[inline]
pub fn log<F: Float>(x: F) -> F {
    if !F::IS_SINGLE {
        return log_scaled(x, -F::ZERO, Pair::round);
    }
    let (f, k) = split(x, least_significand());
    // One part of ln(2) is enough in float, and the last sum is exact where it cancels.
    let reduced = fma(fma(polynomial(&LOG1P, f), f, -F::HALF), f * f, f);
    fma(k, Pair::constant(&LN_2).hi, reduced)
}

#[inline]
pub fn log2<F: Float>(x: F) -> F {
    let factor = Pair::constant(&LOG2_E);
    if F::IS_SINGLE {
        // On this interval the sum with k is never smaller than the other term.
        let (f, k) = split(x, F::of(SQRT_HALF));
        return k + fma(f, factor.hi, f * fma(polynomial(&LOG2, f), f, factor.lo));
    }
    with_split(x, least_significand(), |f, k| {
        let log = log_reduced(f);
        // The product is rounded on its own, which makes `k - sum` exact even where they cancel.
        let sum = k + log.hi * factor.hi;
        let error = fma(log.hi, factor.hi, k - sum);
        sum + fma(log.lo, factor.hi, fma(log.hi, factor.lo, error))
    })
}

#[inline]
pub fn log10<F: Float>(x: F) -> F {
    log_scaled(x, -F::ZERO, |log| {
        log.round_product(Pair::constant(&LOG10_E))
    })
}

#[inline]
pub fn log1p<F: Float>(x: F) -> F {
    log1p_with(x, Pair::round)
}

#[inline]
pub fn log2p1<F: Float>(x: F) -> F {
    without_underflow(x, |x| {
        log1p_with(x, |log| log.round_product(Pair::constant(&LOG2_E)))
    })
}

#[inline]
pub fn log10p1<F: Float>(x: F) -> F {
    without_underflow(x, |x| {
        log1p_with(x, |log| log.round_product(Pair::constant(&LOG10_E)))
    })
}

// `cargo xtask coefficients` fits each table below to its comments.

/// `log1p(f) = f - f^2/2 + f^3 * P(f)`.
#[rustfmt::skip]
const LOG1P: Table = Table {
    // 8 terms on [-1/3, 1/3]: error 2^-27.7.
    single: &[3.3333215e-1, -2.4999802e-1, 2.0010445e-1, -1.6680312e-1, 1.400534e-1,
        -1.2186569e-1, 1.3986707e-1, -1.2882046e-1],
    double: &[],
};

/// `log2(1 + f) = f/log(2) + f^2 * P(f)`.
#[rustfmt::skip]
const LOG2: Table = Table {
    // 9 terms on [-0.2929, 0.4143]: error 2^-27.7.
    single: &[-7.2134733e-1, 4.808982e-1, -3.6069793e-1, 2.8857014e-1, -2.3959443e-1,
        2.0454337e-1, -1.9117303e-1, 1.8653849e-1, -1.10133246e-1],
    double: &[],
};

/// `2 * atanh(u/2) = u + u^3 * P(z)`, where `u = sqrt(z)`.
/// The interval covers u = 2(m - 1)/(m + 1), for m within a factor of sqrt(2) of 1.
#[rustfmt::skip]
const LOG: Table = Table {
    single: &[],
    // 7 terms, 3 short, on [0, 0.3432^2]: error 2^-59.3.
    double: &[8.333333333333426e-2, 1.2499999999810501e-2, 2.232142870660464e-3,
        4.3402731439126364e-4, 8.878693915903568e-5, 1.869391417130828e-5,
        4.515375621849671e-6],
};

/// `2 * atanh(u/2) = u + u^3/12 + u^5 * P(z)`, where `u = sqrt(z)`.
#[rustfmt::skip]
const LOG_PRECISE: Table = Table {
    // 3 terms on [0, 0.3432^2]: error 2^-36.8.
    single: &[1.2500048e-2, 2.230242e-3, 4.574102e-4],
    // 7 terms, 2 short, on [0, 0.3432^2]: error 2^-66.3.
    double: &[1.2500000000000702e-2, 2.2321428570393127e-3, 4.340277835837353e-4,
        8.877824409981388e-5, 1.8782661965176678e-5, 4.045661626150832e-6,
        1.006800630420912e-6],
};
