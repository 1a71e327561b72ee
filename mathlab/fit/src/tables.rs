//! Fits each table and writes it as Rust.

use crate::minimax::{Real, fit};
use crate::mpfr::Big;
use crate::tables::{Constant, Polynomial, constants, polynomials};

#[derive(Clone, Copy)]
enum Format {
    Single,
    Double,
}

impl Format {
    fn round(self, x: Real) -> Real {
        match self {
            Format::Single => Real::of(x.to_f32().into()),
            Format::Double => Real::of(x.to_f64()),
        }
    }

    /// `x` as a sum of `count` machine numbers.
    fn split(self, mut x: Real, count: usize) -> Vec<Real> {
        let next = |_| {
            let part = self.round(x);
            x = x - part;
            part
        };
        (0..count).map(next).collect()
    }

    /// Each literal is the shortest that reads back as the same number.
    fn row(self, values: &[Real]) -> String {
        let (field, per_line) = match self {
            Format::Single => ("single", 5),
            Format::Double => ("double", 3),
        };
        let literal = |x: &Real| match self {
            Format::Single => format!("{:e}", x.to_f32()),
            Format::Double => format!("{:e}", x.to_f64()),
        };
        let lines: Vec<_> = values
            .chunks(per_line)
            .map(|line| line.iter().map(literal).collect::<Vec<_>>().join(", "))
            .collect();
        format!("    {field}: &[{}],\n", lines.join(",\n        "))
    }
}

fn table(name: &str, about: &str, rows: [String; 2]) -> String {
    format!(
        "\n/// {about}\npub const {name}: Table = Table {{\n{}}};\n",
        rows.concat()
    )
}

fn constant(constant: &Constant) -> String {
    let row = |format: Format| format.row(&format.split(constant.value, constant.parts));
    table(
        constant.name,
        constant.about,
        [Format::Single, Format::Double].map(row),
    )
}

fn polynomial(polynomial: &Polynomial) -> String {
    let row = |format: Format| {
        let terms = polynomial.terms[format as usize];
        if terms == 0 {
            return format.row(&[]);
        }
        let interval = polynomial.intervals[format as usize];
        let parts = |index| if index < polynomial.paired { 2 } else { 1 };
        let round = |index, x| {
            format
                .split(x, parts(index))
                .into_iter()
                .fold(Real::of(0.0), |a, b| a + b)
        };
        let (coefficients, error) = fit(polynomial.target, interval, terms, round);
        let values: Vec<_> = (0..terms)
            .flat_map(|i| format.split(coefficients[i], parts(i)))
            .collect();
        let (low, high) = interval;
        format!(
            "    // Error 2^{:.1} on [{low:.4}, {high:.4}].\n{}",
            error.log2(),
            format.row(&values)
        )
    };
    table(
        polynomial.name,
        polynomial.about,
        [Format::Single, Format::Double].map(row),
    )
}

/// Enough bits of 2/pi to reduce the largest double, after one word of zeros.
fn two_over_pi() -> String {
    const WORDS: usize = 20;
    let fraction = (Big::<{ WORDS + 2 }>::of(2.0) / Big::pi()).limbs();
    let words = std::iter::once(0)
        .chain(fraction.into_iter().rev())
        .take(WORDS);
    let words: Vec<_> = words.map(|word| format!("{word:#018x},")).collect();
    let lines: Vec<_> = words.chunks(4).map(|line| line.join(" ")).collect();
    format!(
        "\n/// The bits of 2/pi, highest first. The first word is its integer part.\n\
         pub static TWO_OVER_PI_BITS: [u64; {WORDS}] = [\n    {}\n];\n",
        lines.join("\n    ")
    )
}

/// The text of `coefficients.rs`.
pub fn source() -> String {
    let mut text = String::from(
        "//! Written by `cargo xtask coefficients` from `mathlab/fit/src/tables.rs`. Do not edit.\n\
         //!\n\
         //! A constant is the sum of its parts. A polynomial starts with its lowest term, and its\n\
         //! error is relative to the function that it helps to compute.\n\
         #![allow(clippy::approx_constant, clippy::excessive_precision)]\n\n\
         use super::float::Table;\n",
    );
    text.extend(constants().iter().map(constant));
    text.extend(polynomials().iter().map(polynomial));
    text + &two_over_pi()
}
