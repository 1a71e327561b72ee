//! The hyperbolic functions and their inverses.

use core::hint::cold_path;

use super::exp::{exp_parts, expm1_parts, finish, is_safe, reduce};
use super::float::{Float, Table, at_most, fma, polynomial};
use super::log::{log_scaled, log1p_parts};
use super::pair::Pair;

/// `(e^a + sign * e^-a) / 2`, for `a >= 0`.
///
/// With `a = k ln(2) + r`, that is `even * cosh(r) + odd * sinh(r)`, where the factors are the sum
/// and the difference of two powers of two. It needs no division.
#[inline(always)]
fn half_sum<F: Float>(a: F, sign: F) -> F {
    if !is_safe(a) {
        cold_path();
        let (significand, k) = exp_parts(a.into());
        return finish(a, significand.round() * F::HALF, k);
    }
    let (r, k) = reduce(a.into());
    let r = r.normalise();
    let (rising, falling) = (F::HALF.add_exponent(k), (F::HALF * sign).add_exponent(-k));
    let (even, odd) = (Pair::ordered_sum(rising, falling), rising - falling);
    let square = r.hi * r.hi;
    let leading = Pair::mul_add(odd, r.hi, even.hi);
    // What rounding took from `even` it added to `odd`, except at k = 12 in float. There only one
    // of them is rounded, which costs a third of an ulp.
    let lo = fma(r.lo, fma(even.hi, r.hi, odd), leading.lo) + fma(-even.lo, r.hi, even.lo);
    let curve = fma(
        even.hi,
        polynomial(&COSH, square),
        odd * r.hi * polynomial(&SINH, square),
    );
    leading.hi + fma(square, curve, lo)
}

#[inline]
pub fn sinh<F: Float>(x: F) -> F {
    half_sum(x.abs(), -F::ONE).copysign(x)
}

#[inline]
pub fn cosh<F: Float>(x: F) -> F {
    half_sum(x.abs(), F::ONE)
}

/// `m / (m + 2)`, with `m = e^(2|x|) - 1`.
#[inline]
pub fn tanh<F: Float>(x: F) -> F {
    let a = at_most(x.abs(), F::pick(10.0, 20.0));
    let (r, k) = reduce((a + a).into());
    let m = expm1_parts(r, k);
    let bottom = Pair::sum(m.hi, F::TWO).plus_small(m.lo);
    m.round_quotient(bottom, F::ONE / bottom.hi).copysign(x)
}

/// Whether `x^2` is far from overflow. Beyond that, `x^2 + 1` is `x^2` to any precision needed.
#[inline(always)]
fn can_square<F: Float>(x: F) -> bool {
    x < F::power_of_two(60)
}

#[inline]
pub fn asinh<F: Float>(x: F) -> F {
    let a = x.abs();
    if !can_square(a) {
        cold_path();
        return log_scaled(a, F::ONE, Pair::round).copysign(x);
    }
    let root = Pair::mul_add(a, a, F::ONE).sqrt();
    log1p_parts(Pair::ordered_sum(a, root.hi - F::ONE).plus_small(root.lo))
        .round()
        .copysign(x)
}

#[inline]
pub fn acosh<F: Float>(x: F) -> F {
    if !(x >= F::ONE && can_square(x)) {
        cold_path();
        return if x < F::ONE {
            F::NAN
        } else {
            log_scaled(x, F::ONE, Pair::round)
        };
    }
    let square = Pair::product(x, x);
    let root = Pair::ordered_sum(square.hi - F::ONE, square.lo).sqrt();
    log1p_parts(Pair::ordered_sum(root.hi, x - F::ONE).plus_small(root.lo)).round()
}

#[inline]
pub fn atanh<F: Float>(x: F) -> F {
    let a = x.abs();
    if a < F::ONE {
        let ratio = Pair::from(a + a) / Pair::ordered_sum(F::ONE, -a);
        return log1p_parts(ratio).round() * F::HALF.copysign(x);
    }
    cold_path();
    x * if a == F::ONE { F::INFINITY } else { F::NAN }
}

// `cargo xtask coefficients` fits each table below to its comments.

/// `sinh(r) = r + r^3 * P(z)`, where `r = sqrt(z)`.
#[rustfmt::skip]
const SINH: Table = Table {
    // 3 terms on [0, 0.3467^2]: error 2^-34.3.
    single: &[1.6666667e-1, 8.333178e-3, 1.9971012e-4],
    // 5 terms on [0, 0.3467^2]: error 2^-61.7.
    double: &[1.6666666666666677e-1, 8.333333333321454e-3, 1.9841269886520399e-4,
        2.7557243848582084e-6, 2.5109153737579236e-8],
};

/// `cosh(r) = 1 + r^2 * P(z)`, where `r = sqrt(z)`.
#[rustfmt::skip]
const COSH: Table = Table {
    // 3 terms on [0, 0.3467^2]: error 2^-33.2.
    single: &[5e-1, 4.166645e-2, 1.39361e-3],
    // 5 terms on [0, 0.3467^2]: error 2^-58.0.
    double: &[5.000000000000012e-1, 4.166666666651927e-2, 1.3888888946113074e-3,
        2.480149079139282e-5, 2.7631002289014506e-7],
};
