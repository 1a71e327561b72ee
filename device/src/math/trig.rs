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
    x.add_high((quadrant & 2) << 30)
}

/// `sin(r)` and `cos(r)`, each to about a third of an ulp.
#[inline(always)]
fn sincos_reduced<F: Float>(angle: Angle<F>) -> (Pair<F>, Pair<F>) {
    let Angle { hi: r, excess, .. } = angle;
    let square = r * r;
    let sin_excess = fma(
        -square,
        fma(r, polynomial(&SIN, square), excess * F::HALF),
        excess,
    );
    let cos = Pair::mul_add(r * -F::HALF, r, F::ONE);
    let cos_lo = fma(
        square * square,
        polynomial(&COS, square),
        fma(r, excess, cos.lo),
    );
    (Pair::new(r, -sin_excess), Pair::new(cos.hi, cos_lo))
}

#[inline(always)]
fn sincos_of<F: Float>(angle: Angle<F>) -> (F, F) {
    let (sin, cos) = sincos_reduced(angle);
    let (sin, cos, quadrant) = (sin.round(), cos.round(), angle.quadrant);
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
    let r = Pair::new(angle.hi, -angle.excess);
    let square = Pair::product(r.hi, r.hi);
    let slope = polynomial(&COT, square.hi);
    let g = Pair::mul_add(square.hi, slope, F::ONE);
    let g = Pair::new(g.hi, fma(fma(r.hi + r.hi, r.lo, square.lo), slope, g.lo));
    // The lanes of a warp differ here, so these must be selects and not branches.
    let pick = |even: F, odd: F| select_unpredictable(angle.quadrant & 1 == 0, even, odd);
    let top = Pair::new(pick(r.hi, -g.hi), pick(r.lo, -g.lo));
    let bottom = Pair::new(pick(g.hi, r.hi), pick(g.lo, r.lo));
    // Near a multiple of pi/2 the low part of r is large enough to matter to the reciprocal.
    top.round_quotient(bottom, F::ONE / pick(g.hi, r.round()))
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
    // 6 terms on [0, 0.7875^2]: error 2^-57.9.
    double: &[-1.666666666666663e-1, 8.333333333321834e-3, -1.984126982934949e-4,
        2.7557313534517534e-6, -2.505073365954209e-8, 1.589538610869644e-10],
};

/// `cos(r) = 1 - r^2/2 + r^4 * P(z)`, where `r = sqrt(z)`.
#[rustfmt::skip]
const COS: Table = Table {
    // 3 terms on [0, 0.7875^2]: error 2^-32.9.
    single: &[4.1666646e-2, -1.3887308e-3, 2.4432089e-5],
    // 6 terms on [0, 0.7875^2]: error 2^-63.8.
    double: &[4.166666666666659e-2, -1.3888888888872264e-3, 2.480158728837943e-5,
        -2.7557314047239756e-7, 2.087568330527553e-9, -1.1357643637223407e-11],
};

/// `r * cot(r) = 1 + r^2 * P(z)`, where `r = sqrt(z)`.
#[rustfmt::skip]
const COT: Table = Table {
    // 5 terms on [0, 0.7875^2]: error 2^-32.5.
    single: &[-3.3333334e-1, -2.222203e-2, -2.1176513e-3, -2.0801247e-4, -2.614631e-5],
    // 9 terms on [0, 0.7875^2]: error 2^-57.1.
    double: &[-3.333333333333346e-1, -2.2222222222143168e-2, -2.1164021181198744e-3,
        -2.116401933048381e-4, -2.137790989825e-5, -2.1640009670809354e-6,
        -2.201602018841901e-7, -2.1015619990029194e-8, -3.107201263709151e-9],
};
