//! What the algorithms need from `f32` and `f64`, so that each is written once for both.

use core::ops::{Add, Div, Mul, Neg, Sub};

use crate::arch::float::Hardware;

/// A constant's parts, or a polynomial's coefficients from the lowest, for each format.
pub struct Table {
    pub single: &'static [f32],
    pub double: &'static [f64],
}

pub trait Float:
    Hardware
    + PartialOrd
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + 'static
{
    const IS_SINGLE: bool;
    /// The stored bits of the significand.
    const FRACTION_BITS: i32;
    /// The largest exponent, which is also the bias.
    const MAX_EXPONENT: i32;
    /// Where the exponent starts in [`Float::high`].
    const EXPONENT_SHIFT: i32;
    const ZERO: Self;
    const HALF: Self;
    const ONE: Self;
    const TWO: Self;
    const INFINITY: Self;
    const NAN: Self;

    /// `x`, rounded to this format.
    fn of(x: f64) -> Self;
    fn widen(self) -> f64;
    fn from_int(n: i32) -> Self;
    fn row(table: &Table) -> &'static [Self];
    fn bits(self) -> u64;
    fn with_bits(bits: u64) -> Self;
    /// The 32 bits that hold the sign and the exponent. GPUs have no 64-bit integer unit.
    fn high(self) -> i32;
    fn with_high(self, high: i32) -> Self;
    /// Adds to [`Float::high`], wrapping.
    fn add_high(self, amount: i32) -> Self;
    fn abs(self) -> Self;
    fn copysign(self, sign: Self) -> Self;
    fn is_nan(self) -> bool;

    #[inline(always)]
    fn pick(single: f64, double: f64) -> Self {
        Self::of(if Self::IS_SINGLE { single } else { double })
    }

    /// 2^n, which must be normal.
    #[inline(always)]
    fn power_of_two(n: i32) -> Self {
        Self::ONE.add_exponent(n)
    }

    /// `self * 2^n`, where both that and `self` are normal.
    #[inline(always)]
    fn add_exponent(self, n: i32) -> Self {
        self.add_high(n << Self::EXPONENT_SHIFT)
    }

    #[inline(always)]
    fn is_finite(self) -> bool {
        self.abs() < Self::INFINITY
    }

    #[inline(always)]
    fn is_sign_negative(self) -> bool {
        self.high() < 0
    }
}

/// The part of [`Float`] that reads the same for both formats. `$row` is the format's in a [`Table`].
macro_rules! same_in_both {
    ($bits:ty, $row:ident) => {
        const ZERO: Self = 0.0;
        const HALF: Self = 0.5;
        const ONE: Self = 1.0;
        const TWO: Self = 2.0;
        const INFINITY: Self = Self::INFINITY;
        const NAN: Self = Self::NAN;

        #[inline(always)]
        fn of(x: f64) -> Self {
            x as Self
        }
        #[inline(always)]
        fn widen(self) -> f64 {
            self.into()
        }
        #[inline(always)]
        fn from_int(n: i32) -> Self {
            n as Self
        }
        #[inline(always)]
        fn row(table: &Table) -> &'static [Self] {
            table.$row
        }
        #[inline(always)]
        fn bits(self) -> u64 {
            self.to_bits().into()
        }
        #[inline(always)]
        fn with_bits(bits: u64) -> Self {
            Self::from_bits(bits as $bits)
        }
        #[inline(always)]
        fn abs(self) -> Self {
            self.abs()
        }
        #[inline(always)]
        fn copysign(self, sign: Self) -> Self {
            self.copysign(sign)
        }
        #[inline(always)]
        fn is_nan(self) -> bool {
            self.is_nan()
        }
    };
}

impl Float for f32 {
    const IS_SINGLE: bool = true;
    const FRACTION_BITS: i32 = 23;
    const MAX_EXPONENT: i32 = 127;
    const EXPONENT_SHIFT: i32 = 23;

    same_in_both!(u32, single);

    #[inline(always)]
    fn high(self) -> i32 {
        self.to_bits() as i32
    }
    #[inline(always)]
    fn with_high(self, high: i32) -> f32 {
        f32::from_bits(high as u32)
    }
    #[inline(always)]
    fn add_high(self, amount: i32) -> f32 {
        self.with_high(self.high().wrapping_add(amount))
    }
}

impl Float for f64 {
    const IS_SINGLE: bool = false;
    const FRACTION_BITS: i32 = 52;
    const MAX_EXPONENT: i32 = 1023;
    const EXPONENT_SHIFT: i32 = 20;

    same_in_both!(u64, double);

    #[inline(always)]
    fn high(self) -> i32 {
        (self.to_bits() >> 32) as i32
    }
    #[inline(always)]
    fn with_high(self, high: i32) -> f64 {
        f64::from_bits((high as u64) << 32 | self.to_bits() & 0xffff_ffff)
    }
    #[inline(always)]
    fn add_high(self, amount: i32) -> f64 {
        f64::from_bits(self.to_bits().wrapping_add((amount as u64) << 32))
    }
}

/// `a * b + c`, rounded once.
#[inline(always)]
pub fn fma<F: Float>(a: F, b: F, c: F) -> F {
    a.fused_mul_add(b, c)
}

/// One part of a constant. Part 0 is the constant rounded.
#[inline(always)]
pub fn part<F: Float>(constant: &Table, index: usize) -> F {
    F::row(constant)[index]
}

#[inline(always)]
pub fn polynomial<F: Float>(table: &Table, x: F) -> F {
    horner(F::row(table), x)
}

#[inline(always)]
pub fn horner<F: Float>(coefficients: &[F], x: F) -> F {
    let mut sum = coefficients[coefficients.len() - 1];
    // Written out, because the library is built without loop unrolling.
    macro_rules! steps {
        ($($index:literal)*) => {$(
            if $index + 1 < coefficients.len() {
                sum = fma(sum, x, coefficients[$index]);
            }
        )*};
    }
    assert!(coefficients.len() <= 20);
    steps!(18 17 16 15 14 13 12 11 10 9 8 7 6 5 4 3 2 1 0);
    sum
}

/// The smaller of the two, and NaN if `x` is.
#[inline(always)]
pub fn at_most<F: Float>(x: F, limit: F) -> F {
    if x > limit { limit } else { x }
}

/// 1 if `condition` holds, and else 0. It is one instruction together with its comparison.
#[inline(always)]
pub fn one_if<F: Float>(condition: bool) -> F {
    if condition { F::ONE } else { F::ZERO }
}

/// `1 / (2x)` to 5%, for a positive `x` well inside the range, since a float's bits are nearly its
/// logarithm. It is finite for zero.
#[inline(always)]
pub fn rough_half_reciprocal<F: Float>(x: F) -> F {
    let offset = F::ONE.high() + F::HALF.high() - (1 << F::EXPONENT_SHIFT) / 10;
    F::ZERO.with_high(offset.wrapping_sub(x.high()))
}

/// The integer nearest to `x * factor`, and its low bits, for a product under 2^21 in float and
/// 2^50 in double. Adding a large constant does the rounding, since conversions run at a quarter
/// of the speed of arithmetic or less.
#[inline(always)]
pub fn nearest_integer<F: Float>(x: F, factor: F) -> (F, i32) {
    let shift = F::of(1.5) * F::power_of_two(F::FRACTION_BITS);
    let shifted = fma(x, factor, shift);
    (
        shifted - shift,
        (shifted.bits() as i32).wrapping_sub(shift.bits() as i32),
    )
}

/// The same integer `k`, and `2^(k + offset)`, which must be normal.
#[inline(always)]
pub fn nearest_power<F: Float>(x: F, factor: F, offset: i32) -> (F, F) {
    let bias = F::MAX_EXPONENT + offset;
    // With the bias in the constant that rounds, the power is one shift. A double would then no
    // longer fit in an instruction.
    let included = if F::IS_SINGLE { bias } else { 0 };
    let shift = F::of(1.5) * F::power_of_two(F::FRACTION_BITS) + F::from_int(included);
    let shifted = fma(x, factor, shift);
    let exponent = (shifted.bits() as i32).wrapping_add(bias - included);
    let power = F::ZERO.with_high(exponent << F::EXPONENT_SHIFT);
    (shifted - shift, power)
}

/// The powers of two that scale a tiny number away from underflow, and back.
#[inline(always)]
pub fn underflow_scales<F: Float>(x: F) -> (F, F) {
    let is_tiny = x.abs() < F::power_of_two(37 - F::MAX_EXPONENT);
    if is_tiny {
        (F::power_of_two(40), F::power_of_two(-40))
    } else {
        (F::ONE, F::ONE)
    }
}

/// Evaluates a function that is a multiple of `x` near zero. Without the scaling, the low part of
/// that product would be subnormal, and its rounding would cost up to half an ulp.
#[inline(always)]
pub fn without_underflow<F: Float>(x: F, function: impl Fn(F) -> F) -> F {
    let (up, down) = underflow_scales(x);
    function(x * up) * down
}
