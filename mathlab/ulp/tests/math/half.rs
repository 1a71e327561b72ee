//! `_Float16` and `__bf16`. The device test `half/bits.c` shows that the C names give these bits.

use gpuc::exports::math::half::*;
use gpuc_fit::mpfr::{self, Big};
use gpuc_ulp::functions::exact;
use gpuc_ulp::half::{FUNCTIONS, Format};

/// Enough for a sum of doubles and their products to be exact.
type Exact = Big<70>;

/// The exact result, rounded. More bits are needed only where 64 of them look like a tie.
fn reference(format: &Format, name: &str, x: f64, y: Option<f64>) -> u16 {
    let estimate = exact::<1>(name, x, y).to_f64();
    format.round_near(estimate, || (exact::<4>(name, x, y) - estimate).to_f64())
}

/// What a function gives for `-x` as a multiple of what it gives for `x`, which saves MPFR work.
fn parity(name: &str) -> Option<u16> {
    let odd = "asin asinh asinpi atan atanh atanpi cbrt erf erfinv sin sinh sinpi tan tanh tanpi";
    match name {
        "cos" | "cosh" | "cospi" => Some(0),
        _ => odd.split(' ').any(|it| it == name).then_some(0x8000),
    }
}

#[test]
fn every_function_of_one_argument_is_correctly_rounded_on_every_input() {
    mpfr::load().unwrap();
    let mut wrong = Vec::new();
    for (which, format) in Format::both().iter().enumerate() {
        for (name, _, code) in FUNCTIONS.iter().filter(|(_, arity, _)| *arity == 1) {
            for bits in 0..0x8000 {
                let x = format.value(bits);
                let positive = reference(format, name, x, None);
                let negative = match parity(name) {
                    Some(_) if positive == 0x7fff => positive,
                    Some(sign) => positive ^ sign,
                    None => reference(format, name, -x, None),
                };
                for (x, expected) in [(x, positive), (-x, negative)] {
                    if format.round(code[which](x as f32, 0.0).into()) != expected {
                        wrong.push(format!("{name}{}({x:e})", format.suffix));
                    }
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{:.2000}", wrong.join(" "));
}

#[test]
fn a_sample_of_each_function_of_two_arguments_is_correctly_rounded() {
    mpfr::load().unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for (which, format) in Format::both().iter().enumerate() {
        for (name, _, code) in FUNCTIONS.iter().filter(|(_, arity, _)| *arity == 2) {
            for round in 0..6000 {
                let [x, y] = [(); 2].map(|()| match round % 3 {
                    0 => format.value(random.u16(..)),
                    // Small whole numbers have powers and hypotenuses that are ties.
                    1 => format.value(format.round(random.i8(-4..24).into())),
                    _ => format.value(format.round(random.f64() * 8.0)),
                });
                assert_eq!(
                    format.round(code[which](x as f32, y as f32).into()),
                    reference(format, name, x, Some(y)),
                    "{name}{}({x:e}, {y:e})",
                    format.suffix
                );
            }
        }
    }
}

/// Each operation is aimed at a tie, so that only what a double loses can decide it.
#[test]
fn the_narrowing_operations_round_once() {
    mpfr::load().unwrap();
    let mut random = fastrand::Rng::with_seed(2);
    for format in Format::both() {
        for _ in 0..2000 {
            let bits = random.u16(..);
            let tie = (format.value(bits) + format.value(bits ^ 1)) / 2.0;
            let any = (random.f64() - 0.5) * 2f64.powi(random.i32(-1000..100) / random.i32(1..40));
            let check = |name, ours: f32, exact: Exact| {
                let (ours, exact) = (format.round(ours.into()), format.round_big(exact));
                assert_eq!(ours, exact, "{}{name}: {tie:e}, {any:e}", format.suffix);
            };
            let big = Exact::of;
            let (rest, factor, product) = (tie - any, tie / any, tie * any);
            check("add", __gpuc_odd_add(rest, any), big(rest) + any);
            check("mul", __gpuc_odd_mul(factor, any), big(factor) * any);
            check("div", __gpuc_odd_div(product, any), big(product) / any);
            let square = (tie * tie).next_up();
            check("sqrt", __gpuc_odd_sqrt(square), big(square).apply("sqrt"));
            for addend in [tie, tie - any * -any] {
                let exact = big(any) * -any + addend;
                check("fma", __gpuc_odd_fma(any, -any, addend), exact);
            }
        }
    }
}

#[test]
fn fma_rounds_once_where_the_product_is_a_tie() {
    let [half, bfloat] = Format::both();
    let tiny = 2f32.powi(-24);
    assert_eq!(half.round(f16::fma(683.0, 3.0, tiny).into()), 0x6801);
    assert_eq!(half.round(f16::fma(683.0, 3.0, 0.0).into()), 0x6800);
    assert_eq!(bfloat.round(bf16::fma(7.0, 37.0, -tiny).into()), 0x4381);
    assert_eq!(bfloat.round(bf16::fma(7.0, 37.0, 0.0).into()), 0x4382);
}

#[test]
fn wide_integers_round_once() {
    let [_, bfloat] = Format::both();
    for shift in 17..118 {
        let tie = 257i128 << shift;
        let below = bfloat.round(256.0 * 2f64.powi(shift));
        for (n, expected) in [(tie - 1, below), (tie, below), (tie + 1, below + 1)] {
            let ours = [__gpuc_odd_from_i128(-n), __gpuc_odd_from_u128(n as u128)];
            let ours = ours.map(|x| bfloat.round(x.into()));
            assert_eq!(ours, [expected | 0x8000, expected], "{n}");
        }
    }
}
