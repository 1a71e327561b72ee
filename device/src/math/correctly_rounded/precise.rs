//! Taylor series in fixed point, for the arguments that an estimate cannot decide.
//!
//! Each is good to 2^-165, as an absolute error before its scale. Exhaustive searches by Lefèvre, Muller
//! and others have found no double at which these functions come that near a tie without being one.
//! The nearest are those of `exp` at tiny arguments, at 2^-158.

use super::fixed::{Fixed, significand_and_binade};
use crate::math;
use crate::math::angle::two_over_pi_from;
use crate::math::constants::{HALF_PI, LN_2, LOG2_E, TWO_OVER_PI};
use crate::math::exp::scale;
use crate::math::float::{Float, nearest_integer, part};

/// `value * 2^exponent`.
#[derive(Clone, Copy)]
pub struct Scaled {
    pub value: Fixed,
    pub exponent: i32,
}

impl Scaled {
    #[inline(always)]
    pub fn round<F: Float>(self) -> F {
        self.value.round(self.exponent)
    }
}

impl From<Fixed> for Scaled {
    #[inline(always)]
    fn from(value: Fixed) -> Self {
        Self { value, exponent: 0 }
    }
}

/// The next term is below 2^-200 for any reduced argument.
const TERMS: usize = 44;

/// `1/n!`.
static FACTORS: [Fixed; TERMS] = {
    let mut table = [Fixed::ONE; TERMS];
    let mut n = 1;
    while n < TERMS {
        table[n] = table[n - 1].over(n as u64);
        n += 1;
    }
    table
};

/// The sum of `x^j / (first + j * step)!`, for `first < step`.
#[inline(never)]
fn series(x: Fixed, first: usize, step: usize) -> Fixed {
    let (mut sum, mut n) = (Fixed::ZERO, TERMS - step + first);
    while let Some(&factor) = FACTORS.get(n) {
        sum = sum * x + factor;
        n = n.wrapping_sub(step);
    }
    sum
}

#[inline(never)]
fn exp_of(x: Fixed) -> Scaled {
    let (count, exponent) = nearest_integer(x.rough(), part(&LOG2_E, 0));
    let r = x - Fixed::of(count) * Fixed::constant(&LN_2);
    let value = series(r, 0, 1);
    Scaled { value, exponent }
}

/// Two steps of Newton's method from the double function.
#[inline(never)]
fn log_of(x: f64) -> Fixed {
    (0..2).fold(Fixed::of(math::log(x)), |log, _| {
        let inverse = exp_of(-log);
        log + Fixed::of(scale(x, inverse.exponent)) * inverse.value - Fixed::ONE
    })
}

#[inline(always)]
pub fn exp(x: f64) -> Scaled {
    exp_of(Fixed::of(x))
}

/// It is exact at a whole number, which matters since 2^-1075 is a tie.
#[inline(always)]
pub fn exp2(x: f64) -> Scaled {
    exp_of(Fixed::of(x) * Fixed::constant(&LN_2))
}

#[inline(always)]
pub fn log(x: f64) -> Scaled {
    log_of(x).into()
}

#[inline(always)]
pub fn log2(x: f64) -> Scaled {
    (log_of(x) * Fixed::constant(&LOG2_E)).into()
}

/// For a positive `x`, and a power in the range of float.
///
/// A power within 2^-141 of a tie is taken for one. Nobody has searched all pairs of floats, but among
/// so many the nearest that is no tie is expected at about 2^-85.
#[inline(always)]
pub fn pow(x: f32, y: f32) -> Scaled {
    let power = exp_of(log_of(x.into()) * Fixed::of(y.into()));
    let value = power.value.snap();
    Scaled { value, ..power }
}

/// `r` and the quadrant, where `x = quadrant * pi/2 + r`.
#[inline(always)]
fn reduce(x: f64) -> (Fixed, i32) {
    let (significand, binade) = significand_and_binade(x);
    let right_angle = Fixed::constant(&HALF_PI);
    if binade < 20 {
        let (count, quadrant) = nearest_integer(x, part(&TWO_OVER_PI, 0));
        return (Fixed::of(x) - Fixed::of(count) * right_angle, quadrant);
    }
    // Payne and Hanek's reduction: the earlier bits of 2/pi give multiples of 2^32.
    let word = two_over_pi_from::<4>((binade - 20) as usize);
    let (hi, lo) = (word(0) << 64 | word(1), word(2) << 64 | word(3));
    let turns = Fixed { hi, lo }.times_integer(significand);
    let turns = if x < 0.0 { -turns } else { turns };
    let quadrant = turns.hi.wrapping_add(1 << 95) >> 96;
    let hi = turns.hi.wrapping_sub(quadrant << 96);
    (Fixed { hi, ..turns } * right_angle, quadrant as i32)
}

/// The sine of a finite `x` plus `quadrants` right angles.
#[inline(never)]
pub fn sin(x: f64, quadrants: i32) -> Scaled {
    let (r, quadrant) = reduce(x);
    let quadrant = quadrant.wrapping_add(quadrants);
    let is_sine = quadrant & 1 == 0;
    let sum = series(-(r * r), is_sine.into(), 2);
    let value = if is_sine { sum * r } else { sum };
    if quadrant & 2 == 0 { value } else { -value }.into()
}
