//! The complementary error function, the normal distribution, and the inverses.

use super::exp::{exp_parts, scale};
use super::float::{Float, Table, at_most, fma, polynomial, without_underflow};
use super::log::log;
use super::pair::Pair;

/// Where `erfc` has underflowed, and [`scaled`] ends.
#[inline(always)]
fn limit<F: Float>() -> F {
    F::pick(10.25, 27.5)
}

/// `exp(a^2) erfc(a)`, for `a` from zero to the [`limit`].
/// The polynomial is Shepherd and Laframboise's form, which stays between 1 and 1.3.
#[inline(always)]
fn scaled<F: Float>(a: Pair<F>) -> Pair<F> {
    let plus = |constant: f64| Pair::sum(a.hi, F::of(constant)).plus_small(a.lo);
    (plus(-4.0) / plus(4.0)).polynomial(&ERFC, 6) / plus(0.5).scale(F::TWO)
}

/// `erfc(a) * 2^shift`, or if `is_reflected`, the same for `-a`.
#[inline(always)]
fn complement<F: Float>(a: Pair<F>, square: Pair<F>, is_reflected: bool, shift: i32) -> F {
    let (gaussian, k) = exp_parts(-square);
    let significand = gaussian * scaled(a);
    if is_reflected {
        (-significand.scale(F::power_of_two(k + shift)) + F::power_of_two(1 + shift)).round()
    } else {
        scale(significand.round(), k + shift)
    }
}

#[inline]
pub fn erfc<F: Float>(x: F) -> F {
    let a = at_most(x.abs(), if x < F::ZERO { F::of(6.0) } else { limit() });
    complement(a.into(), Pair::product(a, a), x < F::ZERO, 0)
}

/// Whether a function that has a slope near 1 at zero rounds to its value there.
#[inline(always)]
fn is_negligible<F: Float>(x: F) -> bool {
    x.abs() < F::power_of_two(-F::FRACTION_BITS - 3)
}

#[inline]
pub fn normcdf<F: Float>(x: F) -> F {
    let end = if x > F::ZERO {
        F::pick(6.0, 8.5)
    } else {
        F::pick(14.4, 38.8)
    };
    if is_negligible(x) {
        return F::HALF;
    }
    if x.abs() > end {
        return if x > F::ZERO { F::ONE } else { F::ZERO };
    }
    let a = Pair::constant(&SQRT_2).scale(F::HALF) * x.abs();
    complement(a, Pair::product(x * F::HALF, x), x > F::ZERO, -1)
}

#[inline]
pub fn erfcx<F: Float>(x: F) -> F {
    if x > limit() {
        // The scale keeps the quotient's low part from underflow, and infinity from making NaN.
        let is_huge = x > F::power_of_two(F::MAX_EXPONENT / 2);
        let down = if is_huge {
            F::power_of_two(-40)
        } else {
            F::ONE
        };
        let reciprocal = F::ONE / (x * down);
        let z = if is_huge {
            F::ZERO
        } else {
            reciprocal * reciprocal
        };
        let top = Pair::from(z).polynomial(&ERFCX_FAR, 1);
        let quotient = top.round_quotient((x * down).into(), reciprocal) * down;
        return if x == F::INFINITY { F::ZERO } else { quotient };
    }
    if is_negligible(x) {
        return F::ONE;
    }
    if x < F::pick(-9.5, -26.75) {
        return F::INFINITY;
    }
    let positive = scaled(x.abs().into());
    if x > F::ZERO {
        return positive.round();
    }
    let (growth, k) = exp_parts(Pair::product(x, x));
    let significand = growth.scale(F::TWO) - positive.scale(F::power_of_two(-k.clamp(0, 64)));
    scale(significand.round(), k)
}

/// `erfinv(x) / x`, for `|x|` up to a half.
#[inline(always)]
fn inverse_near_zero<F: Float>(x: F) -> Pair<F> {
    Pair::product(x, x).polynomial(&ERFINV_NEAR, 1)
}

/// `erfcinv(rest)`, for `rest` above zero and up to a half: a guess, and a step of the third order.
#[inline(always)]
fn inverse_in_tail<F: Float>(rest: F) -> Pair<F> {
    let root = (-log(rest)).square_root();
    let s = F::ONE / root;
    let guess = root
        * if s < F::of(0.3) {
            polynomial(&ERFINV_FAR_GUESS, s)
        } else {
            polynomial(&ERFINV_GUESS, s)
        };
    let (growth, k) = exp_parts(Pair::product(guess, guess));
    let residual = (scaled(guess.into()) - growth * scale(rest, k)).round();
    let step = residual * F::of(1.0 / core::f64::consts::FRAC_2_SQRT_PI);
    Pair::new(guess, fma(step * guess, step, step))
}

#[inline]
pub fn erfinv<F: Float>(x: F) -> F {
    let rest = F::ONE - x.abs();
    if x.abs() <= F::HALF {
        let factor = inverse_near_zero(x);
        return without_underflow(x, |x| fma(x, factor.hi, x * factor.lo)).copysign(x);
    }
    if rest == F::ZERO {
        return x * F::INFINITY;
    }
    inverse_in_tail(rest).round().copysign(x)
}

/// `erfcinv(y)`, whose magnitude `finish` rounds.
#[inline(always)]
fn inverse<F: Float>(y: F, finish: impl Fn(Pair<F>) -> F) -> F {
    // Each difference is exact where it is used.
    let (x, rest) = (F::ONE - y, if y > F::ONE { F::TWO - y } else { y });
    let magnitude = if rest >= F::HALF {
        inverse_near_zero(x) * x.abs()
    } else if rest > F::ZERO {
        inverse_in_tail(rest)
    } else {
        return if rest == F::ZERO {
            x * F::INFINITY
        } else {
            F::NAN
        };
    };
    finish(magnitude).copysign(x)
}

#[inline]
pub fn erfcinv<F: Float>(y: F) -> F {
    inverse(y, Pair::round)
}

#[inline]
pub fn normcdfinv<F: Float>(p: F) -> F {
    // Subtracting from zero gives the median a plus sign.
    F::ZERO - inverse(p + p, |x| x.round_product(Pair::constant(&SQRT_2)))
}

// `cargo xtask coefficients` fits each table below to its comments.

/// `(1 + 2*x) * exp(x^2) * erfc(x) = P(t)`, where `x = 4 * (1 + t) / (1 - t)`.
#[rustfmt::skip]
const ERFC: Table = Table {
    // 12 terms, 6 paired, on [-1, 0.44]: error 2^-30.5.
    single: &[1.2329952e0, -3.365723e-8, -1.3962114e-1, 7.034214e-9, 1.5379616e-2,
        4.6203963e-10, 6.809786e-2, -1.3906577e-9, -1.01037465e-1, -4.992047e-10,
        9.372141e-2, 2.8378624e-9, -6.635747e-2, 3.7217677e-2, -1.6019484e-2,
        5.0599356e-3, -1.1223856e-3, -6.378241e-4],
    // 25 terms, 6 paired, on [-1, 0.75]: error 2^-61.5.
    double: &[1.2329951186255526e0, -4.6318668668683934e-17, -1.3962111684056253e-1,
        8.779333467111029e-18, 1.5379652102620071e-2, 6.71311331199823e-19,
        6.80970542546931e-2, 6.2178754683649485e-18, -1.0103906603632704e-1,
        -2.5749319591054933e-18, 9.37328349983311e-2, 2.170740908023986e-18,
        -6.6330365811606e-2, 3.716751553790365e-2, -1.619773406625096e-2,
        5.031969972182687e-3, -7.577732207124979e-4, -1.992566442227124e-4,
        1.5062133990930403e-4, -2.439949270547512e-5, -1.1220985656528768e-5,
        5.710712981854498e-6, 2.9180177457127595e-7, -8.276167138501041e-7,
        7.686027934247819e-8, 1.1307024992089886e-7, -1.9016757444936394e-8,
        -1.6439390836080753e-8, 1.693506093521083e-9, 2.0454168212183213e-9,
        2.718323402127344e-10],
};

/// `erfcinv(1 - x) = x * P(z)`, where `x = sqrt(z)`.
#[rustfmt::skip]
const ERFINV_NEAR: Table = Table {
    // 7 terms, 1 paired, on [0, 0.25]: error 2^-30.3.
    single: &[8.8622695e-1, -2.5935334e-8, 2.320134e-1, 1.275725e-1, 8.617385e-2,
        6.906933e-2, 2.9500607e-2, 9.795638e-2],
    // 15 terms, 1 paired, on [0, 0.25]: error 2^-61.8.
    double: &[8.86226925452758e-1, -3.811729709011647e-17, 2.320136665346541e-1,
        1.2755617530571198e-1, 8.655212922832034e-2, 6.495961854801292e-2,
        5.1731252709527685e-2, 4.2837415683820684e-2, 3.645465763175979e-2,
        3.1817482597547755e-2, 2.6937085824246695e-2, 3.106531052797686e-2,
        -1.9765996822370176e-3, 8.835046597669093e-2, -9.785914085350633e-2,
        1.2085803239651081e-1],
};

/// `erfcinv(exp(-1/s^2)) = P(s)/s`.
#[rustfmt::skip]
const ERFINV_GUESS: Table = Table {
    // 5 terms on [0.29, 1.21]: error 2^-12.9.
    single: &[1.0195935e0, -2.3892711e-1, -4.3752852e-1, 4.004689e-1, -1.06914885e-1],
    // 11 terms on [0.29, 1.21]: error 2^-26.8.
    double: &[1.0020802250376655e0, -6.919037700607841e-2, -1.1204430388088364e0,
        1.9760424647163501e0, -2.598091277737704e0, 3.013700566612081e0,
        -2.824188586911196e0, 1.922727982938675e0, -8.71972549386725e-1,
        2.3418122814460168e-1, -2.8130499352145403e-2],
};

/// `erfcinv(exp(-1/s^2)) = P(s)/s`.
#[rustfmt::skip]
const ERFINV_FAR_GUESS: Table = Table {
    // 4 terms on [0.098, 0.31]: error 2^-15.7.
    single: &[1.0027149e0, -9.2695095e-2, -8.6588603e-1, 7.9427284e-1],
    // 12 terms on [0.0366, 0.31]: error 2^-27.8.
    double: &[1.0000553217747894e0, -1.1354253600228145e-2, -2.0240696509115557e0,
        1.2459034846790198e1, -9.921315354033648e1, 6.966399877804799e2,
        -3.7463529918310305e3, 1.4692816560817895e4, -4.0364665455279006e4,
        7.328530818589903e4, -7.877977661020771e4, 3.790565449611111e4],
};

/// `erfcx(x) = P(z)/x`, where `x = 1/sqrt(z)`.
#[rustfmt::skip]
const ERFCX_FAR: Table = Table {
    // 4 terms, 1 paired, on [0, 1/10.25^2]: error 2^-31.3.
    single: &[5.641896e-1, -2.9532238e-8, -2.8209406e-1, 4.227545e-1, -9.913776e-1],
    // 6 terms, 1 paired, on [0, 1/27.5^2]: error 2^-61.1.
    double: &[5.641895835477563e-1, 7.435502110898725e-18, -2.820947917738655e-1,
        4.2314218754894845e-1, -1.0578551074895588e0, 3.701965106984943e0,
        -1.6303596108457615e1],
};

/// `sqrt(2)`, in 2 parts.
#[rustfmt::skip]
const SQRT_2: Table = Table {
    single: &[1.4142135e0, 2.4203235e-8],
    double: &[1.4142135623730951e0, -9.667293313452913e-17],
};
