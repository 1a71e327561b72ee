//! The error of one result, in units of the last place of the exact one.

use gpuc_fit::mpfr::Big;
use gpuc_math_table::Family;
use serde::{Deserialize, Serialize};

use crate::functions::{Function, Tier};

/// Near a zero of `lgamma` on the negative axis, the double function's error is absolute: it is
/// counted in the ulps of a result of this size.
pub const LGAMMA_FLOOR: f64 = 0.125;

/// Where a Bessel function oscillates, this much error, over the root of the argument, counts as an ulp.
const BESSEL_TOLERANCE: f64 = 1.0 / (1u64 << 55) as f64;

/// The largest error that was seen, and where.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize)]
pub struct Worst {
    pub ulps: f64,
    /// The bits of the arguments, as doubles.
    pub input: [u64; 2],
    pub tried: u64,
}

impl Worst {
    pub fn at(ulps: f64, x: f64, y: f64) -> Worst {
        Worst {
            ulps,
            input: [x.to_bits(), y.to_bits()],
            tried: 1,
        }
    }

    pub fn merge(self, other: Worst) -> Worst {
        let tried = self.tried + other.tried;
        Worst {
            tried,
            ..if other.ulps > self.ulps { other } else { self }
        }
    }

    pub fn is_within_bound(&self, function: &Function) -> bool {
        self.ulps < function.bound() || (self.ulps == 0.5 && function.bound() == 0.5)
    }

    pub fn describe(&self, function: &Function) -> String {
        let [x, y] = self.input.map(f64::from_bits);
        let arguments = if function.takes_order() {
            format!("{y}, {x:e}")
        } else if function.is_binary {
            format!("{x:e}, {y:e}")
        } else {
            format!("{x:e}")
        };
        format!(
            "{:.4} ulp: {}({arguments}) = {:e}",
            self.ulps,
            function.name,
            function.call(x, y)
        )
    }
}

/// The error of a wrong NaN, infinity or sign of zero.
pub const WRONG: f64 = 1e9;

/// The error of `got`, whose format has `single` precision or double.
pub fn ulps<const LIMBS: usize>(
    got: f64,
    exact: Big<LIMBS>,
    single: bool,
    least_binade: i64,
) -> f64 {
    let (digits, max_binade) = if single { (23, 127) } else { (52, 1023) };
    let nearest = if single {
        exact.to_f32().into()
    } else {
        exact.to_f64()
    };
    if got.is_nan() || nearest.is_nan() {
        return if got.is_nan() == nearest.is_nan() {
            0.0
        } else {
            WRONG
        };
    }
    if got.is_sign_negative() != nearest.is_sign_negative() {
        return WRONG;
    }
    if got.is_infinite() && got == nearest {
        return 0.0;
    }
    let binade = exact
        .binade()
        .max(least_binade)
        .clamp(1 - max_binade, max_binade);
    let power = |n: i64| Big::of(f64::from_bits(((1023 + n) as u64) << 52));
    // Infinity stands one step above the largest number.
    let got = if got.is_infinite() {
        power(max_binade) * 2f64.copysign(got)
    } else {
        Big::of(got)
    };
    ((got - exact) / power(binade) * power(digits))
        .to_f64()
        .abs()
        .min(WRONG)
}

/// A smaller result than `2^least_binade` has its error counted in the ulps of that power.
pub fn least_binade(function: &Function, x: f64, y: f64) -> i64 {
    let oscillates = match function.family {
        Family::Bessel => !function.is_single() && x.abs() >= 8.0,
        Family::BesselOfOrder => x.abs() > y.abs(),
        _ => false,
    };
    if oscillates && x.is_finite() {
        let digits = if function.is_single() { 23 } else { 52 };
        (BESSEL_TOLERANCE / x.abs().max(1.0).sqrt()).log2().floor() as i64 + digits
    } else if function.name == "lgamma" && x < -2.0 {
        LGAMMA_FLOOR.log2() as i64
    } else {
        i64::MIN
    }
}

/// A result that is not the nearest is [`WRONG`], even if its error is only a half.
fn measure_rounding(function: &Function, got: f64, x: f64, y: f64) -> f64 {
    let is_single = function.is_single();
    let error = ulps(got, function.exact::<2>(x, y), is_single, i64::MIN);
    if error < 0.5 {
        return error;
    }
    // The nearest that a result comes to a tie is at `atan2f` of a subnormal ratio, within 2^-300.
    let exact = function.exact::<6>(x, y);
    let nearest = match is_single {
        true => exact.to_f32().into(),
        false => exact.to_f64(),
    };
    match got.to_bits() == nearest.to_bits() {
        true => 0.5,
        false => WRONG,
    }
}

/// Calls the function and MPFR.
pub fn measure(function: &Function, x: f64, y: f64) -> Worst {
    let got = function.call(x, y);
    let error = if function.tier == Tier::CorrectlyRounded {
        measure_rounding(function, got, x, y)
    } else {
        let least = least_binade(function, x, y);
        ulps(got, function.exact::<1>(x, y), function.is_single(), least)
    };
    Worst::at(error, x, y)
}
