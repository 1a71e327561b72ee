//! What to generate.

use crate::minimax::{Real, Target};

pub struct Constant {
    pub name: &'static str,
    pub about: &'static str,
    pub value: Real,
    pub parts: usize,
}

/// Each array has the entry for float, then the one for double.
pub struct Polynomial {
    pub name: &'static str,
    pub about: &'static str,
    pub target: Target,
    pub intervals: [(f64, f64); 2],
    pub terms: [usize; 2],
    /// How many of the lowest coefficients are written as two parts.
    pub paired: usize,
}

pub fn constants() -> Vec<Constant> {
    let (one, pi) = (Real::of(1.0), Real::pi());
    let (ln2, ln10) = (Real::of(2.0).apply("log"), Real::of(10.0).apply("log"));
    let constant = |name, about, value, parts| Constant {
        name,
        about,
        value,
        parts,
    };
    vec![
        constant("LN_2", "ln(2).", ln2, 3),
        constant("LN_10", "ln(10).", ln10, 2),
        constant("LOG2_E", "log2(e).", one / ln2, 2),
        constant("LOG2_10", "log2(10).", ln10 / ln2, 1),
        constant("LOG10_E", "log10(e).", one / ln10, 2),
        constant("LOG10_2", "log10(2).", ln2 / ln10, 2),
        constant("PI", "pi.", pi, 2),
        constant("HALF_PI", "pi/2.", pi / 2.0, 3),
        constant("QUARTER_PI", "pi/4.", pi / 4.0, 2),
        constant("ONE_OVER_PI", "1/pi.", one / pi, 2),
        constant("TWO_OVER_PI", "2/pi.", one * 2.0 / pi, 1),
        constant("TWELFTH", "1/12.", one / 12.0, 2),
        constant(
            "HALF_LN_2PI",
            "ln(2 pi)/2.",
            (pi * 2.0).apply("log") / 2.0,
            2,
        ),
    ]
}

pub fn polynomials() -> Vec<Polynomial> {
    [exponential(), logarithmic(), trigonometric(), special()]
        .into_iter()
        .flatten()
        .collect()
}

fn polynomial(
    name: &'static str,
    about: &'static str,
    interval: (f64, f64),
    terms: [usize; 2],
    target: Target,
) -> Polynomial {
    Polynomial {
        name,
        about,
        target,
        intervals: [interval; 2],
        terms,
        paired: 0,
    }
}

/// The target for `exact = known + factor * P`, with the error relative to `exact`.
fn relative(exact: Real, known: impl Into<Real>, factor: Real) -> (Real, Real) {
    ((exact - known.into()) / factor, factor / exact)
}

/// The target for `function(r) = r + r^3 P(z)`, where `z = r^2`.
fn odd(function: &str, z: Real) -> (Real, Real) {
    let r = z.apply("sqrt");
    relative(r.apply(function), r, r * z)
}

fn exponential() -> Vec<Polynomial> {
    // A little over ln(2)/2, since the quotient that picks k is rounded.
    const R: f64 = 0.3467;
    vec![
        polynomial("EXP", "e^r = 1 + r + r^2 P(r).", (-R, R), [5, 10], |r| {
            relative(r.apply("exp"), r + 1.0, r * r)
        }),
        polynomial("EXPM1", "e^r - 1 = r + r^2 P(r).", (-R, R), [6, 11], |r| {
            relative(r.apply("expm1"), r, r * r)
        }),
        polynomial("EXP2", "2^r = 1 + r P(r).", (-0.5, 0.5), [6, 11], |r| {
            relative(r.apply("exp2"), 1.0, r)
        }),
        polynomial(
            "SINH",
            "sinh(r) = r + r^3 P(r^2).",
            (0.0, R * R),
            [3, 5],
            |z| odd("sinh", z),
        ),
        polynomial(
            "COSH",
            "cosh(r) = 1 + r^2 P(r^2).",
            (0.0, R * R),
            [3, 5],
            |z| relative(z.apply("sqrt").apply("cosh"), 1.0, z),
        ),
    ]
}

fn logarithmic() -> Vec<Polynomial> {
    // u = 2(m - 1)/(m + 1), for m within a factor of sqrt(2) of 1.
    const U: f64 = 0.3432;
    const THIRD: f64 = 1.0 / 3.0;
    let log1p: Target = |f| relative(f.apply("log1p"), f - f * f / 2.0, f * f * f);
    vec![
        polynomial(
            "LOG1P",
            "log(1 + f) = f - f^2/2 + f^3 P(f).",
            (-THIRD, THIRD),
            [8, 0],
            log1p,
        ),
        polynomial(
            "LOG",
            "2 atanh(u/2) = u + u^3 P(u^2).",
            (0.0, U * U),
            [0, 7],
            |z| {
                let u = z.apply("sqrt");
                relative((u / 2.0).apply("atanh") * 2.0, u, u * z)
            },
        ),
        polynomial(
            "LOG_PRECISE",
            "2 atanh(u/2) = u + u^3/12 + u^5 P(u^2).",
            (0.0, U * U),
            [3, 7],
            |z| {
                let u = z.apply("sqrt");
                relative((u / 2.0).apply("atanh") * 2.0, u + u * z / 12.0, u * z * z)
            },
        ),
    ]
}

fn trigonometric() -> Vec<Polynomial> {
    // A little over pi/4, since the quotient that picks the quadrant is rounded.
    const Z: f64 = 0.7875 * 0.7875;
    vec![
        polynomial("SIN", "sin(r) = r + r^3 P(r^2).", (0.0, Z), [3, 6], |z| {
            odd("sin", z)
        }),
        polynomial(
            "COS",
            "cos(r) = 1 - r^2/2 + r^4 P(r^2).",
            (0.0, Z),
            [3, 6],
            |z| relative(z.apply("sqrt").apply("cos"), -z / 2.0 + 1.0, z * z),
        ),
        polynomial("COT", "r cot(r) = 1 + r^2 P(r^2).", (0.0, Z), [5, 9], |z| {
            let r = z.apply("sqrt");
            relative(r * r.apply("cot"), 1.0, z)
        }),
        polynomial(
            "ATAN",
            "atan(t) = t + t^3 P(t^2).",
            (0.0, 0.5625 * 0.5625),
            [6, 13],
            |z| odd("atan", z),
        ),
        polynomial(
            "ASIN",
            "asin(t) = t + t^3 P(t^2).",
            (0.0, 0.25),
            [6, 13],
            |z| odd("asin", z),
        ),
    ]
}

fn special() -> Vec<Polynomial> {
    const NEAR: f64 = 0.84375;
    vec![
        polynomial(
            "ERF_NEAR",
            "erf(x) = x + x P(x^2).",
            (0.0, NEAR * NEAR),
            [6, 12],
            |z| {
                let x = z.apply("sqrt");
                relative(x.apply("erf"), x, x)
            },
        ),
        Polynomial {
            intervals: [(NEAR - 1.0, 3.0), (NEAR - 1.0, 5.0)],
            ..polynomial(
                "ERF_FAR",
                "erf(1 + v) = 1 - 2^(P(v) - 3).",
                (0.0, 0.0),
                [8, 19],
                |v| {
                    let erfc = (v + 1.0).apply("erfc");
                    (
                        erfc.apply("log2") + 3.0,
                        erfc * std::f64::consts::LN_2 / (-erfc + 1.0),
                    )
                },
            )
        },
        Polynomial {
            intervals: [(-1.0, 0.44), (-1.0, 0.75)],
            paired: 6,
            ..polynomial(
                "ERFC",
                "(1 + 2x) e^(x^2) erfc(x) = P((x - 4)/(x + 4)).",
                (0.0, 0.0),
                [12, 25],
                |t| {
                    let x = (t + 1.0) * 4.0 / (-t + 1.0);
                    relative(
                        (x * 2.0 + 1.0) * (x * x).apply("exp") * x.apply("erfc"),
                        0.0,
                        1.0.into(),
                    )
                },
            )
        },
        Polynomial {
            paired: 1,
            ..polynomial(
                "ERFINV_NEAR",
                "erfinv(x) = x P(x^2).",
                (0.0, 0.25),
                [7, 15],
                |z| {
                    let x = z.apply("sqrt");
                    relative(erfcinv(-x + 1.0), 0.0, x)
                },
            )
        },
        polynomial(
            "ERFINV_GUESS",
            "erfinv(1 - e^(-1/s^2)) = P(s)/s.",
            (0.16, 1.21),
            [5, 12],
            |s| {
                let w = Real::of(1.0) / s;
                relative(erfcinv((-w * w).apply("exp")), 0.0, w)
            },
        ),
        Polynomial {
            paired: 3,
            ..polynomial(
                "LGAMMA",
                "lgamma(2 + t) = t P(t).",
                (-0.5, 0.5),
                [0, 21],
                |t| relative((t + 2.0).apply("lgamma"), 0.0, t),
            )
        },
        polynomial(
            "STIRLING",
            "gamma(x) = sqrt(2 pi/x) (x/e)^x e^(P(1/x^2)/x).",
            (0.0, 0.01),
            [0, 7],
            |z| {
                let x = z.apply("rec_sqrt");
                let leading =
                    (x - 0.5) * x.apply("log") - x + (Real::pi() * 2.0).apply("log") / 2.0;
                ((x.apply("lgamma") - leading) * x, Real::of(1.0) / x)
            },
        ),
    ]
}

/// Newton's method on log(erfc), which is concave, from a start that is above the root.
fn erfcinv(c: Real) -> Real {
    let half_root_pi = Real::pi().apply("sqrt") / 2.0;
    (0..8).fold((-c.apply("log")).apply("sqrt"), |y, _| {
        let erfc = y.apply("erfc");
        y + (erfc / c).apply("log") * erfc * half_root_pi * (y * y).apply("exp")
    })
}
