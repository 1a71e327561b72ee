//! The complementary error function, and the inverse error function.

use super::exp::{exp, exp_parts, scale};
use super::float::{Float, Table, at_most, fma, polynomial, without_underflow};
use super::log::log;
use super::pair::Pair;

/// `erfc(a)` as a significand and an exponent, for `a >= 0` up to where it underflows.
/// The polynomial is Shepherd and Laframboise's form, which stays between 1 and 1.3.
#[inline(always)]
fn erfc_parts<F: Float>(a: F) -> (Pair<F>, i32) {
    let t = Pair::sum(a, F::of(-4.0)) / Pair::sum(a, F::of(4.0));
    let (gaussian, k) = exp_parts(-Pair::product(a, a));
    (
        gaussian * t.polynomial(&ERFC, 6) / Pair::sum(F::ONE, a + a),
        k,
    )
}

#[inline]
pub fn erfc<F: Float>(x: F) -> F {
    let limit = if x < F::ZERO {
        F::of(6.0)
    } else {
        F::pick(10.25, 27.5)
    };
    let (significand, k) = erfc_parts(at_most(x.abs(), limit));
    if x < F::ZERO {
        (-significand.scale(F::power_of_two(k)) + F::TWO).round()
    } else {
        scale(significand.round(), k)
    }
}

/// An odd polynomial up to a half. Beyond that, a guess and one step of Halley's method.
#[inline]
pub fn erfinv<F: Float>(x: F) -> F {
    let rest = F::ONE - x.abs();
    if x.abs() <= F::HALF {
        let factor = Pair::product(x, x).polynomial(&ERFINV_NEAR, 1);
        return without_underflow(x, |x| fma(x, factor.hi, x * factor.lo)).copysign(x);
    }
    if rest == F::ZERO {
        return x * F::INFINITY;
    }
    let root = (-log(rest)).square_root();
    let guess = root * polynomial(&ERFINV_GUESS, F::ONE / root);
    let (significand, k) = erfc_parts(guess);
    let residual = (significand.scale(F::power_of_two(k)) - rest).round();
    let step = residual * exp(guess * guess) * F::of(1.0 / core::f64::consts::FRAC_2_SQRT_PI);
    (guess + fma(step * guess, step, step)).copysign(x)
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
    // 5 terms on [0.16, 1.21]: error 2^-11.6.
    single: &[1.0111356e0, -1.8524511e-1, -5.542162e-1, 5.05398e-1, -1.4034168e-1],
    // 12 terms on [0.16, 1.21]: error 2^-24.2.
    double: &[1.0009639160675168e0, -4.7355846891253696e-2, -1.3089734799430823e0,
        2.924166021230034e0, -5.6840136405798445e0, 9.842938714328449e0,
        -1.3319679858037118e1, 1.313748769726601e1, -9.047970539457928e0,
        4.112817814751299e0, -1.1072439519301946e0, 1.3357928723300794e-1],
};
