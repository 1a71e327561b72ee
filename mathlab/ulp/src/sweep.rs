//! Tries a float function on every input.
//!
//! Calling MPFR 2^32 times would take hours. Over a run of neighbouring floats the exact function
//! is so smooth that a polynomial through a few of MPFR's values gives the rest to 2^-16 ulp; more
//! of its values check that, and a run that fails is halved. MPFR then checks each run's worst
//! input, and every input on which the rounding is too close to decide.
//!
//! At large arguments a wave is not smooth from one float to the next, so there the references are
//! computed in double.

use std::f64::consts::{FRAC_PI_2, PI};

use gpuc_math_table::Family;

use crate::error::{WRONG, Worst, measure};
use crate::functions::{Code, Function, Tier};

/// The inputs are swept in this many chunks.
pub const CHUNKS: u64 = 1 << 12;
const CHUNK: u32 = 1 << 20;
/// References are computed this many at a time, to stay in the cache.
const BATCH: usize = 1024;
const NODES: usize = 6;
/// A reference's relative error: 2^-16 ulp at most.
const TOLERANCE: f64 = 1.0 / (1u64 << 40) as f64;
/// An estimated error above this might be a wrong rounding.
const TOO_CLOSE: f64 = 0.5 - 1.0 / 32768.0;
/// Every value above this rounds to infinity, and every value below its reciprocal to zero.
const FAR: f64 = 1e60;

struct Sweep<'a> {
    function: &'a Function,
    code: fn(f32, f32) -> f32,
    worst: Worst,
    /// The largest estimated error, and its input.
    suspect: (f64, u32),
}

/// Sweeps one of the [`CHUNKS`].
pub fn chunk(function: &Function, index: u64) -> Worst {
    let Code::Single(code) = function.code else {
        panic!("{} is not a float function", function.name);
    };
    let first = index as u32 * CHUNK;
    let mut sweep = Sweep {
        function,
        code,
        worst: Worst::default(),
        suspect: (-1.0, first),
    };
    let x = value(first);
    let is_from = |size| (size..f64::INFINITY).contains(&x.abs());
    if function.family == Family::Periodic && is_from(4.0) {
        sweep.by_rotation(first);
    } else if function.family == Family::Bessel && is_from(64.0) && !sweep.exact(first).is_nan() {
        sweep.by_hankel(first);
    } else if let Some(reference) = reference_in_double(function.base, x) {
        sweep.one_by_one(first, reference);
    } else {
        sweep.by_interpolation(first, CHUNK);
    }
    sweep.measure_exactly(sweep.suspect.1);
    Worst {
        tried: CHUNK.into(),
        ..sweep.worst
    }
}

fn value(bits: u32) -> f64 {
    f32::from_bits(bits).into()
}

/// For the chunk from `x` on, if a function with zeros or poles at the integers has many of them there.
/// From 2^24 on every float is even, and such a function is constant.
fn reference_in_double(name: &str, x: f64) -> Option<fn(f64) -> f64> {
    /// The remainder is exact, and the zeros have the signs that C23 gives them.
    fn sinpi(x: f64) -> f64 {
        let whole = x.round_ties_even();
        let sign = if whole as i64 % 2 == 0 { 1.0 } else { -1.0 };
        match x == whole {
            true => 0f64.copysign(x),
            false => sign * (PI * (x - whole)).sin(),
        }
    }
    fn cospi(x: f64) -> f64 {
        sinpi(x.abs() + 0.5)
    }
    match name {
        _ if !(16.0..f64::from(1 << 24)).contains(&x.abs()) => None,
        "sinpi" => Some(sinpi),
        "cospi" => Some(cospi),
        "tanpi" => Some(|x| sinpi(x) / cospi(x)),
        "tgamma" if x < 0.0 => Some(libm::tgamma),
        "lgamma" if x < 0.0 => Some(libm::lgamma),
        _ => None,
    }
}

/// The error of `got` against a reference in double. It has no branches, so that it vectorises.
#[inline(always)]
fn estimate(got: f32, reference: f64) -> f64 {
    const OVERFLOW: f64 = f64::from_bits((1023 + 128) << 52);
    let (got, reference) = (
        f64::from(got).clamp(-OVERFLOW, OVERFLOW),
        reference.clamp(-OVERFLOW, OVERFLOW),
    );
    // The margin gives the smaller ulp to a reference that may be just below a power of two.
    let size = reference.abs() * (1.0 - TOLERANCE);
    let exponent = (size.to_bits() >> 52 & 0x7ff).max(1023 - 126);
    let error = (got - reference).abs() * f64::from_bits((2046 + 23 - exponent) << 52);
    let is_comparable = !error.is_nan() & (got.is_sign_negative() == reference.is_sign_negative());
    let otherwise = if got.is_nan() & reference.is_nan() {
        0.0
    } else {
        WRONG
    };
    if is_comparable { error } else { otherwise }
}

impl Sweep<'_> {
    fn measure_exactly(&mut self, bits: u32) {
        self.worst = self.worst.merge(measure(self.function, value(bits), 0.0));
    }

    /// Runs the function from `first` on, once for each reference.
    fn compare(&mut self, first: u32, references: &[f64]) {
        let (mut results, mut errors) = ([0.0; BATCH], [0.0; BATCH]);
        for (index, result) in results[..references.len()].iter_mut().enumerate() {
            *result = (self.code)(f32::from_bits(first + index as u32), 0.0);
        }
        for ((error, &got), &reference) in errors.iter_mut().zip(&results).zip(references) {
            *error = estimate(got, reference);
        }
        let is_rounded = self.function.tier == Tier::CorrectlyRounded;
        let notable = if is_rounded {
            TOO_CLOSE
        } else {
            self.suspect.0
        };
        if !errors
            .iter()
            .fold(false, |any, &error| any | (error > notable))
        {
            return;
        }
        for (index, &error) in errors[..references.len()].iter().enumerate() {
            // An estimate out of bounds must not hide the others, should MPFR overrule it.
            if error > if is_rounded { TOO_CLOSE } else { 0.999 } {
                self.measure_exactly(first + index as u32);
            } else if error > self.suspect.0 {
                self.suspect = (error, first + index as u32);
            }
        }
    }

    fn exact(&self, bits: u32) -> f64 {
        let exact = self.function.exact::<1>(value(bits), 0.0).to_f64();
        exact.abs().clamp(1.0 / FAR, FAR).copysign(exact)
    }

    fn by_interpolation(&mut self, first: u32, count: u32) {
        if count <= 16 {
            return (0..count).for_each(|index| self.measure_exactly(first + index));
        }
        // Chebyshev's nodes, from end to end, and the points between them where the error peaks.
        let position = |step: usize| {
            let angle = PI * step as f64 / (2 * NODES - 2) as f64;
            (f64::from(count - 1) * (1.0 - angle.cos()) / 2.0).round() as u32
        };
        let nodes: [u32; NODES] = std::array::from_fn(|index| position(2 * index));
        let values = nodes.map(|node| self.exact(first + node));
        let curve = Newton::through(nodes.map(f64::from), values);
        let least = values
            .iter()
            .fold(f64::INFINITY, |least, value| least.min(value.abs()));
        let agrees = |index: u32| {
            let exact = self.exact(first + index);
            (curve.at(index.into()) - exact).abs() <= least * TOLERANCE / 2.0
                || (exact.is_nan() && values.iter().all(|value| value.is_nan()))
        };
        let keeps_sign = values
            .iter()
            .all(|value| value.is_nan() || (*value < 0.0) == (values[0] < 0.0));
        if !(keeps_sign && (0..NODES - 1).all(|gap| agrees(position(2 * gap + 1)))) {
            self.by_interpolation(first, count / 2);
            return self.by_interpolation(first + count / 2, count / 2);
        }
        for start in (0..count).step_by(BATCH) {
            let mut references = [0.0; BATCH];
            let references = &mut references[..BATCH.min(count as usize)];
            for (index, reference) in references.iter_mut().enumerate() {
                *reference = curve.at(f64::from(start as i32 + index as i32));
            }
            self.compare(first + start, references);
        }
    }

    fn one_by_one(&mut self, first: u32, reference: fn(f64) -> f64) {
        for start in (first..=first + (CHUNK - 1)).step_by(BATCH) {
            let references: [_; BATCH] =
                std::array::from_fn(|index| reference(value(start + index as u32)));
            self.compare(start, &references);
        }
    }

    /// Large angles are too far apart to interpolate. They are evenly spaced, though, so the angle
    /// sum formulas give them from a few of the host's double sines and cosines.
    fn by_rotation(&mut self, first: u32) {
        let steps: [_; BATCH] =
            std::array::from_fn(|index| (value(first + index as u32) - value(first)).sin_cos());
        let (is_tan, takes_cos) = (self.function.base == "tan", self.function.base == "cos");
        let finish = |(sin, cos): (f64, f64)| {
            if is_tan {
                sin / cos
            } else if takes_cos {
                cos
            } else {
                sin
            }
        };
        for start in (first..=first + (CHUNK - 1)).step_by(BATCH) {
            let (sin, cos) = value(start).sin_cos();
            let mut references = [0.0; BATCH];
            for (index, (reference, step)) in references.iter_mut().zip(&steps).enumerate() {
                let mut turned = (sin * step.1 + cos * step.0, cos * step.1 - sin * step.0);
                // Near a zero the sum's absolute error is too large a relative one.
                if (turned.0 * turned.1).abs() < 1e-3 {
                    turned = direct_sin_cos(start + index as u32);
                }
                *reference = finish(turned);
            }
            self.compare(start, &references);
        }
    }

    /// The same for a Bessel function, which from 64 on is such a sine and cosine times the two series
    /// of Hankel's expansion. Ten terms leave about 2^-53 of its amplitude.
    fn by_hankel(&mut self, first: u32) {
        let order = f64::from(u8::from(self.function.base.ends_with('1')));
        let mut terms = [1.0; 10];
        for k in 1..terms.len() {
            let half = k as f64 - 0.5;
            terms[k] = terms[k - 1] * (order * order - half * half) / (2 * k) as f64;
        }
        let lag = 0.5 + order + f64::from(u8::from(self.function.base.starts_with('y')));
        let (lag_sin, lag_cos) = (lag * FRAC_PI_2).sin_cos();
        let sign = if order == 1.0 {
            value(first).signum()
        } else {
            1.0
        };
        let size = |bits| value(bits).abs();
        let steps: [_; BATCH] = std::array::from_fn(|index| {
            let (sin, cos) = (size(first + index as u32) - size(first)).sin_cos();
            (sin * lag_cos - cos * lag_sin, cos * lag_cos + sin * lag_sin)
        });
        for start in (first..=first + (CHUNK - 1)).step_by(BATCH) {
            let (sin, cos) = size(start).sin_cos();
            let (mut references, mut waves) = ([0.0; BATCH], [0.0; BATCH]);
            for (index, step) in steps.iter().enumerate() {
                let t = 1.0 / size(start + index as u32);
                let series = |from: usize| {
                    (0..5usize).rfold(0.0, |sum, k| terms[from + 2 * k] - sum * t * t)
                };
                let turned = (sin * step.1 + cos * step.0, cos * step.1 - sin * step.0);
                waves[index] = series(0) * turned.1 - series(1) * t * turned.0;
                references[index] = sign * waves[index] * (t / FRAC_PI_2).sqrt();
            }
            // Near a zero the sum's absolute error is too large a relative one.
            for index in (0..BATCH).filter(|&index| waves[index].abs() < 1e-4) {
                references[index] = self.exact(start + index as u32);
            }
            self.compare(start, &references);
        }
    }
}

/// Out of line, or the compiler would call it for every input and then select.
#[cold]
#[inline(never)]
fn direct_sin_cos(bits: u32) -> (f64, f64) {
    std::hint::black_box(value(bits)).sin_cos()
}

/// An interpolating polynomial, as divided differences.
struct Newton {
    nodes: [f64; NODES],
    differences: [f64; NODES],
}

impl Newton {
    fn through(nodes: [f64; NODES], mut differences: [f64; NODES]) -> Newton {
        for order in 1..NODES {
            for i in (order..NODES).rev() {
                differences[i] =
                    (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - order]);
            }
        }
        Newton { nodes, differences }
    }

    #[inline(always)]
    fn at(&self, x: f64) -> f64 {
        (0..NODES - 1).rfold(self.differences[NODES - 1], |sum, i| {
            sum * (x - self.nodes[i]) + self.differences[i]
        })
    }
}
