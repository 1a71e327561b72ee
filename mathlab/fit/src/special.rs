//! The functions that MPFR lacks, in its arithmetic. Each may lose a few of its last bits.

use std::cell::RefCell;
use std::collections::HashMap;

use anyhow::Result;

use crate::mpfr::{Big, Real};

/// `1 + ratio(1) + ratio(1) ratio(2) + ...`, up to the first term that is negligible.
fn series<const LIMBS: usize>(ratio: impl Fn(f64) -> Big<LIMBS>) -> Big<LIMBS> {
    let (mut sum, mut term) = (Big::of(1.0), Big::of(1.0));
    for index in 1.. {
        term = term * ratio(index.into());
        sum = sum + term;
        if term.binade() <= sum.binade() - 64 * LIMBS as i64 || term.to_f64().is_nan() {
            break;
        }
    }
    sum
}

/// `exp(x^2) erfc(x)`. The asymptotic series, whose least term is about `exp(-x^2)`, is far faster.
pub fn erfcx<const LIMBS: usize>(x: Big<LIMBS>) -> Big<LIMBS> {
    let square = x * x;
    if x.to_f64() > (48.0 * LIMBS as f64).sqrt() {
        let step = Big::of(1.0) / square;
        series(|k| step * (0.5 - k)) / (x * Big::pi().apply("sqrt"))
    } else {
        square.apply("exp") * x.apply("erfc")
    }
}

/// Newton's method on log(erfc), which is concave, from a start that is above the root.
pub fn erfcinv(c: Big<2>) -> Big<2> {
    let (half_root_pi, log) = (Big::pi().apply("sqrt") / 2.0, c.apply("log"));
    let mut y = (-log).apply("sqrt");
    for _ in 0..8 {
        let scaled = erfcx(y);
        let step = (scaled.apply("log") - y * y - log) * scaled * half_root_pi;
        y = y + step;
        if step.binade() < y.binade() - 50 {
            break;
        }
    }
    y
}

/// The modified Bessel function of order 0 or 1, for `x >= 0`. The asymptotic series errs by about
/// `exp(-2x)`.
pub fn bessel_i<const LIMBS: usize>(order: u8, x: Big<LIMBS>) -> Big<LIMBS> {
    let n = f64::from(order);
    if x.to_f64() == f64::INFINITY {
        x
    } else if x.to_f64() > 24.0 * LIMBS as f64 {
        let sum = series(|k| Big::of((k - 0.5) * (k - 0.5) - n * n) / (x * (2.0 * k)));
        sum * x.apply("exp") / (x * Big::pi() * 2.0).apply("sqrt")
    } else {
        let square = x * x;
        let sum = series(|k| square / (4.0 * k * (k + n)));
        if order == 0 { sum } else { sum * x / 2.0 }
    }
}

/// The zero of one of MPFR's functions near `guess`, by the secant method.
pub fn zero(function: &str, guess: f64) -> Result<Real> {
    thread_local!(static KNOWN: RefCell<HashMap<(String, u64), Real>> = RefCell::default());
    let key = (function.to_owned(), guess.to_bits());
    if let Some(zero) = KNOWN.with_borrow(|known| known.get(&key).copied()) {
        return Ok(zero);
    }
    let point = |x: Real| anyhow::Ok((x, Real::call(function, &[x])?));
    let (mut old, mut new) = (point(Real::of(guess))?, point(Real::of(guess + 0.01))?);
    while (new.0 - old.0).to_f64().abs() > 1e-80 {
        (old, new) = (
            new,
            point(new.0 - new.1 * (new.0 - old.0) / (new.1 - old.1))?,
        );
    }
    KNOWN.with_borrow_mut(|known| known.insert(key, new.0));
    Ok(new.0)
}
