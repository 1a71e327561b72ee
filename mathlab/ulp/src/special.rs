//! The exact values of the special functions.

use gpuc::math;
use gpuc_fit::mpfr::Big;
use gpuc_fit::special::{bessel_i, erfcx};

/// Enough for the square of a double to be exact.
type Wide = Big<2>;

/// The value of the function that has this name for doubles.
pub fn exact<const LIMBS: usize>(name: &str, x: f64, order: Option<f64>) -> Big<LIMBS> {
    let root_two = || Wide::of(2.0).apply("sqrt");
    let wide = match (name, order) {
        (_, Some(order)) => return of_order(name, order as i32, x),
        ("cyl_bessel_i0", _) => bessel_i(0, Wide::of(x.abs())),
        ("cyl_bessel_i1", _) => bessel_i(1, Wide::of(x.abs())) * 1f64.copysign(x),
        ("erfcx", _) => erfcx(Wide::of(x)),
        ("normcdf", _) => erfc(Wide::of(-x) / root_two()) / 2.0,
        ("erfcinv", _) => erfcinv(x),
        ("normcdfinv", _) => Wide::of(0.0) - erfcinv(2.0 * x) * root_two(),
        ("j1", _) => return of_order("jn", 1, x),
        _ => return Big::of(x).apply(name),
    };
    wide.resize()
}

/// At infinity MPFR gives +0, where glibc's `jn` keeps the symmetries.
fn of_order<const LIMBS: usize>(name: &str, order: i32, x: f64) -> Big<LIMBS> {
    let is_reflected = match name {
        "jn" => (order < 0) != x.is_sign_negative(),
        _ => order < 0 && x != f64::INFINITY,
    };
    let x = if name == "jn" { x.abs() } else { x };
    let n = order.abs();
    // Between these, MPFR sums a series of about `x` terms, each of as many bits.
    let value = if n > 1 && (f64::from(n).max(64.0)..f64::from(n).powi(2)).contains(&x) {
        by_recurrence(name, n, x).resize()
    } else {
        Big::of(x).apply_of_order(name, n)
    };
    if is_reflected && order % 2 != 0 {
        -value
    } else {
        value
    }
}

/// From the orders 0 and 1. The recurrence is stable while the order is below `x`.
fn by_recurrence(name: &str, order: i32, x: f64) -> Wide {
    let [zeroth, first] = [0, 1].map(|order| Wide::of(x).apply_of_order(name, order));
    let step = Wide::of(2.0) / x;
    let climb = |(below, value): (Wide, Wide), k| (value, step * f64::from(k) * value - below);
    (1..order).fold((zeroth, first), climb).1
}

fn erfc(x: Wide) -> Wide {
    if x.to_f64() > 0.0 {
        erfcx(x) * (-x * x).apply("exp")
    } else {
        x.apply("erfc")
    }
}

/// One Newton step from our result, which measures that result's error to first order.
fn erfcinv(y: f64) -> Wide {
    if y == 1.0 || !(y > 0.0 && y < 2.0) {
        return Big::of((1.0 - y) / (y * (2.0 - y) + 0.0).sqrt());
    }
    let (rest, sign) = if y > 1.0 { (2.0 - y, -1.0) } else { (y, 1.0) };
    let x = Wide::of(math::erfcinv(rest));
    let residual = erfcx(x) - (x * x).apply("exp") * rest;
    (x + residual / std::f64::consts::FRAC_2_SQRT_PI) * sign
}
