//! The 8-bit floating-point formats.

use gpuc_softfloat::{Format, Rounding};

#[derive(Clone, Copy, PartialEq)]
pub enum Fp8 {
    /// It has no infinity. Its greatest exponent holds numbers, except that all ones is a NaN.
    E4M3,
    E5M2,
}

/// What adds one to the exponent of an `E4M3`.
const DOUBLE: u64 = 1 << 3;

impl Fp8 {
    pub fn parse(name: &str) -> Option<Self> {
        match name {
            "e4m3" => Some(Self::E4M3),
            "e5m2" => Some(Self::E5M2),
            _ => None,
        }
    }

    pub fn decode(self, bits: u64) -> f64 {
        match (self, bits & 0x7f) {
            (Self::E5M2, _) => Format::E5M2.decode(bits),
            (_, 0x7f) => f64::NAN,
            (_, 0x78..) => 2.0 * Format::IEEE_E4M3.decode(bits - DOUBLE),
            _ => Format::IEEE_E4M3.decode(bits),
        }
    }

    /// The nearest finite number, or a NaN.
    pub fn encode(self, value: f64) -> u64 {
        let (format, greatest) = match self {
            Self::E4M3 => (Format::IEEE_E4M3, 448.0),
            Self::E5M2 => (Format::E5M2, 57344.0),
        };
        match value.clamp(-greatest, greatest) {
            value if self == Self::E4M3 && value.abs() >= 128.0 => {
                format.encode(value / 2.0, Rounding::NearestEven) + DOUBLE
            }
            value => format.encode(value, Rounding::NearestEven),
        }
    }
}
