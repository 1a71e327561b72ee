//! Taylor series in pairs of doubles, good to about 2^-100. They are slow, and decide only the
//! cases that the minimax polynomials cannot.

use super::angle::Angle;
use super::constants::{LN_2, LOG2_E};
use super::float::{Float, nearest_integer, part};
use super::pair::Pair;

/// `e^x`, where that is normal.
#[inline(always)]
pub fn exp(x: Pair<f64>) -> Pair<f64> {
    let (count, k) = nearest_integer(x.hi, part(&LOG2_E, 0));
    let r = x - Pair::product(count, part(&LN_2, 0)) - Pair::product(count, part(&LN_2, 1));
    let sum = (1..=22).rfold(Pair::from(1.0), |sum, n| sum * r / f64::from(n) + 1.0);
    sum.scale(f64::power_of_two(k))
}

/// The sine of the angle plus `quadrants` right angles.
#[inline(always)]
pub fn sin(angle: Angle<f64>, quadrants: i32) -> Pair<f64> {
    let quadrant = angle.quadrant.wrapping_add(quadrants);
    let r = Pair::sum(angle.hi, -angle.excess);
    let is_sine = quadrant & 1 == 0;
    let sum = (1..=13).rfold(Pair::from(1.0), |sum, n| {
        let degree = f64::from(2 * n + i32::from(is_sine));
        sum * (r * r) / (degree * (1.0 - degree)) + 1.0
    });
    let value = if is_sine { sum * r } else { sum };
    if quadrant & 2 == 0 { value } else { -value }
}
