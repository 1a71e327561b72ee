//! The gamma functions. Both come from `log|gamma|`, held in a pair of doubles to about 2^-58.
//! Float uses it too, which keeps `lgammaf` within an ulp even near its zeros.

use super::angle::Angle;
use super::constants::{HALF_LN_2PI, PI};
use super::exp::{exp_parts, scale};
use super::float::{Float, Table, polynomial};
use super::log::log_precise;
use super::pair::Pair;
use super::series;
use crate::arch::float::Hardware;

#[inline(never)]
fn log_magnitude(x: Pair<f64>) -> Pair<f64> {
    log_precise(x.hi.abs())
        .unwrap_or(f64::NAN.into())
        .plus_small(x.lo / x.hi)
}

/// For `x >= -1/2`.
#[inline(always)]
fn log_gamma_direct(x: f64) -> Pair<f64> {
    if x >= 10.0 {
        let (log, reciprocal) = (log_magnitude(x.into()), 1.0 / x);
        let tail = reciprocal * polynomial(&STIRLING, reciprocal * reciprocal);
        return (log - 1.0) * x - log.scale(0.5) + Pair::constant(&HALF_LN_2PI) + tail;
    }
    // Step to within a half of 2, by gamma(x + 1) = x gamma(x).
    let whole = x.round_even();
    let t = x - whole;
    let near_two = Pair::from(t).polynomial(&LGAMMA, 3) * t;
    match whole as i32 {
        0 => near_two - log_magnitude(Pair::ordered_sum(1.0, x) * x),
        1 => near_two - log_magnitude(x.into()),
        whole => {
            let factors = (2..whole).map(|n| t + f64::from(n));
            near_two
                + log_magnitude(factors.fold(Pair::from(1.0), |product, factor| product * factor))
        }
    }
}

/// `log|gamma(x)|`, for finite `x` that is not a pole.
#[inline(never)]
fn log_gamma(x: f64) -> Pair<f64> {
    let reflects = x < -0.5;
    let direct = log_gamma_direct(if reflects { -x } else { x });
    if !reflects {
        return direct;
    }
    log_magnitude(Pair::constant(&PI) / (series::sin(Angle::of_half_turns(x), 0) * x)) - direct
}

fn is_pole(x: f64) -> bool {
    x <= 0.0 && x.round_even() == x
}

/// The sign of `gamma(x)`.
fn sign(x: f64) -> f64 {
    let half = x.round_down() * 0.5;
    if x.is_sign_negative() && (x == 0.0 || (!is_pole(x) && half.round_down() < half)) {
        -1.0
    } else {
        1.0
    }
}

#[inline]
pub fn lgamma<F: Float>(x: F) -> F {
    lgamma_r(x).0
}

/// `log|gamma(x)|`, and the sign of `gamma(x)`.
#[inline]
pub fn lgamma_r<F: Float>(x: F) -> (F, i32) {
    let x = x.widen();
    let value = log_gamma(x).round();
    // The pairs turn a pole or an overflow into NaN.
    let is_infinite = is_pole(x) || (value.is_nan() && !x.is_nan());
    (
        F::of(if is_infinite {
            f64::INFINITY
        } else {
            value + 0.0
        }),
        sign(x) as i32,
    )
}

#[inline]
pub fn tgamma<F: Float>(x: F) -> F {
    let x = x.widen();
    F::of(if x == 0.0 {
        1.0 / x
    } else if is_pole(x) || x.is_nan() {
        f64::NAN
    } else if x > 172.0 {
        f64::INFINITY
    } else if x < -190.0 {
        0.0 * sign(x)
    } else {
        let (significand, k) = exp_parts(log_gamma(x));
        scale(significand.round(), k) * sign(x)
    })
}

// `cargo xtask coefficients` fits each table below to its comments.

/// `lgamma(2 + t) = t * P(t)`.
#[rustfmt::skip]
const LGAMMA: Table = Table {
    single: &[],
    // 21 terms, 3 paired, on [-0.5, 0.5]: error 2^-65.5.
    double: &[4.2278433509846713e-1, 4.938190073255332e-18, 3.224670334241132e-1,
        1.4937832297794986e-17, -6.735230105319809e-2, -3.0855279252003023e-18,
        2.0580808427784626e-2, -7.385551028674524e-3, 2.890510330734706e-3,
        -1.1927539116742577e-3, 5.096695250145282e-4, -2.2315475925406745e-4,
        9.945750685530196e-5, -4.492622387170192e-5, 2.0507290295085095e-5,
        -9.439616685391989e-6, 4.37423392998834e-6, -2.0383985056321295e-6,
        9.58382568611143e-7, -4.5254889544313675e-7, 2.0201448610939893e-7,
        -9.232055293345024e-8, 6.466169176779855e-8, -3.346942717280806e-8],
};

/// `lgamma(x) = (x - 0.5) * log(x) - x + log(2*pi)/2 + P(z)/x`, where `x = 1/sqrt(z)`.
/// The error is relative to `1`, which makes it that of gamma.
#[rustfmt::skip]
const STIRLING: Table = Table {
    single: &[],
    // 7 terms on [0, 0.01]: error 2^-64.4.
    double: &[8.333333333333333e-2, -2.777777777764013e-3, 7.936507823061873e-4,
        -5.952340830714655e-4, 8.41049360693779e-4, -1.8559386959328395e-3,
        3.976384999147957e-3],
};
