//! Near-minimax polynomials whose coefficients are machine numbers.
//!
//! Lawson's iteration reweights a least-squares fit until its error is level. The coefficients
//! are then rounded one by one, and the rest are fitted again after each, so that they
//! make up for its rounding. Remez's exchange cannot do that step: without the low powers, the
//! basis has no alternation on an interval around zero.

use std::f64::consts::PI;

use anyhow::Result;

use crate::mpfr::Real;

/// At `x`: the value that the polynomial should have, and what its error is multiplied by.
type Target<'a> = &'a dyn Fn(Real) -> Result<(Real, Real)>;

const FIT_POINTS: usize = 200;
const CHECK_POINTS: usize = 1000;
const ROUNDS: usize = 24;
const ROUNDS_AFTER_ROUNDING: usize = 3;

struct Point {
    x: Real,
    value: Real,
    weight: f64,
    /// Lawson's multiplier.
    emphasis: f64,
}

impl Point {
    fn error(&self, coefficients: &[Real]) -> f64 {
        ((horner(coefficients, self.x) - self.value).to_f64() * self.weight).abs()
    }
}

/// The coefficients, lowest first, and the largest weighted error on a finer grid. `order` lists
/// their degrees in the order in which they are rounded.
pub fn fit(
    target: Target,
    interval: (f64, f64),
    order: &[usize],
    round: impl Fn(usize, Real) -> Real,
) -> Result<(Vec<Real>, f64)> {
    let mut points = chebyshev_points(target, interval, FIT_POINTS)?;
    let mut fixed = vec![Real::of(0.0); order.len()];
    for (done, &degree) in order.iter().enumerate() {
        let mut best = Vec::new();
        for _ in 0..if done == 0 {
            ROUNDS
        } else {
            ROUNDS_AFTER_ROUNDING
        } {
            best = least_squares(&points, &fixed, &order[done..]);
            emphasise_errors(&mut points, &best);
        }
        fixed[degree] = round(degree, best[degree]);
    }
    let check = chebyshev_points(target, interval, CHECK_POINTS)?;
    let error = check
        .iter()
        .map(|point| point.error(&fixed))
        .fold(0.0, f64::max);
    Ok((fixed, error))
}

/// An even count keeps the points off the ends and the middle, where a target may be 0/0.
fn chebyshev_points(target: Target, (low, high): (f64, f64), count: usize) -> Result<Vec<Point>> {
    let point = |index| {
        // MPFR's cosine, so that the output does not depend on the host's C library.
        let position = Real::of(PI * (index as f64 + 0.5) / count as f64).apply("cos");
        let x = position * ((high - low) / 2.0) + (high + low) / 2.0;
        let (value, weight) = target(x)?;
        Ok(Point {
            x,
            value,
            weight: weight.to_f64(),
            emphasis: 1.0,
        })
    };
    (0..count).map(point).collect()
}

fn horner(coefficients: &[Real], x: Real) -> Real {
    coefficients
        .iter()
        .rfold(Real::of(0.0), |sum, &c| sum * x + c)
}

fn emphasise_errors(points: &mut [Point], coefficients: &[Real]) {
    for point in points.iter_mut() {
        point.emphasis *= point.error(coefficients);
    }
    let largest = points
        .iter()
        .map(|point| point.emphasis)
        .fold(0.0, f64::max);
    for point in points {
        // The floor lets a point count again when rounding moves the error's peaks.
        point.emphasis = point.emphasis / largest + 1e-3;
    }
}

/// The best polynomial that differs from `fixed` only at the `free` degrees, where that has zeros.
fn least_squares(points: &[Point], fixed: &[Real], free: &[usize]) -> Vec<Real> {
    let terms = fixed.len();
    let mut moments = vec![Real::of(0.0); 2 * terms - 1];
    let mut right = vec![Real::of(0.0); terms];
    for point in points {
        let rest = point.value - horner(fixed, point.x);
        let mut power = Real::of(point.emphasis * point.weight * point.weight);
        for (degree, moment) in moments.iter_mut().enumerate() {
            *moment = *moment + power;
            if let Some(sum) = right.get_mut(degree) {
                *sum = *sum + power * rest;
            }
            power = power * point.x;
        }
    }
    let row = |&i: &usize| {
        let left = free.iter().map(|j| moments[i + j]);
        left.chain([right[i]]).collect()
    };
    let mut best = fixed.to_vec();
    for (&degree, value) in free.iter().zip(solve(free.iter().map(row).collect())) {
        best[degree] = value;
    }
    best
}

/// Gauss-Jordan elimination of an augmented matrix. It is positive definite, so needs no pivots.
fn solve(mut rows: Vec<Vec<Real>>) -> Vec<Real> {
    let size = rows.len();
    for column in 0..size {
        let pivot = rows[column].clone();
        for (_, row) in rows.iter_mut().enumerate().filter(|(i, _)| *i != column) {
            let factor = row[column] / pivot[column];
            for (entry, &above) in row.iter_mut().zip(&pivot).skip(column) {
                *entry = *entry - factor * above;
            }
        }
    }
    rows.iter()
        .enumerate()
        .map(|(i, row)| row[size] / row[i])
        .collect()
}
