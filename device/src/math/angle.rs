//! Reduces an angle to `quadrant * pi/2 + r`, with `|r|` at most about pi/4.

use super::constants::{HALF_PI, PI, TWO_OVER_PI, TWO_OVER_PI_BITS};
use super::float::{Float, fma, nearest_integer, part};
use super::pair::Pair;

/// `r` is `hi - excess`. Subtracting a zero, unlike adding one, keeps the sign of a zero angle.
#[derive(Clone, Copy)]
pub struct Angle<F> {
    pub hi: F,
    pub excess: F,
    /// Only the low two bits count.
    pub quadrant: i32,
}

impl<F: Float> Angle<F> {
    /// Whether [`Angle::of_moderate`] can take `x`.
    #[inline(always)]
    pub fn is_moderate(x: F) -> bool {
        x.abs() < F::pick(49152.0, (1u64 << 36) as f64)
    }

    /// Cody and Waite's reduction, with pi/2 in three parts.
    #[inline(always)]
    pub fn of_moderate(x: F) -> Self {
        let (count, quadrant) = nearest_integer(x, part(&TWO_OVER_PI, 0));
        let first = fma(count, -part::<F>(&HALF_PI, 0), x);
        // This product is rounded on its own, which makes `hi - first` exact even where they cancel.
        let hi = first - fma(count, part(&HALF_PI, 1), F::ZERO);
        let excess = fma(count, part(&HALF_PI, 1), hi - first);
        Angle {
            hi,
            excess: fma(count, part(&HALF_PI, 2), excess),
            quadrant,
        }
    }

    /// Payne and Hanek's reduction, for `|x| >= 1`. Infinity and NaN give NaN.
    #[inline(always)]
    pub fn of_huge(x: F) -> Self {
        let (turns, quadrant) = quarter_turns(x.abs().widen());
        let r = (turns * Pair::constant(&HALF_PI)).normalise();
        let hi = F::of(r.hi);
        let excess = F::of((hi.widen() - r.hi) - r.lo);
        let sign = fma(x, F::ZERO, F::ONE.copysign(x));
        let quadrant = if x < F::ZERO { -quadrant } else { quadrant };
        Angle {
            hi: hi * sign,
            excess: excess * sign,
            quadrant,
        }
    }

    #[inline(always)]
    pub fn of_any(x: F) -> Self {
        #[cold]
        #[inline(never)]
        fn of_huge<F: Float>(x: F) -> Angle<F> {
            Angle::of_huge(x)
        }
        if Self::is_moderate(x) {
            Self::of_moderate(x)
        } else {
            of_huge(x)
        }
    }

    /// The angle `pi * x`.
    #[inline(always)]
    pub fn of_half_turns(x: F) -> Self {
        let within_a_turn = fma((x * F::HALF).round_even(), -F::TWO, x);
        let (count, quadrant) = nearest_integer(within_a_turn, F::TWO);
        let (fraction, pi) = (fma(count, -F::HALF, within_a_turn), Pair::constant(&PI));
        let hi = fma(fraction, pi.hi, fraction * pi.lo);
        Angle {
            hi,
            excess: fma(-fraction, pi.lo, fma(-fraction, pi.hi, hi)),
            quadrant,
        }
    }
}

/// Gives each of the `WORDS` words of 64 bits that start at this bit of the table of 2/pi.
#[inline(always)]
pub fn two_over_pi_from<const WORDS: usize>(first_bit: usize) -> impl Fn(usize) -> u128 {
    // The bound never takes effect, but it rules out a trap, which would make the call impure.
    let first_word = (first_bit / 64).min(TWO_OVER_PI_BITS.len() - 1 - WORDS);
    move |index| {
        let at = first_word + index;
        let both = u128::from(TWO_OVER_PI_BITS[at]) << 64 | u128::from(TWO_OVER_PI_BITS[at + 1]);
        (both << (first_bit % 64)) >> 64
    }
}

/// `x * 2/pi` as a fraction of at most a half, and an integer modulo 4.
///
/// The bits of 2/pi that would give multiples of 4 are skipped, and the next 192 are multiplied in
/// integers. No double comes within 2^-62 of a multiple of pi/2, so 64 good bits remain.
#[inline(always)]
fn quarter_turns(x: f64) -> (Pair<f64>, i32) {
    let significand = u128::from(x.to_bits() & ((1 << 52) - 1) | 1 << 52);
    let exponent = (x.to_bits() >> 52) as usize;
    // x is significand * 2^(exponent - 1075), and the table's bit 63 has the weight 1.
    let word = two_over_pi_from::<3>(exponent.wrapping_sub(1075 - 62));
    let turns = ((significand * word(0)) << 64)
        .wrapping_add(significand * word(1))
        .wrapping_add((significand * word(2)) >> 64);
    let quadrant = (turns.wrapping_add(1 << 125) >> 126) as i32;
    let fraction = (turns << 2) as i128;
    let top = (fraction >> 75) as i64 as f64 * f64::power_of_two(-53);
    let middle = ((fraction >> 22) as i64 & ((1 << 53) - 1)) as f64 * f64::power_of_two(-106);
    let bottom = f64::from(fraction as i32 & ((1 << 22) - 1)) * f64::power_of_two(-128);
    (Pair::ordered_sum(top, middle).plus_small(bottom), quadrant)
}
