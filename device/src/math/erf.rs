//! The error function.

use super::exp::exp2_parts;
use super::float::{Float, Table, at_most, fma, polynomial};

/// An odd polynomial near zero, and beyond that one minus a power of two. The exponent's
/// polynomial is centred and offset so that it is small where its rounding errors count.
#[inline]
pub fn erf<F: Float>(x: F) -> F {
    if x.abs() < F::of(0.84375) {
        return fma(x, polynomial(&ERF_NEAR, x * x), x);
    }
    let offset = at_most(x.abs(), F::pick(4.0, 6.0)) - F::ONE;
    let (significand, k) = exp2_parts(polynomial(&ERF_FAR, offset));
    fma(significand, F::of(-0.125).add_exponent(k), F::ONE).copysign(x)
}

// `cargo xtask coefficients` fits each table below to its comments.

/// `erf(x) = x + x * P(z)`, where `x = sqrt(z)`.
#[rustfmt::skip]
const ERF_NEAR: Table = Table {
    // 6 terms on [0, 0.84375^2]: error 2^-27.2.
    single: &[1.2837917e-1, -3.761259e-1, 1.1282879e-1, -2.6808327e-2, 5.0600516e-3,
        -6.3651724e-4],
    // 12 terms on [0, 0.84375^2]: error 2^-56.3.
    double: &[1.283791670955126e-1, -3.7612638903183976e-1, 1.1283791670964359e-1,
        -2.686617064677144e-2, 5.223977641089253e-3, -8.548327914819087e-4,
        1.2055364898544916e-4, -1.492637876420978e-5, 1.6472433457569329e-6,
        -1.6447367110835298e-7, 1.5021307903683187e-8, -1.088235238592529e-9],
};

/// `log2(erfc(x)) = P(v) - 3`, where `x = 1 + v`.
/// The error is relative to `erf(x) / (erfc(x) * log(2))`, which makes it that of erf.
#[rustfmt::skip]
const ERF_FAR: Table = Table {
    // 8 terms on [-0.15625, 3]: error 2^-29.1.
    single: &[3.315833e-1, -3.8072255e0, -1.2163455e0, -5.9955746e-2, 1.44483475e-2,
        -2.8232e-3, 3.6240806e-4, -1.7987353e-5],
    // 19 terms on [-0.15625, 5]: error 2^-57.5.
    double: &[3.315833032184004e-1, -3.8072253458536096e0, -1.2163466576858883e0,
        -5.9959990045356536e-2, 1.4475750194735324e-2, -2.8535108932981703e-3,
        3.4238724382568424e-4, 3.7900206396653986e-5, -3.9157759611510694e-5,
        1.382257017466366e-5, -2.923764319147179e-6, 1.6407407948553738e-7,
        1.680401506579224e-7, -8.811382776724105e-8, 2.6020358916847774e-8,
        -5.227018650274145e-9, 7.081884386274504e-10, -5.860621004619419e-11,
        2.2374230760967903e-12],
};
