//! Directed rounding on seeded operands, against the host's arithmetic.
//!
//! The host rounds to nearest. An exact residual says on which side of that the true result lies,
//! which decides the other three modes.

use std::cmp::Ordering;

use gpuc_sim::Fill;

use crate::harness::{NEVER, kernel};

const CASES: u32 = 4096;

/// The nearest result, and a number with the sign of the true result minus it.
type Reference = fn(f64, f64) -> (f64, f64);

fn two_sum(a: f64, b: f64) -> (f64, f64) {
    let sum = a + b;
    let b_part = sum - a;
    (sum, (a - (sum - b_part)) + (b - b_part))
}

const OPERATIONS: [(&str, &str, Reference); 4] = [
    ("add", "a, b", two_sum),
    ("mul", "a, b", |a, b| (a * b, a.mul_add(b, -(a * b)))),
    ("div", "a, b", |a, b| {
        (a / b, (-(a / b)).mul_add(b, a) * b.signum())
    }),
    ("sqrt", "b", |_, b| {
        (b.sqrt(), (-b.sqrt()).mul_add(b.sqrt(), b))
    }),
];

/// Runs `code`, which sets `a` from `a` and `b`, on each pair.
fn simulate(code: &str, pairs: &[[f64; 2]]) -> Vec<f64> {
    let body = format!(
        ".reg .f64 a, b; mad.wide.u32 %d1, %id, 16, %data; ld.v2.f64 {{a, b}}, [%d1]; {code} st.f64 [%d1], a;"
    );
    let kernel = kernel(&body).grid(CASES / 256, 256);
    let mut machine = kernel.machine();
    let mut bytes = Vec::from_iter(pairs.as_flattened().iter().map(|it| it.to_le_bytes()));
    let data = machine.alloc(8 * bytes.len() as u64, Fill::Zero).unwrap();
    machine.write(data, bytes.as_flattened()).unwrap();
    kernel.launch(&mut machine, data, &NEVER).unwrap();
    machine.read(data, bytes.as_flattened_mut()).unwrap();
    Vec::from_iter(bytes.into_iter().step_by(2).map(f64::from_le_bytes))
}

/// Which of the nearest result's neighbours a mode gives: 0 is below it, 1 itself and 2 above it.
fn directed(mode: &str, truth: Option<Ordering>, is_negative: bool) -> usize {
    let upward = mode == "rp" || mode == "rz" && is_negative;
    match truth.unwrap() {
        Ordering::Greater if upward => 2,
        Ordering::Less if !upward => 0,
        _ => 1,
    }
}

/// A positive number, often with a short significand, so that exact results and ties occur.
fn magnitude(rng: &mut fastrand::Rng, exponents: std::ops::Range<i32>) -> f64 {
    let fraction = rng.u64(..1 << 52) & u64::MAX << rng.choice([0, 0, 29, 40, 50]).unwrap();
    f64::from_bits(1f64.to_bits() | fraction) * 2f64.powi(rng.i32(exponents))
}

fn pairs(seed: u64, exponents: std::ops::Range<i32>) -> Vec<[f64; 2]> {
    let rng = &mut fastrand::Rng::with_seed(seed);
    let mut pair = || {
        [
            magnitude(rng, exponents.clone()).copysign(rng.f64() - 0.5),
            magnitude(rng, exponents.clone()),
        ]
    };
    (0..CASES).map(|_| pair()).collect()
}

#[test]
fn doubles_round_in_the_direction_asked_for() {
    let pairs = pairs(1, -40..40);
    for (opcode, operands, reference) in OPERATIONS {
        for mode in ["rz", "rm", "rp"] {
            let code = format!("{opcode}.{mode}.f64 a, {operands};");
            for (&[a, b], actual) in pairs.iter().zip(simulate(&code, &pairs)) {
                let (nearest, residual) = reference(a, b);
                let side = directed(mode, residual.partial_cmp(&0.0), nearest < 0.0);
                let expected = [nearest.next_down(), nearest, nearest.next_up()][side];
                assert_eq!(actual, expected, "{opcode}.{mode} of {a:e} and {b:e}");
            }
        }
    }
}

#[test]
fn singles_round_in_the_direction_asked_for_through_underflow_and_overflow() {
    let pairs: Vec<_> = pairs(2, -148..127)
        .iter()
        .map(|pair| pair.map(|value| f64::from(value as f32)))
        .collect();
    for (opcode, operands, reference) in OPERATIONS {
        for mode in ["rz", "rm", "rp"] {
            let narrow = operands.replace('a', "%r1").replace('b', "%r2");
            let code = format!(
                "cvt.rn.f32.f64 %r1, a; cvt.rn.f32.f64 %r2, b; {opcode}.{mode}.f32 %r1, {narrow}; cvt.f64.f32 a, %r1;"
            );
            for (&[a, b], actual) in pairs.iter().zip(simulate(&code, &pairs)) {
                let (wide, residual) = reference(a, b);
                let nearest = wide as f32;
                let truth = (wide, residual).partial_cmp(&(nearest.into(), 0.0));
                let side = directed(mode, truth, wide < 0.0);
                let expected = f64::from([nearest.next_down(), nearest, nearest.next_up()][side]);
                assert_eq!(actual, expected, "{opcode}.{mode} of {a:e} and {b:e}");
            }
        }
    }
}

#[test]
fn fused_sums_in_software_match_the_hosts() {
    // The packed form always takes the software path.
    let pairs = pairs(3, -70..64);
    let code =
        "cvt.rn.f32.f64 %r1, a; cvt.rn.f32.f64 %r2, b; mul.rn.f32 %r3, %r1, %r2; neg.f32 %r3, %r3;
        mov.b64 %d2, {%r1, 0}; mov.b64 %d3, {%r2, 0}; mov.b64 %d4, {%r3, 0};
        fma.rn.f32x2 %d2, %d2, %d3, %d4; mov.b64 {%r1, _}, %d2; cvt.f64.f32 a, %r1;";
    for (pair, actual) in pairs.iter().zip(simulate(code, &pairs)) {
        let [a, b] = pair.map(|value| value as f32);
        assert_eq!(
            actual.to_bits(),
            f64::from(a.mul_add(b, -(a * b))).to_bits(),
            "{a:e} and {b:e}"
        );
    }
}
