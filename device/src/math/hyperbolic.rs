//! The hyperbolic functions and their inverses.

use core::hint::cold_path;

use super::constants::{LN_2, LOG2_E};
use super::exp::{exp_parts, finish, is_safe, reduce};
use super::float::{Float, Table, at_most, fma, nearest_power, part, polynomial};
use super::log::{log_scaled, log1p_parts};
use super::pair::Pair;

/// With `|x| = k ln(2) + r`, the result is `odd * cosh(r) + even * sinh(r)`, where the factors are the
/// difference and the sum of two powers of two. It needs no division.
#[inline]
pub fn sinh<F: Float>(x: F) -> F {
    let a = x.abs();
    if !is_safe(a) {
        cold_path();
        let (significand, k) = exp_parts(a.into());
        return finish(a, significand.round() * F::HALF, k).copysign(x);
    }
    let (r, k) = reduce(a.into());
    let r = r.normalise();
    let (rising, falling) = (F::HALF.add_exponent(k), F::HALF.add_exponent(-k));
    let (odd, even) = (Pair::ordered_sum(rising, -falling), rising + falling);
    let square = r.hi * r.hi;
    let leading = Pair::mul_add(even, r.hi, odd.hi);
    // What rounding took from `odd` it added to `even`, except at k = 12 in float. There only one
    // of them is rounded, which costs a third of an ulp.
    let lo = fma(r.lo, fma(odd.hi, r.hi, even), leading.lo) + fma(-odd.lo, r.hi, odd.lo);
    let curve = fma(
        odd.hi,
        polynomial(&COSH, square),
        even * r.hi * polynomial(&SINH, square),
    );
    (leading.hi + fma(square, curve, lo)).copysign(x)
}

/// As [`sinh`], with the factors exchanged. Nothing cancels, so in float the sums need no low parts.
/// All is an eighth of its size until the end, so that an overflow needs no test.
#[inline]
pub fn cosh<F: Float>(x: F) -> F {
    let a = at_most(x.abs(), F::pick(90.0, 711.0));
    let (count, rising) = nearest_power(a, part(&LOG2_E, 0), -4);
    let mirrored = (2 * F::power_of_two(-4).high()).wrapping_sub(rising.high());
    let falling = rising.with_high(mirrored.max(0));
    let (even, odd) = (rising + falling, rising - falling);
    let ln2 = -Pair::<F>::constant(&LN_2);
    let r = Pair::new(fma(count, ln2.hi, a), count * ln2.lo);
    let square = r.round() * r.round();
    let curve = fma(
        even,
        polynomial(&COSH, square),
        odd * r.round() * polynomial(&SINH_IN_COSH, square),
    );
    let rest = fma(square, curve, fma(odd, r.lo, falling));
    if F::IS_SINGLE {
        return (rising + fma(odd, r.hi, rest)) * F::of(8.0);
    }
    // In double there is a k, 27, at which `odd` loses enough to pass an ulp.
    let (leading, lost) = (Pair::mul_add(odd, r.hi, rising), (rising - odd) - falling);
    (leading.hi + (fma(lost, r.hi, leading.lo) + rest)) * F::of(8.0)
}

/// With `|x| = k ln(2)/2 + r` and `e = (1 - e^(-2r))/2`, the result is `(lower + e) / (upper - e)`,
/// where `lower` and `upper` are `(2^k - 1)/2` and `(2^k + 1)/2`. The leading terms of a quotient's
/// residual are then exact.
#[inline]
pub fn tanh<F: Float>(x: F) -> F {
    let a = at_most(x.abs(), F::pick(10.0, 20.0));
    let (count, half_power) = nearest_power(a, F::TWO * part(&LOG2_E, 0), -1);
    let step = Pair::<F>::constant(&LN_2).scale(-F::HALF);
    let r = fma(count, step.hi, a);
    // Where `upper` is rounded, what matters is that they differ by 1.
    let upper = half_power + F::HALF;
    let lower = upper - F::ONE;
    let (square, curve) = (r * r, polynomial(&TANH, r));
    let e = fma(square, curve, r);
    let reciprocal = (upper - e).reciprocal_in_range();
    // Without its last bit, its product with `upper` is short enough to cancel exactly.
    let quotient = F::with_bits(((lower + e) * reciprocal).bits() & !1);
    let mut residual = fma(quotient, e, fma(-quotient, upper, lower) + r);
    if !F::IS_SINGLE {
        // The residual's slope in r is about 1.5 where the low part of ln(2) counts.
        residual = fma(count, step.lo * F::of(1.5), residual);
    }
    fma(fma(square, curve, residual), reciprocal, quotient).copysign(x)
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
    let square = Pair::mul_add(a, a, F::ONE);
    let root = square.hi.root_in_range();
    // For a small x this is all of the root's excess over 1, so it cannot be rough.
    let lo = (fma(-root, root, square.hi) + square.lo) * (root + root).reciprocal_in_range();
    log1p_parts(Pair::ordered_sum(a, root - F::ONE).plus_small(lo))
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
    let root = Pair::ordered_sum(square.hi - F::ONE, square.lo).rough_sqrt();
    log1p_parts(Pair::ordered_sum(root.hi, x - F::ONE).plus_small(root.lo)).round()
}

#[inline]
pub fn atanh<F: Float>(x: F) -> F {
    let a = x.abs();
    if a < F::ONE {
        let rest = Pair::ordered_sum(F::ONE, -a);
        let ratio = Pair::from(a + a).quotient(rest, rest.hi.reciprocal_in_range());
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
    // 5 terms, 1 short, on [0, 0.3467^2]: error 2^-61.7.
    double: &[1.6666666666666677e-1, 8.333333333321521e-3, 1.9841269886256967e-4,
        2.7557244167562037e-6, 2.5109031298597984e-8],
};

/// `sinh(r) = r + r^3 * P(z)`, where `r = sqrt(z)`.
/// The error is relative to `cosh(r)`.
#[rustfmt::skip]
const SINH_IN_COSH: Table = Table {
    // 2 terms on [0, 0.3467^2]: error 2^-28.3.
    single: &[1.666652e-1, 8.368815e-3],
    // 5 terms, 2 short, on [0, 0.3467^2]: error 2^-63.7.
    double: &[1.6666666666666682e-1, 8.333333333317327e-3, 1.9841269896232636e-4,
        2.755723471636884e-6, 2.5112143475780613e-8],
};

/// `cosh(r) = 1 + r^2 * P(z)`, where `r = sqrt(z)`.
#[rustfmt::skip]
const COSH: Table = Table {
    // 3 terms on [0, 0.3467^2]: error 2^-33.2.
    single: &[5e-1, 4.166645e-2, 1.39361e-3],
    // 5 terms, 1 short, on [0, 0.3467^2]: error 2^-58.0.
    double: &[5.000000000000012e-1, 4.166666666651809e-2, 1.388888894657664e-3,
        2.4801490224297505e-5, 2.7631222110358067e-7],
};

/// `-expm1(-2*r)/2 = r + r^2 * P(r)`.
#[rustfmt::skip]
const TANH: Table = Table {
    // 5 terms on [-0.1734, 0.1734]: error 2^-26.1.
    single: &[-9.9999994e-1, 6.6666174e-1, -3.3334005e-1, 1.3386472e-1, -4.4365544e-2],
    // 11 terms, 4 short, on [-0.1734, 0.1734]: error 2^-58.7.
    double: &[-1e0, 6.666666666666659e-1, -3.3333333333333337e-1,
        1.3333333333337674e-1, -4.444444444454177e-2, 1.269841271415652e-2,
        -3.17460316269191e-3, 7.054656744003296e-4, -1.4109385665506124e-4,
        2.5711662601679564e-5, -4.275261744624004e-6],
};
