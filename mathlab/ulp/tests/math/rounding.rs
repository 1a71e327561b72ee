//! The two stages of the correctly rounded functions. A sample seldom reaches the second, and could
//! not show that the first keeps within its margin.

use gpuc::math::correctly_rounded::estimate::{self, Estimate};
use gpuc::math::correctly_rounded::precise::{self, Scaled};
use gpuc::math::correctly_rounded::single;
use gpuc_fit::mpfr::{self, Real};
use gpuc_math_table::{self as table, Mark};
use gpuc_ulp::functions::exact;
use gpuc_ulp::inputs::Inputs;

type Stages = (fn(f64) -> (Estimate, i32), fn(f64) -> Scaled);

const DOUBLES: [(&str, Stages); 6] = [
    (
        "sin",
        (|x| (estimate::sin(x, 0), 0), |x| precise::sin(x, 0)),
    ),
    (
        "cos",
        (|x| (estimate::sin(x, 1), 0), |x| precise::sin(x, 1)),
    ),
    ("exp", (estimate::exp, precise::exp)),
    ("exp2", (estimate::exp2, precise::exp2)),
    ("log", (|x| (estimate::log(x).unwrap(), 0), precise::log)),
    ("log2", (|x| (estimate::log2(x).unwrap(), 0), precise::log2)),
];

fn power_of_two(n: i32) -> Real {
    Real::of(n.into()).apply("exp2")
}

/// Seeded arguments with their exact values, where those are neither tiny nor out of range.
fn cases(name: &str, count: usize) -> impl Iterator<Item = (f64, Real)> {
    mpfr::load().unwrap();
    let family = table::find(name).unwrap().inputs.unwrap();
    let mut inputs = Inputs::new(7, false);
    let special = inputs.special().into_iter();
    let arguments = special.chain((0..count).map(move |_| inputs.next(family).0));
    let least = if name.starts_with("exp") { 0.0 } else { 1e-20 };
    let is_regular = move |value: f64| value.is_finite() && value.abs() > least;
    (arguments.map(move |x| (x, exact(name, x, None)))).filter(move |it| is_regular(it.1.to_f64()))
}

/// The logarithm of the error, before the scale.
fn error_binade(Scaled { value, exponent }: Scaled, exact: Real) -> i64 {
    let word = |sum: Real, word: u32| sum * 2f64.powi(32) + f64::from(word);
    let words = [value.hi, value.lo].map(|half| [96, 64, 32, 0].map(|at| (half >> at) as u32));
    let sign = Real::of(if value.is_negative() { -1.0 } else { 0.0 });
    let got = words.concat().into_iter().fold(sign, word) * power_of_two(-224);
    (got - exact * power_of_two(-exponent)).binade()
}

#[test]
fn every_hot_function_has_a_correctly_rounded_form() {
    let hot = table::all().filter(|it| it.has(Mark::Hot));
    assert!(hot.map(|it| &it.name).eq(table::CORRECTLY_ROUNDED));
    assert_eq!(DOUBLES.map(|it| it.0), table::CORRECTLY_ROUNDED_IN_DOUBLE);
}

#[test]
fn an_estimate_uses_at_most_half_of_its_margin() {
    for (name, (estimate, _)) in DOUBLES {
        for (x, exact) in cases(name, 10_000) {
            let (Estimate { value, error }, k) = estimate(x);
            let actual = exact * power_of_two(-k) - value.hi - value.lo;
            let share = actual.to_f64().abs() / error;
            assert!(share < 0.5, "{name}({x:e}) uses {share}");
        }
    }
}

#[test]
fn the_precise_stage_is_good_to_165_bits_and_rounds_to_nearest() {
    for (name, (_, precise)) in DOUBLES {
        for (x, exact) in cases(name, 3000) {
            let binade = error_binade(precise(x), exact);
            assert!(binade < -165, "{name}({x:e}) errs by 2^{binade}");
            assert_eq!(precise(x).round::<f64>(), exact.to_f64(), "{name}({x:e})");
        }
    }
}

#[test]
fn the_precise_power_is_good_to_140_bits_and_rounds_to_nearest() {
    mpfr::load().unwrap();
    let mut inputs = Inputs::new(7, true);
    for (x, y) in (0..5000).map(|_| inputs.next(table::Family::Power)) {
        let exact: Real = exact("pow", x, Some(y));
        if x > 0.0 && y.abs() < 2e9 && exact.to_f32() > 0.0 && exact.to_f32().is_finite() {
            let power = precise::pow(x as f32, y as f32);
            assert!(error_binade(power, exact) < -140, "pow({x:e}, {y:e})");
            assert_eq!(power.round::<f32>(), exact.to_f32(), "pow({x:e}, {y:e})");
        }
    }
}

#[test]
fn exact_ties_go_to_the_even_float() {
    // Each power is exact in double, and many have 25 bits.
    for n in (3..5800u32).step_by(2).map(f64::from) {
        for (root, power) in [(1, 2), (1, 3), (2, 3), (2, 5), (4, 5), (1, 7), (8, 15)] {
            for base in [n, n / 2f64.powi(150 / power), n * 2f64.powi(8)] {
                let (x, y) = (base.powi(root), power as f32 / root as f32);
                if n.powi(power) < 2f64.powi(53) && f64::from(x as f32) == x {
                    let nearest = base.powi(power) as f32;
                    assert_eq!(single::pow(x as f32, y), nearest, "pow({x:e}, {y})");
                }
            }
        }
    }
    assert_eq!(single::pow(-257.0, 3.0), -16974592.0);

    // Pythagorean triples, whose odd hypotenuse has 25 bits.
    for (a, b) in (3900..4050).flat_map(|a| (1400..1450).map(move |b| (a as f32, b as f32))) {
        let nearest = (f64::from(a * a) + f64::from(b * b)) as f32;
        assert_eq!(single::hypot(a * a - b * b, 2.0 * a * b), nearest);
    }
}

#[test]
fn an_arctangent_is_less_than_a_ratio_that_is_a_tie() {
    for odd in (1..2000).step_by(2) {
        let angle = single::atan2(f32::from_bits(odd), 2.0);
        assert_eq!(angle, f32::from_bits(odd / 2));
    }
}
