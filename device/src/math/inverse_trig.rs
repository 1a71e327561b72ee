//! The inverse trigonometric functions. Each is a multiple of pi/4 plus an odd polynomial in an
//! argument of at most about a half, summed as a pair and rounded once.

use core::hint::cold_path;

use super::constants::{HALF_PI, ONE_OVER_PI, QUARTER_PI};
use super::float::{
    Float, Table, at_most, fma, one_if, polynomial, underflow_scales, without_underflow,
};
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
        (Pair::from(square).rough_sqrt().scale(F::TWO), square)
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
    let turn: F = one_if(small + small > large);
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

    let reciprocal = bottom.hi.reciprocal_in_range();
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

/// Turns the point `(1, |x|)` back by 0, pi/4 or pi/2. The reciprocal needs no correction here, unlike
/// in `atan2`: it is exact for small `x`, and elsewhere the quotient is at most half of the result.
#[inline]
pub fn atan<F: Float>(x: F) -> F {
    let a = at_most(x.abs(), F::power_of_two(60));
    let (cos, sin): (F, F) = (one_if(a <= F::TWO), one_if(a >= F::of(0.5625)));
    let (top, reciprocal) = (fma(a, cos, -sin), fma(a, sin, cos).reciprocal_in_range());
    let t = top * reciprocal;
    let (square, quarter) = (t * t, Pair::<F>::constant(&QUARTER_PI));
    let count = (sin - cos) + F::ONE;
    let sum = Pair::mul_add(top, reciprocal, count * quarter.hi);
    let lo = fma(count, quarter.lo, sum.lo);
    (sum.hi + fma(t * square, polynomial(&ATAN, square), lo)).copysign(x)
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
    // 13 terms, 5 short, on [0, 0.5625^2]: error 2^-57.7.
    double: &[-3.3333333333333026e-1, 1.9999999999921533e-1, -1.428571427873639e-1,
        1.1111110798486379e-1, -9.090900807034846e-2, 7.69216600005013e-2,
        -6.665018732279031e-2, 5.8689088391704496e-2, -5.184909701347351e-2,
        4.435020685195923e-2, -3.3703625202178955e-2, 1.9249126315116882e-2,
        -5.845755338668823e-3],
};

/// `asin(t) = t + t^3 * P(z)`, where `t = sqrt(z)`.
#[rustfmt::skip]
const ASIN: Table = Table {
    // 6 terms on [0, 0.25]: error 2^-31.7.
    single: &[1.666666e-1, 7.5005166e-2, 4.4515e-2, 3.182176e-2, 1.4391565e-2,
        3.7576158e-2],
    // 13 terms, 6 short, on [0, 0.25]: error 2^-59.5.
    double: &[1.666666666666675e-1, 7.499999999971989e-2, 4.464285717417666e-2,
        3.0381942715519757e-2, 2.237221490996484e-2, 1.7351612513724475e-2,
        1.3980817958433273e-2, 1.1398926377296448e-2, 1.0780178010463715e-2,
        3.706701099872589e-3, 2.17067152261734e-2, -2.0998015999794006e-2,
        3.262796998023987e-2],
};
