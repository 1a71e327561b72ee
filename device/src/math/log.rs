//! Logarithms.
//!
//! Each writes its argument as `2^k (1 + f)` with `f` near zero. Float then takes a polynomial in
//! `f`. Double would need 20 terms of that, so it pays for a reciprocal and uses
//! `log(1 + f) = 2 atanh(u/2)` with `u = f / (1 + f/2)`, which needs 7.

use core::hint::cold_path;

use super::constants::{LN_2, LOG2_E, LOG10_E, TWELFTH};
use super::float::{Float, Table, fma, polynomial, without_underflow};
use super::pair::Pair;

const SQRT_HALF: f64 = core::f64::consts::FRAC_1_SQRT_2;

/// The least `1 + f`. Each kernel's own variable is then symmetric about zero.
#[inline(always)]
fn least_significand<F: Float>() -> F {
    F::pick(2.0 / 3.0, SQRT_HALF)
}

#[inline(always)]
fn exponent_above<F: Float>(high: i32, least: F) -> i32 {
    high.wrapping_sub(least.high()) >> F::EXPONENT_SHIFT
}

/// `f` and `k`, if `x` is positive and finite.
#[inline(always)]
fn split<F: Float>(mut x: F, least: F) -> Option<(F, F)> {
    let mut high = x.high();
    let least_normal = 1 << F::EXPONENT_SHIFT;
    if high.wrapping_sub(least_normal) as u32 >= (F::INFINITY.high() - least_normal) as u32 {
        cold_path();
        if !(x > F::ZERO && x < F::INFINITY) {
            return None;
        }
        x = x * F::power_of_two(F::FRACTION_BITS);
        high = x.high() - (F::FRACTION_BITS << F::EXPONENT_SHIFT);
    }
    let k = exponent_above(high, least);
    let significand = x.with_high(high.wrapping_sub(k << F::EXPONENT_SHIFT));
    Some((significand - F::ONE, F::from_int(k)))
}

/// The logarithm of what [`split`] refuses.
#[inline(always)]
fn special<F: Float>(x: F) -> F {
    if x == F::ZERO {
        -F::INFINITY
    } else if x < F::ZERO {
        F::NAN
    } else {
        x + x
    }
}

/// `u`, to twice the precision.
#[inline(always)]
fn atanh_argument<F: Float>(f: F) -> Pair<F> {
    let half = f * F::HALF;
    let reciprocal = F::ONE / (F::ONE + half);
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
    let (f, k) = split(x, F::of(SQRT_HALF))?;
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
    Some(Pair::new(sum.hi, lo).add_multiple(k, &LN_2))
}

/// `log(x * 2^extra)`, rounded by `finish`.
#[inline(always)]
pub(super) fn log_scaled<F: Float>(x: F, extra: F, finish: impl Fn(Pair<F>) -> F) -> F {
    match split(x, least_significand()) {
        Some((f, k)) => finish(log_reduced(f).add_multiple(k + extra, &LN_2)),
        None => special(x),
    }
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
    let Some((f, k)) = split(x, least_significand()) else {
        return special(x);
    };
    // One part of ln(2) is enough in float, and the last sum is exact where it cancels.
    let reduced = fma(fma(polynomial(&LOG1P, f), f, -F::HALF), f * f, f);
    fma(k, Pair::constant(&LN_2).hi, reduced)
}

#[inline]
pub fn log2<F: Float>(x: F) -> F {
    let Some((f, k)) = split(x, least_significand()) else {
        return special(x);
    };
    let (log, factor) = (log_reduced(f), Pair::constant(&LOG2_E));
    // The product is rounded on its own, which makes `k - sum` exact even where they cancel.
    let sum = k + log.hi * factor.hi;
    let error = fma(log.hi, factor.hi, k - sum);
    sum + fma(log.lo, factor.hi, fma(log.hi, factor.lo, error))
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

/// `2 * atanh(u/2) = u + u^3 * P(z)`, where `u = sqrt(z)`.
/// The interval covers u = 2(m - 1)/(m + 1), for m within a factor of sqrt(2) of 1.
#[rustfmt::skip]
const LOG: Table = Table {
    single: &[],
    // 7 terms on [0, 0.3432^2]: error 2^-59.5.
    double: &[8.333333333333418e-2, 1.2499999999817737e-2, 2.2321428704690795e-3,
        4.3402731652750345e-4, 8.87869281467685e-5, 1.869394691554736e-5,
        4.51528831686334e-6],
};

/// `2 * atanh(u/2) = u + u^3/12 + u^5 * P(z)`, where `u = sqrt(z)`.
#[rustfmt::skip]
const LOG_PRECISE: Table = Table {
    // 3 terms on [0, 0.3432^2]: error 2^-36.8.
    single: &[1.2500048e-2, 2.230242e-3, 4.574102e-4],
    // 7 terms on [0, 0.3432^2]: error 2^-66.3.
    double: &[1.2500000000000705e-2, 2.2321428570390295e-3, 4.3402778359246036e-4,
        8.877824396898988e-5, 1.878266296704334e-5, 4.045658002209361e-6,
        1.006805101430787e-6],
};
