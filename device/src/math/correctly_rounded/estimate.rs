//! Double functions in pairs, each with a bound on its error.
//!
//! In each polynomial, the terms that are not paired add up to less than 2^-18 of the whole. Their
//! rounding errors, which are the largest ones, then stay below 2^-70.

use crate::math::angle::Angle;
use crate::math::constants::{LN_2, LOG2_E};
use crate::math::exp::reduce;
use crate::math::float::{Table, fma, nearest_integer};
use crate::math::log::{SQRT_HALF, atanh_argument, split};
use crate::math::pair::Pair;

type Wide = Pair<f64>;

/// About one argument in 20,000 is then too near a tie.
const RELATIVE_ERROR: f64 = 1.0 / (1u128 << 69) as f64;
/// What the reduction of an angle may lose.
const ANGLE_ERROR: f64 = 1.0 / (1u128 << 120) as f64;

#[derive(Clone, Copy)]
pub struct Estimate {
    pub value: Wide,
    pub error: f64,
}

impl Estimate {
    #[inline(always)]
    fn new(value: Wide) -> Self {
        let error = value.hi.abs() * RELATIVE_ERROR;
        Self { value, error }
    }
}

/// The power divided by `2^k`, and `k`.
#[inline(always)]
pub fn exp(x: f64) -> (Estimate, i32) {
    let (r, k) = reduce(x.into());
    (Estimate::new(Pair::sum(r.hi, r.lo).polynomial(&EXP, 6)), k)
}

/// The same.
#[inline(always)]
pub fn exp2(x: f64) -> (Estimate, i32) {
    let (count, k) = nearest_integer(x, 1.0);
    let r = Pair::constant(&LN_2) * (x - count);
    (Estimate::new(r.polynomial(&EXP, 6)), k)
}

/// `finish(log(x / 2^k), k)`, or the logarithm of an `x` that is not positive and finite.
#[inline(always)]
fn logarithm(x: f64, finish: impl Fn(Wide, f64) -> Wide) -> Result<Estimate, f64> {
    let (f, k) = split(x, SQRT_HALF);
    let u = atanh_argument(f);
    let value = finish((u * u).polynomial(&LOG, 4) * u, k);
    k.is_finite().then(|| Estimate::new(value)).ok_or(k)
}

#[inline(always)]
pub fn log(x: f64) -> Result<Estimate, f64> {
    logarithm(x, |log, k| Pair::constant(&LN_2) * k + log)
}

#[inline(always)]
pub fn log2(x: f64) -> Result<Estimate, f64> {
    logarithm(x, |log, k| log * Pair::constant(&LOG2_E) + k)
}

/// The sine of `x` plus `quadrants` right angles.
#[inline(always)]
pub fn sin(x: f64, quadrants: i32) -> Estimate {
    let angle = Angle::of_any(x);
    let quadrant = angle.quadrant.wrapping_add(quadrants);
    let r = Pair::sum(angle.hi, -angle.excess);
    let value = if quadrant & 1 == 0 {
        (r * r).polynomial(&SIN, 4) * r
    } else {
        (r * r).polynomial(&COS, 5)
    };
    Estimate {
        value: if quadrant & 2 == 0 { value } else { -value },
        error: fma(value.hi.abs(), RELATIVE_ERROR, ANGLE_ERROR),
    }
}

// `cargo xtask coefficients` fits each table below to its comments.

/// `exp(r) = P(r)`.
#[rustfmt::skip]
const EXP: Table = Table {
    single: &[],
    // 15 terms, 6 paired, on [-0.3467, 0.3467]: error 2^-77.1.
    double: &[1e0, 1.8705321536767615e-24, 1e0,
        2.419690463064307e-22, 5e-1, -1.5170319540262952e-21,
        1.6666666666666666e-1, 9.175759633057293e-18, 4.1666666666666664e-2,
        2.5128676848309883e-18, 8.33333333333334e-3, 8.04188565918243e-20,
        1.3888888888888792e-3, 1.984126984124228e-4, 2.4801587301808916e-5,
        2.75573192803818e-6, 2.7557318969988003e-7, 2.5052046655300925e-8,
        2.087689235355597e-9, 1.6093419683026434e-10, 1.1451083347031893e-11],
};

/// `2 * atanh(u/2) = u * P(z)`, where `u = sqrt(z)`.
#[rustfmt::skip]
const LOG: Table = Table {
    single: &[],
    // 11 terms, 4 paired, on [0, 0.3432^2]: error 2^-81.2.
    double: &[1e0, 3.5094589705311567e-25, 8.333333333333333e-2,
        4.625209390280595e-18, 1.25e-2, -4.498648179163804e-19,
        2.232142857142825e-3, -3.4515826387208064e-20, 4.3402777777996264e-4,
        8.877840900462263e-5, 1.8780050199108684e-5, 4.068976952299925e-6,
        8.979138456233202e-7, 1.986654332935122e-7, 5.273842156638108e-8],
};

/// `sin(r) = r * P(z)`, where `r = sqrt(z)`.
#[rustfmt::skip]
const SIN: Table = Table {
    single: &[],
    // 9 terms, 4 paired, on [0, 0.7855^2]: error 2^-80.0.
    double: &[1e0, -8.501891950571241e-25, -1.6666666666666666e-1,
        -9.251637708252597e-18, 8.333333333333333e-3, 1.0618573772757948e-19,
        -1.9841269841269825e-4, -6.447797523384777e-21, 2.7557319223972933e-6,
        -2.5052108379403606e-8, 1.6059042182651803e-10, -7.646899403366719e-13,
        2.7886545632938923e-15],
};

/// `cos(r) = P(z)`, where `r = sqrt(z)`.
#[rustfmt::skip]
const COS: Table = Table {
    single: &[],
    // 9 terms, 5 paired, on [0, 0.7855^2]: error 2^-75.5.
    double: &[1e0, -1.812311500034525e-23, -5e-1,
        4.597083750112813e-21, 4.1666666666666664e-2, 2.1197186662598697e-18,
        -1.3888888888888857e-3, -5.657871808359089e-20, 2.48015873015616e-5,
        -1.1321109225068469e-21, -2.7557319212143293e-7, 2.0876753774999013e-9,
        -1.1470236519467811e-11, 4.735882545381793e-14],
};
