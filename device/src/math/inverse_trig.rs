//! The inverse trigonometric functions. Each is a multiple of pi/4 plus an odd polynomial in an
//! argument of at most about a half, summed as a pair and rounded once.

use core::hint::cold_path;

use super::constants::{HALF_PI, ONE_OVER_PI, QUARTER_PI};
use super::float::{Float, Table, fma, polynomial, underflow_scales, without_underflow};
use super::pair::Pair;

#[inline(always)]
fn half_turns<F: Float>(angle: Pair<F>) -> F {
    angle.round_product(Pair::constant(&ONE_OVER_PI))
}

/// `asin(|x|)` up to a half, and above that `acos(|x|) = 2 asin(sqrt((1 - |x|)/2))`.
#[inline(always)]
fn asin_or_acos<F: Float>(x: F) -> (Pair<F>, bool) {
    let is_asin = x.abs() <= F::HALF;
    let (t, square) = if is_asin {
        (x.abs().into(), x * x)
    } else {
        let square = fma(x.abs(), -F::HALF, F::HALF);
        (Pair::from(square).sqrt().scale(F::TWO), square)
    };
    (
        Pair::new(t.hi, fma(t.hi * square, polynomial(&ASIN, square), t.lo)),
        is_asin,
    )
}

#[inline(always)]
fn asin_magnitude<F: Float>(x: F) -> Pair<F> {
    match asin_or_acos(x) {
        (asin, true) => asin,
        (acos, false) => (-acos).add_multiple(F::ONE, &HALF_PI),
    }
}

#[inline(always)]
fn acos_parts<F: Float>(x: F) -> Pair<F> {
    let (angle, is_asin) = asin_or_acos(x);
    let sign = F::ONE.copysign(x);
    let (count, sign) = if is_asin {
        (F::ONE, -sign)
    } else {
        (F::ONE - sign, sign)
    };
    angle.scale(sign).add_multiple(count, &HALF_PI)
}

/// Scales two magnitudes so that their quotient's residual neither overflows nor underflows.
#[inline(always)]
fn rescale<F: Float>(small: F, large: F) -> (F, F) {
    let limit = F::power_of_two(F::MAX_EXPONENT - 27);
    if small >= F::ONE / limit && large <= limit {
        return (small, large);
    }
    cold_path();
    let scale = if large == F::INFINITY {
        return (
            if small == large {
                F::ONE
            } else {
                small * F::ZERO
            },
            F::ONE,
        );
    } else if large == F::ZERO {
        return (small, F::ONE);
    } else if large > limit {
        F::power_of_two(-40)
    } else if large < F::power_of_two(40) {
        F::power_of_two(F::FRACTION_BITS + 30)
    } else {
        F::ONE
    };
    (small * scale, large * scale)
}

/// The angle of `(x, |y|)`.
#[inline(always)]
fn atan2_magnitude<F: Float>(y: F, x: F) -> Pair<F> {
    let is_steep = y.abs() > x.abs();
    let (small, large) = if is_steep {
        (x.abs(), y.abs())
    } else {
        (y.abs(), x.abs())
    };
    let (small, large) = rescale(small, large);
    // Within a factor of two, turn by pi/4. The difference is then exact.
    let turn = if small + small > large {
        F::ONE
    } else {
        F::ZERO
    };
    let top = fma(-turn, large, small);
    let bottom = Pair::mul_add(turn, small, large);
    // Reflect in the diagonal, and then in the y axis.
    let count = if is_steep { F::TWO - turn } else { turn };
    let count = if x.is_sign_negative() {
        F::of(4.0) - count
    } else {
        count
    };
    let top = if is_steep == x.is_sign_negative() {
        top
    } else {
        -top
    };

    let reciprocal = F::ONE / bottom.hi;
    let t = top * reciprocal;
    let t_lo = fma(-t, bottom.lo, fma(-t, bottom.hi, top)) * reciprocal;
    let square = t * t;
    let lo = fma(square, fma(t, polynomial(&ATAN, square), -t_lo), t_lo);
    Pair::new(t, lo).add_multiple(count, &QUARTER_PI)
}

#[inline]
pub fn asin<F: Float>(x: F) -> F {
    asin_magnitude(x).round().copysign(x)
}

#[inline]
pub fn acos<F: Float>(x: F) -> F {
    acos_parts(x).round()
}

/// The quotient needs no correction here, unlike in `atan2`: it is exact for small `x`, and
/// elsewhere at most half of the result.
#[inline]
pub fn atan<F: Float>(x: F) -> F {
    let a = x.abs();
    let (top, bottom, count) = if a < F::of(0.5625) {
        (a, F::ONE, F::ZERO)
    } else if a > F::TWO {
        (-F::ONE, a, F::TWO)
    } else {
        (a - F::ONE, a + F::ONE, F::ONE)
    };
    let t = top / bottom;
    let square = t * t;
    let quarter = Pair::constant(&QUARTER_PI);
    let tail = fma(t * square, polynomial(&ATAN, square), count * quarter.lo);
    let sum = Pair::ordered_sum(count * quarter.hi, t);
    sum.plus_small(tail).round().copysign(x)
}

#[inline]
pub fn atan2<F: Float>(y: F, x: F) -> F {
    atan2_magnitude(y, x).round().copysign(y)
}

#[inline]
pub fn asinpi<F: Float>(x: F) -> F {
    without_underflow(x, |x| half_turns(asin_magnitude(x))).copysign(x)
}

#[inline]
pub fn acospi<F: Float>(x: F) -> F {
    half_turns(acos_parts(x))
}

#[inline]
pub fn atanpi<F: Float>(x: F) -> F {
    atan2pi(x, F::ONE)
}

#[inline]
pub fn atan2pi<F: Float>(y: F, x: F) -> F {
    // The result is tiny if x is positive and much the larger.
    let (up, down) = underflow_scales(if x > F::ZERO { y / x } else { F::ONE });
    let (y, x) = if y.abs() < F::ONE {
        (y * up, x)
    } else {
        (y, x * down)
    };
    (half_turns(atan2_magnitude(y, x)) * down).copysign(y)
}

// `cargo xtask coefficients` fits each table below to its comments.

/// `atan(t) = t + t^3 * P(z)`, where `t = sqrt(z)`.
#[rustfmt::skip]
const ATAN: Table = Table {
    // 6 terms on [0, 0.5625^2]: error 2^-29.7.
    single: &[-3.333331e-1, 1.9998576e-1, -1.4255646e-1, 1.0812691e-1, -7.531188e-2,
        3.2792635e-2],
    // 13 terms on [0, 0.5625^2]: error 2^-57.8.
    double: &[-3.333333333333302e-1, 1.999999999992102e-1, -1.4285714278719078e-1,
        1.1111110798100417e-1, -9.090900799303152e-2, 7.692165879069449e-2,
        -6.665017459175032e-2, 5.868900093885484e-2, -5.184870329050125e-2,
        4.4349050668371214e-2, -3.370148153354126e-2, 1.9246833219260726e-2,
        -5.844668316068185e-3],
};

/// `asin(t) = t + t^3 * P(z)`, where `t = sqrt(z)`.
#[rustfmt::skip]
const ASIN: Table = Table {
    // 6 terms on [0, 0.25]: error 2^-31.7.
    single: &[1.666666e-1, 7.5005166e-2, 4.4515e-2, 3.182176e-2, 1.4391565e-2,
        3.7576158e-2],
    // 13 terms on [0, 0.25]: error 2^-59.9.
    double: &[1.666666666666676e-1, 7.49999999997087e-2, 4.46428571745555e-2,
        3.038194271015588e-2, 2.2372214927380195e-2, 1.7351613007881107e-2,
        1.398080945972939e-2, 1.1398997400533316e-2, 1.0779801446489741e-2,
        3.7080294862120097e-3, 2.170368050103641e-2, -2.0993950777419446e-2,
        3.262554753836479e-2],
};
