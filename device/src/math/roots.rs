//! Roots. A bare hardware estimate would make the last bit depend on the chip, so each starts from an
//! IEEE operation or from integer arithmetic.

use core::hint::cold_path;

use super::float::{Float, fma};
use super::pair::Pair;

#[inline]
pub fn sqrt<F: Float>(x: F) -> F {
    x.square_root()
}

#[inline]
pub fn rsqrt<F: Float>(x: F) -> F {
    let estimate = F::ONE / x.square_root();
    let root = Pair::product(x, estimate);
    let error = fma(-root.lo, estimate, fma(-root.hi, estimate, F::ONE));
    // The error is NaN at zero and infinity, where the estimate is exact.
    if error.is_nan() {
        estimate
    } else {
        fma(estimate * F::HALF, error, estimate)
    }
}

/// One step towards `a^(-1/3)`, by the binomial series. It raises the error to the fourth power.
#[inline(always)]
fn refine_inverse_cbrt<F: Float>(a: F, r: F) -> F {
    let error = fma(-(a * r), r * r, F::ONE);
    let series = fma(
        fma(error, F::of(14.0 / 81.0), F::of(2.0 / 9.0)),
        error,
        F::of(1.0 / 3.0),
    );
    fma(r * error, series, r)
}

/// The cube root of a number that is well inside the range.
#[inline(always)]
fn cbrt_of_moderate<F: Float>(x: F) -> F {
    // A float's bits are nearly its logarithm. The offset centres the error, at under 4%.
    let (a, one) = (x.abs(), F::ONE.high());
    let offset = one + one / 3 - (1 << F::EXPONENT_SHIFT) / 15;
    let third = (u64::from(a.high() as u32) * 0x5555_5556) >> 32;
    let mut inverse = refine_inverse_cbrt(a, F::ZERO.with_high(offset - third as i32));
    if !F::IS_SINGLE {
        inverse = refine_inverse_cbrt(a, inverse);
    }
    let inverse_square = inverse * inverse;
    let root = x * inverse_square;
    let square = Pair::product(root, root);
    let residual = fma(-square.lo, root, fma(-square.hi, root, x));
    fma(residual, inverse_square * F::of(1.0 / 3.0), root)
}

#[inline]
pub fn cbrt<F: Float>(x: F) -> F {
    let (a, limit) = (x.abs(), F::power_of_two(F::MAX_EXPONENT - 27));
    if a > F::ONE / limit && a < limit {
        return cbrt_of_moderate(x);
    }
    cold_path();
    if a == F::ZERO || !a.is_finite() {
        return x + x;
    }
    let shift = if a < F::ONE { 30 } else { -30 };
    cbrt_of_moderate(x * F::power_of_two(3 * shift)).add_exponent(-shift)
}

#[inline]
pub fn hypot<F: Float>(x: F, y: F) -> F {
    let (x, y) = (x.abs(), y.abs());
    let (mut small, mut large) = if x > y { (y, x) } else { (x, y) };
    let mut scale = F::ONE;
    let half_range = F::MAX_EXPONENT / 2;
    if !(large > F::power_of_two(F::FRACTION_BITS - half_range)
        && large < F::power_of_two(half_range - 3))
    {
        cold_path();
        if x == F::INFINITY || y == F::INFINITY {
            return F::INFINITY;
        }
        let shift = if large < F::ONE {
            half_range + F::FRACTION_BITS + 14
        } else {
            -half_range - 8
        };
        (small, large) = (
            small * F::power_of_two(shift),
            large * F::power_of_two(shift),
        );
        scale = F::power_of_two(-shift);
    }
    let square = Pair::product(large, large);
    Pair::mul_add(small, small, square.hi)
        .plus_small(square.lo)
        .rough_sqrt()
        .round()
        * scale
}
