//! IEEE arithmetic for the formats and rounding modes that the host lacks.
//!
//! Operands arrive as `f64`, which holds every narrower format exactly. A result is worked out in
//! integers and rounded once. Infinities and NaNs need no rounding, so the host handles them.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rounding {
    NearestEven,
    NearestAway,
    Zero,
    Down,
    Up,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    exponent_bits: u8,
    fraction_bits: u8,
}

/// `significand * 2^exponent`. An inexact one is odd and far longer than any format.
#[derive(Clone, Copy)]
struct Real {
    negative: bool,
    significand: u128,
    exponent: i32,
}

impl Real {
    fn of(finite: f64) -> Self {
        let bits = finite.to_bits();
        let biased = (bits >> 52 & 0x7ff) as i32;
        Self {
            negative: finite.is_sign_negative(),
            significand: u128::from(bits & ((1 << 52) - 1) | u64::from(biased != 0) << 52),
            exponent: biased.max(1) - 1075,
        }
    }

    /// The same non-zero value with its leading one at bit `top`.
    fn with_top(self, top: u32) -> Self {
        let shift = top - self.significand.ilog2();
        Self {
            significand: self.significand << shift,
            exponent: self.exponent - shift as i32,
            ..self
        }
    }

    fn times(self, other: Self) -> Self {
        Self {
            negative: self.negative != other.negative,
            significand: self.significand * other.significand,
            exponent: self.exponent + other.exponent,
        }
    }

    fn plus(self, other: Self, rounding: Rounding) -> Self {
        let sum = match (self.significand, other.significand) {
            (0, _) => other,
            (_, 0) => self,
            _ => {
                let mut terms = [self.with_top(125), other.with_top(125)];
                terms.sort_by_key(|term| (term.exponent, term.significand));
                let [small, large] = terms;
                let shift = (large.exponent - small.exponent).min(127);
                let kept = small.significand >> shift;
                let aligned = kept | u128::from(kept << shift != small.significand);
                let significand = if small.negative == large.negative {
                    large.significand + aligned
                } else {
                    large.significand - aligned
                };
                Self {
                    significand,
                    ..large
                }
            }
        };
        if sum.significand == 0 && self.negative != other.negative {
            return Self {
                negative: rounding == Rounding::Down,
                ..sum
            };
        }
        sum
    }
}

impl Format {
    pub const E5M2: Self = Self::new(5, 2);
    /// With infinities, unlike the format of that name.
    pub const IEEE_E4M3: Self = Self::new(4, 3);
    pub const HALF: Self = Self::new(5, 10);
    pub const BF16: Self = Self::new(8, 7);
    pub const TF32: Self = Self::new(8, 10);
    pub const SINGLE: Self = Self::new(8, 23);
    /// A single's precision, with room below its least exponent.
    pub const WIDE_RANGE_SINGLE: Self = Self::new(9, 23);
    pub const DOUBLE: Self = Self::new(11, 52);

    const fn new(exponent_bits: u8, fraction_bits: u8) -> Self {
        Self {
            exponent_bits,
            fraction_bits,
        }
    }

    #[inline]
    pub fn sign(self) -> u64 {
        1 << (self.exponent_bits + self.fraction_bits)
    }

    #[inline]
    pub fn infinity(self) -> u64 {
        self.sign() - (1 << self.fraction_bits)
    }

    /// The NaN that NVIDIA's chips give in formats narrower than `f64`.
    #[inline]
    pub fn canonical_nan(self) -> u64 {
        self.sign() - 1
    }

    /// The exponent of the least subnormal number.
    fn least_exponent(self) -> i32 {
        2 - (1 << (self.exponent_bits - 1)) - i32::from(self.fraction_bits)
    }

    /// Turns a subnormal number into a zero of its sign.
    #[inline]
    pub fn flush(self, bits: u64) -> u64 {
        if bits & self.infinity() == 0 {
            bits & self.sign()
        } else {
            bits
        }
    }

    #[inline]
    pub fn decode(self, bits: u64) -> f64 {
        match self {
            Self::DOUBLE => f64::from_bits(bits),
            Self::SINGLE => f32::from_bits(bits as u32).into(),
            _ => self.decode_narrow(bits),
        }
    }

    fn decode_narrow(self, bits: u64) -> f64 {
        let magnitude = bits & (self.sign() - 1);
        let value = if magnitude > self.infinity() {
            f64::NAN
        } else if magnitude == self.infinity() {
            f64::INFINITY
        } else {
            let scale = (magnitude >> self.fraction_bits).saturating_sub(1);
            let significand = magnitude - (scale << self.fraction_bits);
            let exponent = scale as i32 + self.least_exponent();
            significand as f64 * f64::from_bits(((exponent + 1023) as u64) << 52)
        };
        if bits & self.sign() == 0 {
            value
        } else {
            -value
        }
    }

    pub fn encode(self, value: f64, rounding: Rounding) -> u64 {
        if self == Self::DOUBLE {
            value.to_bits()
        } else if value.is_nan() {
            self.canonical_nan()
        } else if value.is_infinite() {
            self.infinity() | if value < 0.0 { self.sign() } else { 0 }
        } else {
            self.round(Real::of(value), rounding)
        }
    }

    pub fn encode_integer(self, value: i128, rounding: Rounding) -> u64 {
        let real = Real {
            negative: value < 0,
            significand: value.unsigned_abs(),
            exponent: 0,
        };
        self.round(real, rounding)
    }

    fn round(self, real: Real, rounding: Rounding) -> u64 {
        let sign = if real.negative { self.sign() } else { 0 };
        if real.significand == 0 {
            return sign;
        }
        let real = real.with_top(126);
        let last_place =
            (real.exponent + 126 - i32::from(self.fraction_bits)).max(self.least_exponent());
        let (kept, dropped) = match last_place - real.exponent {
            shift @ ..128 => (real.significand >> shift, real.significand << (128 - shift)),
            _ => (0, 1),
        };
        const HALFWAY: u128 = 1 << 127;
        let outward = matches!(
            (rounding, real.negative),
            (Rounding::Down, true) | (Rounding::Up, false)
        );
        let (increment, may_overflow) = match rounding {
            Rounding::NearestEven => (
                dropped > HALFWAY || dropped == HALFWAY && kept & 1 == 1,
                true,
            ),
            Rounding::NearestAway => (dropped >= HALFWAY, true),
            _ => (outward && dropped != 0, outward),
        };
        // The leading one and any carry from rounding add themselves to the exponent field.
        let scale = (last_place - self.least_exponent()) as u128;
        let magnitude = (scale << self.fraction_bits) + kept + u128::from(increment);
        sign | magnitude.min(u128::from(self.infinity() - u64::from(!may_overflow))) as u64
    }

    pub fn add(self, [a, b]: [f64; 2], rounding: Rounding) -> u64 {
        self.fma([a, 1.0, b], rounding)
    }

    pub fn mul(self, [a, b]: [f64; 2], rounding: Rounding) -> u64 {
        if !(a.is_finite() && b.is_finite()) {
            return self.encode(a * b, rounding);
        }
        self.round(Real::of(a).times(Real::of(b)), rounding)
    }

    pub fn fma(self, terms: [f64; 3], rounding: Rounding) -> u64 {
        self.scaled_fma(terms, 0, rounding)
    }

    /// `value` times two to the power of `exponent`.
    pub fn scale(self, value: f64, exponent: i32, rounding: Rounding) -> u64 {
        let zero = 0f64.copysign(value);
        self.scaled_fma([value, 1.0, zero], exponent, rounding)
    }

    /// A fused multiply and add, times two to the power of `exponent`.
    pub fn scaled_fma(self, [a, b, c]: [f64; 3], exponent: i32, rounding: Rounding) -> u64 {
        if !(a.is_finite() && b.is_finite() && c.is_finite()) {
            return self.encode(a.mul_add(b, c), rounding);
        }
        let product = Real::of(a).times(Real::of(b));
        let mut sum = product.plus(Real::of(c), rounding);
        // Beyond this, any sum overflows or vanishes.
        sum.exponent += exponent.clamp(-5000, 5000);
        self.round(sum, rounding)
    }

    pub fn div(self, [a, b]: [f64; 2], rounding: Rounding) -> u64 {
        if !(a.is_finite() && b.is_finite()) || a == 0.0 || b == 0.0 {
            return self.encode(a / b, rounding);
        }
        let (a, b) = (Real::of(a).with_top(126), Real::of(b).with_top(52));
        let inexact = !a.significand.is_multiple_of(b.significand);
        let quotient = Real {
            negative: a.negative != b.negative,
            significand: (a.significand / b.significand) | u128::from(inexact),
            exponent: a.exponent - b.exponent,
        };
        self.round(quotient, rounding)
    }

    pub fn sqrt(self, [a]: [f64; 1], rounding: Rounding) -> u64 {
        if !a.is_finite() || a <= 0.0 {
            return self.encode(a.sqrt(), rounding);
        }
        let square = Real::of(a).with_top(124);
        let square = square.with_top(124 + (square.exponent & 1) as u32);
        let root = square.significand.isqrt();
        let real = Real {
            negative: false,
            significand: root | u128::from(root * root != square.significand),
            exponent: square.exponent / 2,
        };
        self.round(real, rounding)
    }
}
