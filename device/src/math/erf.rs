//! The error function.

use core::hint::select_unpredictable;

use super::exp::exp2_parts;
use super::float::{Float, Table, at_most, fma, polynomial};

/// An odd polynomial near zero, and beyond that one minus `erfc`. Float takes that as a polynomial's
/// square. In double the terms of that would cancel too much, so it takes a power of two, whose exponent
/// is centred and offset so that it is small where its rounding errors count.
#[inline]
pub fn erf<F: Float>(x: F) -> F {
    let is_near = x.abs() < F::of(0.84375);
    let offset = at_most(x.abs(), F::pick(4.0, 6.0)) - F::ONE;
    if F::IS_SINGLE {
        let root = polynomial(&ERFC_ROOT, offset);
        return select_unpredictable(is_near, near_zero(x), fma(-root, root, F::ONE).copysign(x));
    }
    if is_near {
        return near_zero(x);
    }
    let (significand, k) = exp2_parts(polynomial(&ERF_FAR, offset));
    fma(significand, F::of(-0.125).add_exponent(k), F::ONE).copysign(x)
}

#[inline(always)]
fn near_zero<F: Float>(x: F) -> F {
    fma(x, polynomial(&ERF_NEAR, x * x), x)
}

// `cargo xtask coefficients` fits each table below to its comments.

/// `erf(x) = x + x * P(z)`, where `x = sqrt(z)`.
#[rustfmt::skip]
const ERF_NEAR: Table = Table {
    // 6 terms on [0, 0.84375^2]: error 2^-27.2.
    single: &[1.2837917e-1, -3.761259e-1, 1.1282879e-1, -2.6808327e-2, 5.0600516e-3,
        -6.3651724e-4],
    // 12 terms, 4 short, on [0, 0.84375^2]: error 2^-56.3.
    double: &[1.283791670955126e-1, -3.761263890318384e-1, 1.1283791670956438e-1,
        -2.6866170645154248e-2, 5.223977624513934e-3, -8.548326920872101e-4,
        1.2055327393013255e-4, -1.4925460462500369e-5, 1.64578523254022e-6,
        -1.630243104955298e-7, 1.4201667397628626e-8, -8.869709411385429e-10],
};

/// `sqrt(erfc(x)) = P(v)`, where `x = 1 + v`.
/// The error is relative to `erf(x) / (2 * sqrt(erfc(x)))`, which makes it that of erf.
#[rustfmt::skip]
const ERFC_ROOT: Table = Table {
    // 12 terms on [-0.15625, 3]: error 2^-27.2.
    single: &[3.9660963e-1, -5.2332e-1, 1.7806461e-1, 6.051166e-2, -4.7362663e-2,
        -2.3247905e-3, 7.3364773e-3, -1.989922e-4, -1.3965912e-3, 5.631675e-4,
        -9.4684285e-5, 6.1784835e-6],
    double: &[],
};

/// `log2(erfc(x)) = P(v) - 3`, where `x = 1 + v`.
/// The error is relative to `erf(x) / (erfc(x) * log(2))`, which makes it that of erf.
#[rustfmt::skip]
const ERF_FAR: Table = Table {
    single: &[],
    // 19 terms, 8 short, on [-0.15625, 5]: error 2^-57.3.
    double: &[3.315833032184004e-1, -3.8072253458536096e0, -1.216346657685888e0,
        -5.9959990045351796e-2, 1.44757501946835e-2, -2.8535108932111006e-3,
        3.423872449754934e-4, 3.790019540989254e-5, -3.9157712859106744e-5,
        1.3822453275174743e-5, -2.923575246729793e-6, 1.638658204683452e-7,
        1.6820081327750813e-7, -8.82016024661425e-8, 2.605416682399664e-8,
        -5.235992972529857e-9, 7.09749592431308e-10, -5.876621411715632e-11,
        2.2447373820844163e-12],
};
