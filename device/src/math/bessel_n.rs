//! The Bessel functions of any order, in pairs of doubles for both formats.
//!
//! The recurrence in the order is stable upwards for the second kind, and for the first up to `x`.
//! Beyond `x` the first kind comes from the second, by their Wronskian. A long climb starts from
//! Debye's expansion, `64 cbrt(x)` orders below `x` at the latest, and every result has left the range
//! of double `90 cbrt(x)` orders above `x`. So no order takes more than about 200,000 steps.

use super::angle::Angle;
use super::bessel::{Kind, j0, j1, order_0, order_1, y0, y1};
use super::constants::{QUARTER_PI, TWO_OVER_PI};
use super::exp::scale;
use super::float::{Float, fma};
use super::inverse_trig::atan2;
use super::pair::Pair;
use super::roots::cbrt;
use super::series;

type Wide = Pair<f64>;

/// Up to this order, climbing from zero costs less than Debye's expansion.
const SHORT_CLIMB: u32 = 128;
const DEBYE_TERMS: usize = 8;

/// Debye's polynomial `u_k(p)` is `p^k` times the sum over `j` of `DEBYE[k][j] * (-p^2)^j`. These are
/// rational, and follow from `u_(k+1) = p^2 (1 - p^2) u_k' / 2 + integral of (1 - 5p^2) u_k / 8`.
static DEBYE: [[f64; DEBYE_TERMS]; DEBYE_TERMS] = {
    let mut table = [[0.0; DEBYE_TERMS]; DEBYE_TERMS];
    table[0][0] = 1.0;
    let (mut k, mut j) = (0, 0);
    while k + 1 < DEBYE_TERMS {
        let power = (k + 2 * j) as f64;
        table[k + 1][j] += table[k][j] * (power / 2.0 + 0.125 / (power + 1.0));
        table[k + 1][j + 1] += table[k][j] * (power / 2.0 + 0.625 / (power + 3.0));
        (k, j) = if j == k { (k + 1, 0) } else { (k, j + 1) };
    }
    table
};

/// Out of line, since it is long and has several callers.
#[inline(never)]
fn sine(hi: f64, excess: f64, quadrant: i32) -> Wide {
    series::sin(
        Angle {
            hi,
            excess,
            quadrant,
        },
        0,
    )
}

/// The sine and the cosine of an angle below 2^36, plus `quadrants` right angles.
#[inline(always)]
fn sincos(x: Wide, quadrants: i32) -> (Wide, Wide) {
    let angle = Angle::of_moderate(x.hi);
    let (excess, quadrant) = (angle.excess - x.lo, angle.quadrant.wrapping_add(quadrants));
    (
        sine(angle.hi, excess, quadrant),
        sine(angle.hi, excess, quadrant.wrapping_add(1)),
    )
}

/// Debye's expansion, for an order that is at least `64 cbrt(x)` below `x`. The climb from there
/// magnifies a rounding error by up to 2^7, which is why so much of it is in pairs.
#[inline(never)]
fn debye(kind: Kind, order: u32, x: f64) -> Wide {
    let n = f64::from(order);
    // The sine and the cosine of the angle gamma. Beyond the bound, it is negligible.
    let bounded = x.min(f64::power_of_two(200));
    let sin = Pair::from(n) / bounded;
    let cos = ((-sin + 1.0) * (sin + 1.0)).sqrt();
    let guess = atan2(sin.hi, cos.hi);
    let (guess_sin, guess_cos) = sincos(guess.into(), 0);
    let gamma = sin * guess_cos - cos * guess_sin + guess;

    // The whole angle is x cos(gamma) + n gamma - n pi/2 - pi/4.
    let angle = Angle::of_any(x);
    let rest = (gamma - sin / (cos + 1.0)) * n - Pair::constant(&QUARTER_PI);
    let quadrants = (angle.quadrant.wrapping_add(kind as i32)).wrapping_sub(order as i32);
    let (wave, ahead) = sincos(rest + Pair::new(angle.hi, -angle.excess), quadrants);

    let (tan, step) = (sin / cos, Pair::from(1.0) / (cos * bounded));
    let (square, down) = (tan * tan, -step.hi * step.hi);
    // The terms from the third on, in Horner's form: the even ones, and the odd.
    let (mut even, mut odd) = (0.0, 0.0);
    for row in DEBYE[2..].iter().rev() {
        let term = row.iter().rfold(0.0, |sum, &it| fma(sum, square.hi, it));
        (even, odd) = ((odd + term) * down, even);
    }
    let odd = ((square * 5.0 + 3.0) / 24.0 + odd) * step;
    let sum = wave + wave * even - ahead * odd;
    sum * (Pair::constant(&TWO_OVER_PI) / cos).sqrt() / Pair::from(x).sqrt()
}

/// The function at two neighbouring orders, divided by `2^exponent`.
struct Climb {
    order: u32,
    below: Wide,
    value: Wide,
    exponent: i32,
}

impl Climb {
    /// At an order from 1 to `n`.
    #[inline(always)]
    fn start(kind: Kind, n: u32, x: f64) -> Self {
        let order = if n > SHORT_CLIMB {
            n.min(fma(cbrt(x), -64.0, x) as u32)
        } else {
            1
        };
        let (order, below, value) = if order > SHORT_CLIMB {
            (order, debye(kind, order - 1, x), debye(kind, order, x))
        } else {
            (1, order_0::<f64>(kind, x), order_1::<f64>(kind, x))
        };
        Self {
            order,
            below,
            value,
            exponent: 0,
        }
    }

    /// `step` is `2/x`. It fails once the value is too large for either kind to be in range.
    #[inline(always)]
    fn up_to(mut self, n: u32, step: Wide) -> Option<Self> {
        loop {
            if self.value.hi.abs() > f64::power_of_two(64) {
                let shift = (self.value.hi.abs().high() >> f64::EXPONENT_SHIFT) - f64::MAX_EXPONENT;
                let down = f64::power_of_two(-shift);
                (self.below, self.value) = (self.below.scale(down), self.value.scale(down));
                self.exponent += shift;
                if self.exponent > 1100 {
                    return None;
                }
            }
            if self.order == n {
                return Some(self);
            }
            let above = step * f64::from(self.order) * self.value - self.below;
            (self.order, self.below, self.value) = (self.order + 1, self.value, above);
        }
    }

    /// The first kind from the second, for an order above `x`:
    /// `j(n) = -2/(pi x) * y(n) * sum of 1 / (y(k) y(k + 1))`, for `k` from `n` on.
    #[inline(always)]
    fn first_kind(&self, step: Wide) -> f64 {
        // y(k) / y(k + 1), from the same for k - 1.
        let next = |ratio: Wide, k: f64| Pair::from(1.0) / (step * k - ratio);
        let mut k = f64::from(self.order);
        let first = next(self.below / self.value, k);
        let (mut ratio, mut term, mut sum) = (first, Pair::from(1.0), Pair::from(1.0));
        while term.hi > f64::power_of_two(-68) {
            k += 1.0;
            let above = next(ratio, k);
            (term, ratio) = (term * ratio * above, above);
            sum = sum + term;
        }
        let value = step * first * sum * Pair::constant(&TWO_OVER_PI) / self.value;
        scale(-0.5 * value.round(), -self.exponent)
    }
}

/// For `n >= 2` and `x >= 0`, or NaN.
#[inline(never)]
fn of_order(kind: Kind, n: u32, x: f64) -> f64 {
    if !x.is_finite() {
        return if x.is_nan() { x } else { 0.0 };
    }
    // Every result is out of range below this, and no step overflows above it.
    let x = x.max(f64::power_of_two(-600));
    let step = Pair::from(2.0) / x;
    let climbing = if f64::from(n) > x { Kind::Second } else { kind };
    match Climb::start(climbing, n, x).up_to(n, step) {
        Some(top) if climbing == kind => scale(top.value.round(), top.exponent),
        Some(top) => top.first_kind(step),
        None if kind == Kind::First => 0.0,
        None => f64::NEG_INFINITY,
    }
}

#[inline(always)]
fn negated_if_odd<F: Float>(value: F, n: i32, is_reflected: bool) -> F {
    if is_reflected && n & 1 == 1 {
        -value
    } else {
        value
    }
}

#[inline]
pub fn jn<F: Float>(n: i32, x: F) -> F {
    let value = match n.unsigned_abs() {
        0 => j0(x),
        1 => j1(x.abs()),
        order => F::of(of_order(Kind::First, order, x.abs().widen())),
    };
    negated_if_odd(value, n, (n < 0) != x.is_sign_negative())
}

#[inline]
pub fn yn<F: Float>(n: i32, x: F) -> F {
    let value = match n.unsigned_abs() {
        0 => y0(x),
        1 => y1(x),
        _ if x < F::ZERO => F::NAN,
        order => F::of(of_order(Kind::Second, order, x.widen())),
    };
    // The limit at infinity is +0 for any order, as in glibc.
    negated_if_odd(value, n, n < 0 && x != F::INFINITY)
}
