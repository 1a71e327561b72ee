//! The exponential, the logarithm, and the functions made of them.

use super::{Complex, mul};
use crate::math::constants::LN_2;
use crate::math::exp::exp_parts;
use crate::math::float::Float;
use crate::math::log::{log_scaled, log1p_parts};
use crate::math::pair::Pair;
use crate::math::{self, atan2, sincos};

/// `factor * e^x * 2^extra`, which may be finite where `e^x` is not.
#[inline(never)]
fn times_exp(factor: f64, x: f64, extra: i32) -> f64 {
    if factor == 0.0 {
        return factor;
    }
    let (significand, k) = exp_parts(x.clamp(-1500.0, 1500.0).into());
    let (fraction, exponent) = libm::frexp(factor);
    libm::scalbn(
        (significand * fraction).round(),
        k.wrapping_add(exponent + extra),
    )
}

pub fn exp(z: Complex) -> Complex {
    if z.re.is_infinite() && !z.im.is_finite() {
        return if z.re < 0.0 {
            Complex::new(0.0, 0f64.copysign(z.im))
        } else {
            Complex::new(z.re, f64::NAN)
        };
    }
    let (sin, cos) = sincos(z.im);
    Complex::new(cos, sin).map(|part| times_exp(part, z.re, 0))
}

/// `a * cosh(x)` and `b * sinh(x)`. A zero factor gives zero whatever the other is.
fn times_cosh_and_sinh(a: f64, b: f64, x: f64) -> (f64, f64) {
    if x.abs() < 700.0 {
        let odd = if x == 0.0 && b.is_nan() {
            x
        } else {
            b * math::sinh(x)
        };
        return (a * math::cosh(x), odd);
    }
    (
        times_exp(a, x.abs(), -1),
        times_exp(b * 1f64.copysign(x), x.abs(), -1),
    )
}

pub fn cosh(z: Complex) -> Complex {
    if z.re.is_infinite() && !z.im.is_finite() {
        return Complex::new(f64::INFINITY, f64::NAN);
    }
    let (sin, cos) = sincos(z.im);
    let (re, im) = times_cosh_and_sinh(cos, sin, z.re);
    Complex::new(re, im)
}

pub fn sinh(z: Complex) -> Complex {
    if z.re.is_infinite() && !z.im.is_finite() {
        return Complex::new(z.re, f64::NAN);
    }
    let (sin, cos) = sincos(z.im);
    let (im, re) = times_cosh_and_sinh(sin, cos, z.re);
    Complex::new(re, im)
}

/// `(sinh(x) cosh(x) + i sin(y) cos(y)) / (sinh(x)^2 + cos(y)^2)`, in which nothing cancels.
/// The arithmetic is in pairs, since the three functions' own errors already add up.
pub fn tanh(z: Complex) -> Complex {
    let (sin, cos) = sincos(z.im);
    if z.re.is_infinite() && !z.im.is_finite() {
        return Complex::new(1f64.copysign(z.re), 0f64.copysign(z.im));
    }
    if z.re.abs() > 22.0 && z.im.is_finite() {
        return Complex::new(
            1f64.copysign(z.re),
            times_exp(sin * cos, -2.0 * z.re.abs(), 2),
        );
    }
    let sinh = math::sinh(z.re);
    let square = Pair::product(sinh, sinh);
    let norm = square + Pair::product(cos, cos);
    let reciprocal = 1.0 / norm.hi;
    let quotient = |part: f64, top: Pair<f64>| match part == 0.0 {
        true => part,
        false => top.round_quotient(norm, reciprocal).copysign(top.hi),
    };
    Complex::new(
        quotient(z.re, (square + 1.0).sqrt() * sinh),
        quotient(z.im, Pair::product(sin, cos)),
    )
}

pub fn cos(z: Complex) -> Complex {
    cosh(Complex::new(-z.im, z.re))
}

pub fn sin(z: Complex) -> Complex {
    sinh(z.swap()).swap()
}

pub fn tan(z: Complex) -> Complex {
    tanh(z.swap()).swap()
}

/// `|z|^2 - 1`, accurate even on the unit circle.
pub(super) fn norm_minus_one(z: Complex) -> Pair<f64> {
    let (a, b) = (Pair::product(z.re, z.re), Pair::product(z.im, z.im));
    Pair::sum(a.hi, b.hi) - 1.0 + Pair::sum(a.lo, b.lo)
}

/// `log(|z| * 2^extra)`.
#[inline(never)]
pub(super) fn log_modulus(z: Complex, extra: f64) -> f64 {
    let size = z.size();
    if (0.5..2.0).contains(&size) {
        return log1p_parts(norm_minus_one(z))
            .scale(0.5)
            .add_multiple(extra, &LN_2)
            .round();
    }
    let shift = if size > 1.0 { -1 } else { 60 };
    let z = z.map(|part| part * f64::power_of_two(shift));
    log_scaled(
        math::hypot(z.re, z.im),
        extra - f64::from(shift),
        Pair::round,
    )
}

pub fn log(z: Complex) -> Complex {
    Complex::new(log_modulus(z, 0.0), atan2(z.im, z.re))
}

pub fn pow(z: Complex, w: Complex) -> Complex {
    if w.re == 0.0 && w.im == 0.0 {
        return Complex::new(1.0, 0.0);
    }
    exp(mul(w, log(z)))
}
