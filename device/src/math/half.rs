//! Results in the 16-bit formats, as floats that round to them.
//!
//! Rounding a result to float and then to 16 bits goes wrong only where the float is a tie between
//! two 16-bit numbers. A float function is off by under an ulp, and every tie is a float, so the
//! same holds for it. Only those few arguments need the double function.

use super::float::Float;
use super::pair::Pair;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `_Float16`.
    F16,
    /// `__bf16`.
    Bf16,
}

impl Format {
    /// Whether `x` is halfway between two numbers of this format. It may say so of a few others.
    #[inline(always)]
    fn is_tie(self, x: f32) -> bool {
        match self {
            Self::Bf16 => x.to_bits() & 0xffff == 0x8000,
            Self::F16 => {
                // Subnormal numbers are spaced like those of the least normal binade.
                let least_normal = f32::power_of_two(-14);
                let lift = if x.abs() < least_normal {
                    least_normal
                } else {
                    0.0
                };
                (x.abs() + lift).to_bits() & 0x1fff == 0x1000
            }
        }
    }

    /// A float's `estimate` of a result, or if that cannot be rounded again, the `precise` one.
    #[inline(always)]
    pub fn resolve_tie(self, estimate: f32, precise: impl FnOnce() -> f32) -> f32 {
        if self.is_tie(estimate) {
            precise()
        } else {
            estimate
        }
    }
}

/// Rounds a result of [`narrow`](super::narrow) to a float that is odd if it is inexact, and so is no
/// false tie.
#[inline(always)]
pub fn to_odd(Pair { hi, lo }: Pair<f64>) -> f32 {
    let nearest = hi as f32;
    let lost = hi - f64::from(nearest);
    let lost = if lost == 0.0 { lo } else { lost };
    let bits = nearest.to_bits();
    if bits & 1 == 1 || nearest == 0.0 || !nearest.is_finite() || lost == 0.0 || lost.is_nan() {
        nearest
    } else if (lost > 0.0) == (nearest > 0.0) {
        f32::from_bits(bits + 1)
    } else {
        f32::from_bits(bits - 1)
    }
}

/// Keeps 24 bits, of which the last says whether any below it were set.
#[inline(always)]
pub fn from_integer(size: u128, is_negative: bool) -> f32 {
    let shift = 104u32.saturating_sub(size.leading_zeros());
    let kept = size >> shift;
    let odd = kept as u32 | u32::from(kept << shift != size);
    let size = odd as f32 * f32::power_of_two(shift as i32);
    if is_negative { -size } else { size }
}
