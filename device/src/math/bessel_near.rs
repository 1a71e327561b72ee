//! The Bessel functions of orders 0 and 1, below 8.
//!
//! The zeros are factored out of each polynomial, so the relative error is small next to them too.
//! All of it is in double. `F` is the caller's format, and float needs no pairs.

use super::bessel_tables::*;
use super::constants::{LN_2, TWO_OVER_PI};
use super::float::{Float, Table, fma, part};
use super::log::log_precise;
use super::pair::Pair;

type Wide = Pair<f64>;

/// A polynomial whose lowest `paired` coefficients have two parts: to 2^-60 for double, and for float
/// to about 2^-50.
#[inline(always)]
pub fn evaluate<F: Float>(table: &Table, paired: usize, x: Wide) -> Wide {
    // For float nothing uses the low parts, so the compiler drops the work on them.
    let value = x.polynomial(table, paired);
    if F::IS_SINGLE { value.hi.into() } else { value }
}

/// `a * b`, as precisely as `F` needs it.
#[inline(always)]
pub fn times<F: Float>(a: Wide, b: Wide) -> Wide {
    if F::IS_SINGLE {
        (a.hi * b.hi).into()
    } else {
        a * b
    }
}

/// `x^2` less a constant of three parts.
#[inline(always)]
fn square_less<F: Float>(x: f64, constant: &Table) -> Wide {
    let [first, second, third] = [0, 1, 2].map(|index| part::<f64>(constant, index));
    if F::IS_SINGLE {
        return (fma(x, x, -first) - second).into();
    }
    let square = Pair::product(x, x);
    (Pair::sum(square.hi, -first) + Pair::sum(square.lo, -second) - third).normalise()
}

/// A polynomial in `x^2 - centre`.
#[inline(always)]
fn around<F: Float>(x: f64, centre: f64, table: &Table) -> Wide {
    let square = Pair::product(x, x);
    evaluate::<F>(
        table,
        6,
        Pair::sum(square.hi, -centre).plus_small(square.lo),
    )
}

#[inline(always)]
fn with_zeros<F: Float>(x: f64, squares: [&Table; 3], table: &Table) -> Wide {
    let factor = |index: usize| square_less::<F>(x, squares[index]);
    let zeros = times::<F>(times::<F>(factor(0), factor(1)), factor(2));
    times::<F>(zeros, around::<F>(x, 32.0, table))
}

#[inline(always)]
pub fn j0<F: Float>(x: f64) -> Wide {
    with_zeros::<F>(x, [&J0_ZERO_1, &J0_ZERO_2, &J0_ZERO_3], &J0)
}

#[inline(always)]
pub fn j1<F: Float>(x: f64) -> Wide {
    let even = with_zeros::<F>(x, [&J1_ZERO_1, &J1_ZERO_2, &J1_ZERO_3], &J1);
    times::<F>(even, x.into())
}

/// What a function of the second kind needs of its nearest zero, which is at `c`.
struct Piece {
    /// `x^2 - c^2`.
    distance: Wide,
    /// `1/c`.
    reciprocal: Wide,
    polynomial: Wide,
}

impl Piece {
    #[inline(always)]
    fn new<F: Float>(
        x: f64,
        [square, reciprocal]: [&Table; 2],
        centre: f64,
        table: &Table,
    ) -> Self {
        Self {
            distance: square_less::<F>(x, square),
            reciprocal: Pair::constant(reciprocal),
            polynomial: around::<F>(x, centre, table),
        }
    }

    /// `log(x/c)`, with a small relative error.
    #[inline(always)]
    fn log_ratio(&self, x: f64) -> Wide {
        if self.distance.hi.abs() < f64::power_of_two(-32) {
            let excess = self.distance * self.reciprocal * self.reciprocal;
            return excess.plus_small(-0.5 * excess.hi * excess.hi).scale(0.5);
        }
        // The scale keeps the low part of the ratio from underflow.
        let shift = if x < f64::power_of_two(-900) { 200 } else { 0 };
        let ratio = self.reciprocal * (x * f64::power_of_two(shift));
        let log = log_precise(ratio.hi).unwrap_or(f64::NAN.into());
        log + ratio.lo / ratio.hi - Pair::constant(&LN_2) * f64::from(shift)
    }

    /// `2/pi * log(x/c) * first_kind + rest`. Both terms vanish at `c`, and do not cancel there.
    #[inline(always)]
    fn finish<F: Float>(&self, x: f64, first_kind: Wide, rest: Wide) -> Wide {
        let factor = times::<F>(Pair::constant(&TWO_OVER_PI), self.log_ratio(x));
        times::<F>(factor, first_kind) + rest
    }
}

/// For `x > 0`.
#[inline(always)]
pub fn y0<F: Float>(x: f64) -> Wide {
    let piece = if x < 2.4 {
        Piece::new::<F>(x, [&Y0_ZERO_1, &Y0_RECIPROCAL_1], 0.0, &Y0_1)
    } else if x < 5.5 {
        Piece::new::<F>(x, [&Y0_ZERO_2, &Y0_RECIPROCAL_2], 18.0, &Y0_2)
    } else {
        Piece::new::<F>(x, [&Y0_ZERO_3, &Y0_RECIPROCAL_3], 47.0, &Y0_3)
    };
    piece.finish::<F>(x, j0::<F>(x), times::<F>(piece.distance, piece.polynomial))
}

/// For an `x > 0` whose reciprocal is finite.
#[inline(always)]
pub fn y1<F: Float>(x: f64) -> Wide {
    let piece = if x < 3.8 {
        Piece::new::<F>(x, [&Y1_ZERO_1, &Y1_RECIPROCAL_1], 0.0, &Y1_1)
    } else {
        Piece::new::<F>(x, [&Y1_ZERO_2, &Y1_RECIPROCAL_2], 39.0, &Y1_2)
    };
    piece.finish::<F>(
        x,
        j1::<F>(x),
        times::<F>(piece.distance, piece.polynomial) / x,
    )
}
