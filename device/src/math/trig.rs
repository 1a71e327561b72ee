//! Sine, cosine and tangent.
//!
//! The lanes of a warp fall in different quadrants, so every lane computes both polynomials and
//! selects. That costs no more than selecting the coefficients, and gives `sincos` for free.

use core::hint::select_unpredictable;

use super::angle::Angle;
use super::float::{Float, Table, fma, polynomial, underflow_scales};
use super::pair::Pair;

/// `-x` if bit 1 of `quadrant` is set.
#[inline(always)]
fn negate_in_lower_half<F: Float>(x: F, quadrant: i32) -> F {
    x.with_high(x.high() ^ (quadrant & 2) << 30)
}

/// `sin(r)` and `cos(r)`.
#[inline(always)]
fn sincos_reduced<F: Float>(angle: Angle<F>) -> (F, F) {
    let Angle { hi: r, excess, .. } = angle;
    // The cosine gets the low part of r through the square.
    let square = fma(r, r, r * excess * -F::TWO);
    let sin_excess = fma(-r, square * polynomial(&SIN, square), excess);
    (
        r - sin_excess,
        fma(square, polynomial(&COS, square), F::ONE),
    )
}

#[inline(always)]
fn sincos_of<F: Float>(angle: Angle<F>) -> (F, F) {
    let ((sin, cos), quadrant) = (sincos_reduced(angle), angle.quadrant);
    let (first, second) = if quadrant & 1 == 0 {
        (sin, cos)
    } else {
        (cos, sin)
    };
    (
        negate_in_lower_half(first, quadrant),
        negate_in_lower_half(second, quadrant.wrapping_add(1)),
    )
}

/// With `g = r cot(r)`, the tangent is `r/g` or `-g/r`. The series of `g` converges four times as
/// fast as the tangent's, and one division serves all quadrants.
#[inline(always)]
fn tan_of<F: Float>(angle: Angle<F>) -> F {
    let Angle { hi: r, excess, .. } = angle;
    let (square, is_even) = (r * r, angle.quadrant & 1 == 0);
    let g = Pair::mul_add(square, polynomial(&COT, square), F::ONE);
    // The lanes of a warp differ here, so these must be selects and not branches.
    let pick = |even: F, odd: F| select_unpredictable(is_even, even, odd);
    let (top, bottom) = (pick(r, -g.hi), pick(g.hi, r));
    // Near a multiple of pi/2 the low part of r is large enough to matter to the reciprocal.
    let reciprocal = pick(g.hi, r - excess).reciprocal_in_range();
    // In either quadrant, the low parts take this times the reciprocal's square from the result.
    let cross = fma(r, g.lo, fma(excess, F::ONE - g.hi, excess));
    let quotient = top * reciprocal;
    let residual = fma(cross, reciprocal, fma(quotient, bottom, -top));
    fma(-residual, reciprocal, quotient)
}

#[cold]
#[inline(never)]
fn sincos_huge<F: Float>(x: F) -> (F, F) {
    sincos_of(Angle::of_huge(x))
}

#[cold]
#[inline(never)]
fn tan_huge<F: Float>(x: F) -> F {
    tan_of(Angle::of_huge(x))
}

#[inline(always)]
pub fn sincos<F: Float>(x: F) -> (F, F) {
    if Angle::is_moderate(x) {
        sincos_of(Angle::of_moderate(x))
    } else {
        sincos_huge(x)
    }
}

#[inline]
pub fn sin<F: Float>(x: F) -> F {
    sincos(x).0
}

#[inline]
pub fn cos<F: Float>(x: F) -> F {
    sincos(x).1
}

#[inline]
pub fn tan<F: Float>(x: F) -> F {
    if Angle::is_moderate(x) {
        tan_of(Angle::of_moderate(x))
    } else {
        tan_huge(x)
    }
}

#[inline(always)]
pub fn sincospi<F: Float>(x: F) -> (F, F) {
    let (up, down) = underflow_scales(x);
    let (sin, cos) = sincos_of(Angle::of_half_turns(x * up));
    // An exact zero of the sine has the sign of x, and one of the cosine is positive.
    (
        if sin == F::ZERO {
            sin.copysign(x)
        } else {
            sin * down
        },
        cos + F::ZERO,
    )
}

#[inline]
pub fn sinpi<F: Float>(x: F) -> F {
    sincospi(x).0
}

#[inline]
pub fn cospi<F: Float>(x: F) -> F {
    sincospi(x).1
}

#[inline]
pub fn tanpi<F: Float>(x: F) -> F {
    let (up, down) = underflow_scales(x);
    let angle = Angle::of_half_turns(x * up);
    if angle.hi != F::ZERO {
        return tan_of(angle) * down;
    }
    let sign = negate_in_lower_half(F::ONE, angle.quadrant);
    sign * if angle.quadrant & 1 == 0 {
        F::ZERO.copysign(x)
    } else {
        F::INFINITY
    }
}

// `cargo xtask coefficients` fits each table below to its comments.

/// `sin(r) = r + r^3 * P(z)`, where `r = sqrt(z)`.
/// r reaches a little over pi/4, since the quotient that picks the quadrant is rounded.
#[rustfmt::skip]
const SIN: Table = Table {
    // 3 terms on [0, 0.7875^2]: error 2^-27.8.
    single: &[-1.6666654e-1, 8.332117e-3, -1.9510229e-4],
    // 6 terms, 2 short, on [0, 0.7875^2]: error 2^-57.6.
    double: &[-1.6666666666666635e-1, 8.33333333332265e-3, -1.9841269829739923e-4,
        2.7557313608883508e-6, -2.5050738372556225e-8, 1.589535170154477e-10],
};

/// `cos(r) = 1 + r^2 * P(z)`, where `r = sqrt(z)`.
#[rustfmt::skip]
const COS: Table = Table {
    // 4 terms on [0, 0.7875^2]: error 2^-32.9.
    single: &[-5e-1, 4.1666646e-2, -1.3887307e-3, 2.443189e-5],
    // 7 terms, 2 short, on [0, 0.7875^2]: error 2^-62.6.
    double: &[-5e-1, 4.166666666666653e-2, -1.3888888888864215e-3,
        2.480158728417419e-5, -2.7557313031885777e-7, 2.0875567940947803e-9,
        -1.1352647988349673e-11],
};

/// `r * cot(r) = 1 + r^2 * P(z)`, where `r = sqrt(z)`.
#[rustfmt::skip]
const COT: Table = Table {
    // 5 terms on [0, 0.7875^2]: error 2^-32.5.
    single: &[-3.3333334e-1, -2.222203e-2, -2.1176513e-3, -2.0801247e-4, -2.614631e-5],
    // 10 terms, 4 short, on [0, 0.7875^2]: error 2^-62.3.
    double: &[-3.333333333333333e-1, -2.2222222222223895e-2, -2.1164021163546194e-3,
        -2.1164021228355665e-4, -2.1377794229956588e-5, -2.1644274176909923e-6,
        -2.1919038317719242e-7, -2.234591534033825e-8, -2.0980479575882782e-9,
        -3.251476865528957e-10],
};
