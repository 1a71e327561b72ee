//! Products, quotients and square roots.

use super::Complex;
use crate::math::float::Float;
use crate::math::pair::Pair;
use crate::math::{self, hypot};

/// `a b + c d`, accurate even where the products cancel.
fn dot(a: f64, b: f64, c: f64, d: f64) -> f64 {
    let precise = (Pair::product(a, b) + Pair::product(c, d)).hi;
    // The pairs lose the sign of a zero, and turn an infinity into NaN.
    if precise == 0.0 || precise.is_nan() {
        a * b + c * d
    } else {
        precise
    }
}

/// An infinite number's direction, with parts of 0 or 1.
fn direction(z: Complex) -> Complex {
    z.map(|part| f64::from(part.is_infinite()).copysign(part))
}

fn plain_product(z: Complex, w: Complex) -> Complex {
    Complex::new(z.re * w.re - z.im * w.im, z.re * w.im + z.im * w.re)
}

/// The compiler multiplies in line, and calls this only if both parts come out as NaN. So that the
/// two agree, this is the plain formula too.
pub fn mul(z: Complex, w: Complex) -> Complex {
    let product = plain_product(z, w);
    let overflows = (z.size() * w.size()).is_infinite();
    if !(product.re.is_nan()
        && product.im.is_nan()
        && (z.is_infinite() || w.is_infinite() || overflows))
    {
        return product;
    }
    let make_finite = |z: Complex| {
        if z.is_infinite() {
            direction(z)
        } else {
            z.map(|part| {
                if part.is_nan() {
                    0f64.copysign(part)
                } else {
                    part
                }
            })
        }
    };
    plain_product(make_finite(z), make_finite(w)).map(|part| part * f64::INFINITY)
}

/// `z / 2^k` and `k`, which bring the larger part near 2^400. Products of parts then neither
/// overflow nor, unless they are negligible, underflow.
fn normalise(z: Complex) -> (Complex, i32) {
    let k = libm::frexp(z.size()).1 - 400;
    (z.map(|part| libm::scalbn(part, -k)), k)
}

pub fn div(z: Complex, w: Complex) -> Complex {
    let conjugate = |w: Complex| Complex::new(w.re, -w.im);
    if w.re == 0.0 && w.im == 0.0 {
        return z.map(|part| part * f64::INFINITY.copysign(w.re));
    }
    if z.is_infinite() && w.is_finite() {
        let plain = plain_product(z, conjugate(w));
        if !(plain.re.is_nan() && plain.im.is_nan()) {
            return plain;
        }
        return plain_product(direction(z), conjugate(w)).map(|part| part * f64::INFINITY);
    }
    if w.is_infinite() && z.is_finite() {
        return plain_product(z, conjugate(direction(w))).map(|part| 0f64.copysign(part));
    }
    let ((z, up), (w, down)) = (normalise(z), normalise(w));
    let norm = dot(w.re, w.re, w.im, w.im);
    Complex::new(dot(z.re, w.re, z.im, w.im), dot(z.im, w.re, -z.re, w.im))
        .map(|part| libm::scalbn(part / norm, up - down))
}

pub fn proj(z: Complex) -> Complex {
    if z.is_infinite() {
        Complex::new(f64::INFINITY, 0f64.copysign(z.im))
    } else {
        z
    }
}

#[inline(never)]
fn larger_part_of_root(z: Complex) -> f64 {
    // An even power of two, which keeps the sum clear of overflow and of subnormals.
    let shift = if z.size() > 1.0 { -1 } else { 54 };
    let z = z.map(|part| part * f64::power_of_two(2 * shift));
    math::sqrt((z.re.abs() + hypot(z.re, z.im)) * 0.5) * f64::power_of_two(-shift)
}

#[inline(always)]
pub fn sqrt(z: Complex) -> Complex {
    if z.im.is_infinite() {
        return Complex::new(f64::INFINITY, z.im);
    }
    let larger = larger_part_of_root(z);
    let smaller = if larger == 0.0 {
        0.0
    } else {
        z.im.abs() / (larger + larger)
    };
    let (re, im) = if z.re < 0.0 {
        (smaller, larger)
    } else {
        (larger, smaller)
    };
    Complex::new(re, im.copysign(z.im))
}
