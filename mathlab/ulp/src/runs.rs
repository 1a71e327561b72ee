//! Samples a function at which MPFR is too slow for millions of calls.
//!
//! A double function gets runs of seeded inputs, each so narrow that a parabola through three of
//! MPFR's values gives the rest. A float function is compared with its double form. Either way that
//! only picks the worst input, and MPFR then measures it.

use fastrand::Rng;
use gpuc_fit::mpfr::Big;
use gpuc_math_table::Family;

use crate::error::{Worst, least_binade, measure, ulps};
use crate::functions::{self, Function};
use crate::inputs::Inputs;

/// A run is used if its parabola leaves the chord by less than this much of the value. The next term
/// is then below 2^-63 of it.
const BEND: f64 = 1.0 / (1u64 << 44) as f64;

pub fn random(function: &Function, seed: u64, count: u64) -> Worst {
    let mut inputs = Inputs::new(seed, function.is_single());
    let mut estimates = Worst::default();
    if function.is_single() {
        let double = functions::all()
            .into_iter()
            .find(|it| it.name == function.base);
        let double = double.expect("each function has a double form");
        for _ in 0..count {
            let (x, y) = inputs.next(function.family);
            let reference = Big::of(double.call(x, y));
            estimates = estimates.merge(estimate(function, x, y, reference));
        }
    } else {
        let mut rng = Rng::with_seed(seed);
        while estimates.tried < count {
            let start = inputs.next(function.family);
            estimates = estimates.merge(run(function, start, &mut rng));
        }
    }
    let [x, y] = estimates.input.map(f64::from_bits);
    let measured = measure(function, x, y);
    // An estimate out of bounds may have hidden other inputs, so it stands even if MPFR overrules it.
    let worst = if estimates.is_within_bound(function) {
        measured
    } else {
        estimates
    };
    Worst {
        tried: count,
        ..worst
    }
}

fn estimate(function: &Function, x: f64, y: f64, reference: Big<1>) -> Worst {
    let least = least_binade(function, x, y);
    let error = ulps(function.call(x, y), reference, function.is_single(), least);
    Worst::at(error, x, y)
}

/// Measures `start` and, if the function is smooth enough there, some inputs just beyond it.
fn run(function: &Function, (start, y): (f64, f64), rng: &mut Rng) -> Worst {
    let length = if function.takes_order() { 256 } else { 32 };
    let half = 1u64 << rng.u32(10..28);
    let at = |offset: u64| f64::from_bits(start.to_bits().wrapping_add(offset));
    let first = function.exact::<1>(start, y);
    let mut worst = estimate(function, start, y, first);
    let (size, end) = (first.to_f64().abs(), at(2 * half));
    let is_one_binade = start.to_bits() >> 52 == end.to_bits() >> 52;
    // At a zero of a wave the bend vanishes too, and says nothing of the next term.
    let is_wave = matches!(function.family, Family::Bessel | Family::BesselOfOrder);
    let is_narrow = !is_wave || (end - start).abs() < 1e-6;
    if !(size > 0.0 && size.is_finite() && is_one_binade && is_narrow) {
        return worst;
    }
    let middle = function.exact::<1>(at(half), y);
    let slope = middle - first;
    if slope.to_f64().abs() > size / 16.0 {
        return worst.merge(estimate(function, at(half), y, middle));
    }
    let last = function.exact::<1>(end, y);
    worst = worst.merge(estimate(function, end, y, last));
    let bend = (last - middle - slope) / 2.0;
    if (bend / first).to_f64().abs() < BEND {
        for _ in 0..length {
            let offset = rng.u64(..2 * half);
            let t = offset as f64 / half as f64;
            let reference = first + (slope + bend * (t - 1.0)) * t;
            worst = worst.merge(estimate(function, at(offset), y, reference));
        }
    }
    worst
}
