//! Seeded inputs that concentrate on the hard regions of each kind of function.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4, LN_2, LOG10_2, SQRT_2};

use fastrand::Rng;
use gpuc_math_table::Family;

/// The double closest to a multiple of pi/2, from Muller's "Elementary Functions".
const HARDEST_ANGLE: f64 = 6381956970095103.0 * f64::from_bits((1023 + 797) << 52);

/// The zeros of `j0`, `j1`, `y0` and `y1` below 8, and where those change their method.
const BESSEL_POINTS: [f64; 13] = [
    2.404825557695773,
    5.520078110286311,
    3.8317059702075125,
    7.015586669815619,
    0.8935769662791675,
    3.957678419314858,
    7.086051060301773,
    2.197141326031017,
    5.429681040794135,
    2.4,
    3.8,
    5.5,
    8.0,
];

pub struct Inputs {
    rng: Rng,
    single: bool,
}

impl Inputs {
    pub fn new(seed: u64, single: bool) -> Inputs {
        Inputs {
            rng: Rng::with_seed(seed),
            single,
        }
    }

    fn round(&self, x: f64) -> f64 {
        if self.single { (x as f32).into() } else { x }
    }

    /// Zeros, infinities, NaN, the ends of the range and small numbers, with both signs.
    pub fn special(&self) -> Vec<f64> {
        let ends = if self.single {
            [f32::from_bits(1), f32::MIN_POSITIVE, f32::MAX].map(f64::from)
        } else {
            [f64::from_bits(1), f64::MIN_POSITIVE, f64::MAX]
        };
        let plain = [
            0.0,
            0.25,
            0.5,
            1.0,
            1.5,
            2.0,
            3.0,
            10.0,
            8388609.0,
            HARDEST_ANGLE,
        ];
        let all = ends
            .into_iter()
            .chain(plain)
            .chain([f64::INFINITY, f64::NAN]);
        all.flat_map(|x| [self.round(x), -self.round(x)]).collect()
    }

    fn any_bits(&mut self) -> f64 {
        if self.single {
            f32::from_bits(self.rng.u32(..)).into()
        } else {
            f64::from_bits(self.rng.u64(..))
        }
    }

    fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.rng.f64()
    }

    /// Even in the exponent, with a random significand and sign.
    fn binades(&mut self, low: i32, high: i32) -> f64 {
        let exponent = self.rng.i32(low..high);
        let magnitude =
            self.between(1.0, 2.0) * 2f64.powi(exponent / 2) * 2f64.powi(exponent - exponent / 2);
        if self.rng.bool() {
            magnitude
        } else {
            -magnitude
        }
    }

    /// From less than an ulp to an eighth away.
    fn near(&mut self, point: f64) -> f64 {
        point * (1.0 + self.binades(if self.single { -26 } else { -55 }, -3))
    }

    fn one_of(&mut self, points: &[f64]) -> f64 {
        points[self.rng.usize(..points.len())]
    }

    fn max_exponent(&self) -> i32 {
        if self.single { 128 } else { 1024 }
    }

    /// Where a reduction changes its integer or cancels, or a function changes its method.
    fn hard_point(&mut self, family: Family) -> f64 {
        let max = self.max_exponent();
        let sign = self.one_of(&[1.0, -1.0]);
        let reach = self.one_of(&[4.0, 4.0, 64.0, f64::from(max) * 1.2]);
        match family {
            Family::Periodic => {
                self.binades(0, if self.single { 17 } else { 38 }).round()
                    * self.one_of(&[FRAC_PI_4, FRAC_PI_2])
            }
            Family::Exponential => {
                self.between(-reach, reach).round()
                    * self.one_of(&[
                        0.5,
                        LN_2 / 2.0,
                        LN_2 / 4.0,
                        LOG10_2 / 2.0,
                        1.0,
                        LN_2,
                        LOG10_2,
                    ])
            }
            Family::Logarithmic | Family::Power => {
                let point = self.one_of(&[1.0, SQRT_2, FRAC_1_SQRT_2, 2.0 / 3.0, 4.0 / 3.0]);
                point * self.one_of(&[1.0, 1.0, 2.0, 0.5]) - self.one_of(&[0.0, 0.0, 1.0])
            }
            Family::Unit => sign * self.one_of(&[1.0, 0.5, 0.25, 0.1716, 0.8415]),
            Family::Sigmoid | Family::Ratio => {
                sign * self.one_of(&[0.25, 0.4431, 0.5, 0.5625, 0.84375, 1.0, 2.0, 6.0, 9.5, 26.5])
            }
            Family::Gamma => self.between(-reach, reach).round() / 4.0,
            Family::Bessel | Family::BesselOfOrder if self.rng.bool() => {
                self.one_of(&BESSEL_POINTS)
            }
            Family::Bessel | Family::BesselOfOrder => {
                // McMahon's estimate of a later zero, of order 0 or 1.
                let angle = (self.binades(2, 24).abs().round() + 0.5) * FRAC_PI_2;
                angle + self.one_of(&[0.125, -0.375]) / angle
            }
            Family::Steep if self.rng.bool() => self.between(-reach, reach) * 0.6,
            Family::Steep => {
                sign * self.one_of(&[
                    4.0, 8.0, 9.4, 10.25, 13.0, 14.1, 26.6, 27.5, 37.5, 38.4, 91.9, 714.0,
                ])
            }
            Family::Quantile => self.one_of(&[1.5e-5, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0]),
        }
    }

    fn one(&mut self, family: Family) -> f64 {
        let max = self.max_exponent();
        let x = match self.rng.u8(..16) {
            0 | 1 => self.any_bits(),
            2 => self.binades(-max - if self.single { 21 } else { 50 }, -max + 32),
            3 | 4 => self.binades(-30, 30),
            5..=7 => self.binades(-4, if family == Family::Unit { 0 } else { 4 }),
            8 | 9 => self.between(-1.0, 1.0),
            _ => {
                let point = self.hard_point(family);
                self.near(point)
            }
        };
        // Most negative inputs would only give NaN.
        let keeps_sign = match family {
            Family::Logarithmic => x > -1.0 || self.rng.u8(..8) == 0,
            Family::Bessel | Family::BesselOfOrder | Family::Quantile => {
                x > 0.0 || self.rng.u8(..8) == 0
            }
            _ => true,
        };
        self.round(if keeps_sign { x } else { -x })
    }

    /// An argument and an order. MPFR takes too long over high orders for many of those.
    fn with_order(&mut self, x: f64) -> (f64, f64) {
        let top = if self.rng.u8(..64) == 0 {
            1200.0
        } else {
            self.one_of(&[4.0, 12.0, 40.0, 160.0])
        };
        let order = self.between(-top / 8.0, top).round();
        let x = match self.rng.u8(..4) {
            0 => order * self.between(0.0, 3.0),
            1 => self.near(order),
            // From the first zero to where Hankel's expansion holds.
            2 if self.rng.bool() => order.abs().powf(self.between(1.0, 2.0)),
            _ => x,
        };
        (self.round(x), order)
    }

    pub fn next(&mut self, family: Family) -> (f64, f64) {
        let x = self.one(family);
        let range = f64::from(self.max_exponent()) * 1.2;
        let (x, y) = match (family, self.rng.u8(..8)) {
            (Family::Power | Family::Ratio, 0) => (x, self.one(family)),
            (Family::Power, 1) => (x, self.between(-40.0, 40.0).round()),
            // Results all over the range, where the logarithm's error is multiplied most.
            (Family::Power, _) => (x.abs(), self.between(-range, range) / x.abs().log2()),
            (Family::Ratio, _) => (x, x * self.one(family)),
            (Family::BesselOfOrder, _) => self.with_order(x),
            (Family::Quantile, 1..) if x > 2.0 => (self.round(1.0 / x), 0.0),
            _ => (x, 0.0),
        };
        (x, self.round(y))
    }
}
