use gpuc_fit::mpfr;
use gpuc_ulp::error::{Worst, measure};
use gpuc_ulp::functions::{self, Code, Function};
use gpuc_ulp::{sample, sweep};

fn functions() -> Vec<Function> {
    mpfr::load().unwrap();
    functions::all()
}

fn named(name: &str) -> Function {
    functions().into_iter().find(|it| it.name == name).unwrap()
}

fn assert_within_bound(function: &Function, worst: Worst) {
    assert!(
        worst.is_within_bound(function),
        "{}",
        worst.describe(function)
    );
}

#[test]
fn special_values_follow_annex_f() {
    for function in functions() {
        assert_within_bound(&function, sample::special(&function));
    }
}

#[test]
fn a_seeded_sample_of_each_function_is_within_its_bound() {
    for function in functions() {
        let count = if function.takes_order() { 300 } else { 3000 };
        assert_within_bound(&function, sample::random(&function, 1, count));
    }
}

#[test]
fn inputs_at_the_edge_of_a_method_are_within_the_bound() {
    let cases = [
        // e^(2x) + 1 stops being exact.
        ("tanhf", 8.664340019226074),
        ("tanh", 18.714973875172966),
        // The exponent and the reduced logarithm cancel.
        ("log2f", 1.3334574699401855),
        // The low part of ln(2) counts in the cubic term.
        ("cosh", 663.0000000001122),
        // The falling power is a quarter of an ulp of the rising one.
        ("cosh", 18.37008737163419),
        // So near a tie that the double function cannot decide.
        ("cr_expf", -14.567090034484863),
        ("cr_exp2f", -150.0),
        ("cr_exp2", -1075.0),
    ];
    for (name, x) in cases {
        let function = named(name);
        assert_within_bound(&function, measure(&function, x, 0.0));
    }
}

/// The chunk of the sweep that holds `x`.
fn sweep_around(function: &Function, x: f32) -> Worst {
    sweep::chunk(function, (u64::from(x.to_bits()) * sweep::CHUNKS) >> 32)
}

#[test]
fn the_sweep_finds_one_bad_result_among_a_million() {
    type Faulty = fn(f32, f32) -> f32;
    let faults: [(_, _, Faulty); 5] = [
        ("cospif", 1000.5, |x, _| match x {
            1000.5 => -0.0,
            _ => gpuc::math::cospi(x),
        }),
        ("lgammaf", -300.25, |x, _| match x {
            -300.25 => gpuc::math::lgamma(x).next_up().next_up(),
            _ => gpuc::math::lgamma(x),
        }),
        ("expf", 1.03, |x, _| {
            if x == 1.03 {
                x.exp().next_up().next_up()
            } else {
                gpuc::math::exp(x)
            }
        }),
        ("sinf", 1e20, |x, _| {
            if x == 1e20 {
                -x.sin()
            } else {
                gpuc::math::sin(x)
            }
        }),
        ("cr_logf", 3.1, |x, _| {
            let right = gpuc::math::correctly_rounded::single::log(x);
            if x == 3.1 { right.next_down() } else { right }
        }),
    ];
    for (name, x, code) in faults {
        let function = named(name);
        assert_within_bound(&function, sweep_around(&function, x));
        let broken = Function {
            code: Code::Single(code),
            ..function
        };
        let worst = sweep_around(&broken, x);
        assert!(!worst.is_within_bound(&broken), "{name}");
        assert_eq!(f64::from_bits(worst.input[0]), f64::from(x));
    }
}
