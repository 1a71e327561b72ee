//! The inverse functions, by the formulas of Kahan's "Branch Cuts for Complex Elementary
//! Functions". Signed zeros pick the side of each cut.

use core::f64::consts::{FRAC_PI_2, LN_2};

use super::exponential::{log_modulus, norm_minus_one};
use super::{Complex, sqrt};
use crate::math::float::{Float, fma};
use crate::math::{self, atan2};

/// Beyond this, `z^2 - 1` is `z^2` to twice the precision.
fn is_large(z: Complex) -> bool {
    z.size() > f64::power_of_two(60)
}

/// `sqrt(1 - z)`, `sqrt(1 + z)`, and the imaginary part of `asin(z)`.
fn roots_and_height(z: Complex) -> (Complex, Complex, f64) {
    let below = sqrt(Complex::new(1.0 - z.re, -z.im));
    let above = sqrt(Complex::new(1.0 + z.re, z.im));
    let height = if is_large(z) {
        log_modulus(z, 1.0)
    } else if z.re.abs() < 1.0 && z.im.abs() < f64::power_of_two(-500) {
        // The roots' imaginary parts could underflow.
        z.im / math::sqrt(fma(-z.re, z.re, 1.0))
    } else {
        math::asinh(fma(below.re, above.im, -below.im * above.re))
    };
    (below, above, height.copysign(z.im))
}

pub fn asin(z: Complex) -> Complex {
    let (below, above, height) = roots_and_height(z);
    let cosine = if is_large(z) {
        z.im.abs()
    } else {
        fma(below.re, above.re, -below.im * above.im)
    };
    Complex::new(
        if z.re == 0.0 {
            z.re
        } else {
            atan2(z.re, cosine)
        },
        height,
    )
}

pub fn acos(z: Complex) -> Complex {
    let (below, above, height) = roots_and_height(z);
    let angle = if z.re == 0.0 {
        FRAC_PI_2
    } else if is_large(z) {
        atan2(z.im.abs(), z.re)
    } else {
        2.0 * atan2(below.re, above.re)
    };
    Complex::new(angle, -height)
}

pub fn asinh(z: Complex) -> Complex {
    asin(z.swap()).swap()
}

pub fn acosh(z: Complex) -> Complex {
    let turned = acos(z);
    Complex::new(turned.im.abs(), turned.re.copysign(z.im))
}

pub fn atanh(z: Complex) -> Complex {
    let (x, y) = (z.re.abs(), z.im.abs());
    let (re, im) = if z.is_infinite() {
        (0.0, if y.is_nan() { y } else { FRAC_PI_2 })
    } else if is_large(z) && z.is_finite() {
        let half_modulus = math::hypot(x * 0.5, y * 0.5);
        (x * 0.25 / half_modulus / half_modulus, FRAC_PI_2)
    } else {
        let re = if x == 0.0 {
            0.0
        } else if x == 1.0 && y < f64::power_of_two(-60) {
            0.5 * (LN_2 - math::log(y))
        } else {
            0.25 * math::log1p(4.0 * x / fma(1.0 - x, 1.0 - x, y * y))
        };
        // On the line x = 1, y^2 may underflow; the zero is then positive, as y = 0 needs.
        (re, 0.5 * atan2(y + y, 0.0 - norm_minus_one(z).hi))
    };
    Complex::new(re.copysign(z.re), im.copysign(z.im))
}

pub fn atan(z: Complex) -> Complex {
    atanh(z.swap()).swap()
}
