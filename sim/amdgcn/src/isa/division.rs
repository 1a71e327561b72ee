//! The three instructions that turn a refined reciprocal into an IEEE quotient.
//!
//! The first scales the operands so that no step leaves the normal range, and flags a quotient that
//! this has scaled. The second is the last step, and scales that back. The third handles the special cases.

use gpuc_softfloat::{Format, Rounding};

use super::float::ldexp;

#[derive(Clone, Copy)]
pub struct Division {
    format: Format,
    /// The power of two by which operands are scaled.
    scale: i32,
    /// With exponents this far apart, the quotient may overflow.
    far: i32,
}

pub const SINGLE: Division = Division {
    format: Format::SINGLE,
    scale: 64,
    far: 96,
};
pub const DOUBLE: Division = Division {
    format: Format::DOUBLE,
    scale: 128,
    far: 768,
};

impl Division {
    fn fraction_bits(self) -> i32 {
        self.format.infinity().trailing_zeros() as i32
    }

    /// The biased exponent.
    fn exponent(self, value: f64) -> i32 {
        let bias = (self.format.infinity() >> self.fraction_bits() >> 1) as i32;
        ((value.to_bits() >> 52 & 0x7ff) as i32 - 1023 + bias).max(0)
    }

    /// `value` is one of the other two.
    pub fn scale(self, value: f64, denominator: f64, numerator: f64) -> (f64, bool) {
        let is_tiny = |it| self.exponent(it) == 0;
        let only =
            |operand: f64, scale| (ldexp(value, if value == operand { scale } else { 0 }), true);
        if numerator == 0.0 || denominator == 0.0 {
            (-f64::NAN, false)
        } else if self.exponent(numerator) - self.exponent(denominator) >= self.far {
            only(denominator, self.scale)
        } else if is_tiny(denominator) {
            (ldexp(value, self.scale), false)
        } else {
            match (is_tiny(1.0 / denominator), is_tiny(numerator / denominator)) {
                (true, true) => only(denominator, -self.scale),
                (true, false) => (ldexp(value, -self.scale), false),
                (false, true) => only(numerator, self.scale),
                _ if self.exponent(numerator) <= self.fraction_bits() + 1 => {
                    (ldexp(value, self.scale), false)
                }
                _ => (value, false),
            }
        }
    }

    /// The last of `terms` is the quotient so far, which shows the way that it was scaled.
    pub fn unscaled_fma(self, terms: [f64; 3]) -> f64 {
        let scale = if terms[2].abs() >= 1.0 {
            self.scale
        } else {
            -self.scale
        };
        (self.format).decode(self.format.scaled_fma(terms, scale, Rounding::NearestEven))
    }
}

pub fn fix_up(quotient: f64, denominator: f64, numerator: f64) -> f64 {
    let exact = numerator / denominator;
    let is_special = |it: f64| it == 0.0 || !it.is_finite();
    if is_special(numerator) || is_special(denominator) || exact == 0.0 {
        exact
    } else if quotient.is_finite() {
        quotient.copysign(exact)
    } else {
        f64::INFINITY.copysign(exact)
    }
}
