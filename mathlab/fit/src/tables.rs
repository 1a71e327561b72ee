//! Reads the comments on each table, and writes its numbers as Rust.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::formula::Formula;
use crate::minimax::fit;
use crate::mpfr::{Big, Real};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../device/src/math");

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

/// What a polynomial's doc comment says.
struct Equation<'a> {
    /// The argument of `P`.
    variable: &'a str,
    left: Formula,
    right: Formula,
    definitions: Vec<(&'a str, Formula)>,
    relative_to: Option<Formula>,
}

impl<'a> Equation<'a> {
    fn parse(doc: &'a str) -> Result<Self> {
        let mut formulas = doc.split('`').skip(1).step_by(2);
        let sides = formulas.next().and_then(|it| it.split_once(" = "));
        let (left, right) = sides.context("the doc comment has no equation")?;
        let mut equation = Self {
            variable: between(right, "P(", ")").context("the right side has no `P(...)`")?,
            left: Formula::parse(left)?,
            right: Formula::parse(right)?,
            definitions: Vec::new(),
            relative_to: None,
        };
        for text in formulas {
            match text.split_once(" = ") {
                Some((name, value)) => equation.definitions.push((name, Formula::parse(value)?)),
                None => equation.relative_to = Some(Formula::parse(text)?),
            }
        }
        Ok(equation)
    }

    /// The value that `P` should have at `x`, and what its error is multiplied by.
    fn target(&self, x: Real) -> Result<(Real, Real)> {
        let mut names = vec![(self.variable, x)];
        for (name, formula) in &self.definitions {
            names.push((name, formula.value(&names)?));
        }
        let right = |p| {
            self.right
                .value(&[&names[..], &[("P", Real::of(p))]].concat())
        };
        let (exact, known): (Real, Real) = (self.left.value(&names)?, right(0.0)?);
        let factor = right(1.0)? - known;
        let scale = self
            .relative_to
            .as_ref()
            .map_or(Ok(exact), |it| it.value(&names))?;
        Ok(((exact - known) / factor, factor / scale))
    }
}

fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

fn number_before(text: &str, word: &str) -> Option<usize> {
    text.split_once(word)?.0.rsplit(' ').next()?.parse().ok()
}

/// The row that `request` asks for, as in "6 terms, 1 paired, on [0, 0.25]", under that comment.
fn polynomial(doc: &str, request: &str, format: Format) -> Result<String> {
    let equation = Equation::parse(doc)?;
    let terms = number_before(request, " terms").context("the number of terms is missing")?;
    let paired = number_before(request, " paired").unwrap_or(0);
    let long = terms.checked_sub(number_before(request, " short").unwrap_or(0));
    let long = long.context("more terms are short than there are")?;
    let interval = between(request, "[", "]").and_then(|it| it.split_once(','));
    let (low, high) = interval.context("the interval is missing")?;
    let end = |text| anyhow::Ok(Formula::parse(text)?.value::<2>(&[])?.to_f64());

    let parts = |index, x| format.split(x, if index < paired { 2 } else { 1 });
    let round = |index, x: Real| {
        if index >= long {
            return Real::of(f64::from_bits(
                (x.to_f64().to_bits() + (1 << 31)) >> 32 << 32,
            ));
        }
        parts(index, x)
            .into_iter()
            .fold(Real::of(0.0), |a, b| a + b)
    };
    // All the others can then make up for the short ones.
    let order: Vec<_> = (long..terms).rev().chain(0..long).collect();
    let (coefficients, error) = fit(
        &|x| equation.target(x),
        (end(low)?, end(high)?),
        &order,
        round,
    )?;
    let values: Vec<_> = (0..terms).flat_map(|i| parts(i, coefficients[i])).collect();
    let (error, row) = (error.log2(), format.row(&values));
    Ok(format!("    // {request}: error 2^{error:.1}.\n{row}"))
}

/// The two rows of a table, from its doc comment and its present `body`.
fn table(doc: &str, body: &str) -> Result<String> {
    let (single, double) = body.split_once("single:").context("it has no `single`")?;
    let row = |(format, above): (Format, &str)| {
        let request = between(above, "// ", "\n").and_then(|it| it.split(':').next());
        match (request, number_before(doc, " part"), between(doc, "`", "`")) {
            (Some(request), ..) => polynomial(doc, request, format),
            (None, Some(parts), Some(value)) => {
                Ok(format.row(&format.split(Formula::parse(value)?.value(&[])?, parts)))
            }
            _ => Ok(format.row(&[])),
        }
    };
    [(Format::Single, single), (Format::Double, double)]
        .into_iter()
        .map(row)
        .collect()
}

/// Enough bits of 2/pi to reduce the largest double, after one word of zeros.
fn two_over_pi() -> String {
    const WORDS: usize = 20;
    let fraction = (Big::<{ WORDS + 2 }>::of(2.0) / Big::pi()).limbs();
    let words = std::iter::once(0)
        .chain(fraction.into_iter().rev())
        .take(WORDS);
    let words: Vec<_> = words.map(|word| format!("{word:#018x},")).collect();
    let lines = words
        .chunks(4)
        .map(|line| format!("    {}\n", line.join(" ")));
    lines.collect()
}

/// The files that may have tables.
pub fn sources() -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for folder in [FOLDER.into(), Path::new(FOLDER).join("correctly_rounded")] {
        let entries = fs::read_dir(&folder).with_context(|| format!("cannot list {folder:?}"))?;
        paths.extend(entries.flatten().map(|entry| entry.path()));
    }
    paths.retain(|path| path.is_file());
    Ok(paths)
}

/// A source file, with the numbers of each of its tables written again.
pub fn refit(source: &str) -> Result<String> {
    let (mut text, mut doc) = (String::new(), String::new());
    let mut lines = source.split_inclusive('\n');
    while let Some(line) = lines.next() {
        text += line;
        let mut body_until =
            |end| -> String { lines.by_ref().take_while(|it| *it != end).collect() };
        if line.ends_with(": Table = Table {\n") {
            let rows = table(&doc, &body_until("};\n"));
            text += &(rows.with_context(|| format!("cannot fit `{}`", line.trim()))? + "};\n");
        } else if line.starts_with("pub static TWO_OVER_PI_BITS") {
            body_until("];\n");
            text += &(two_over_pi() + "];\n");
        }
        match line.strip_prefix("///") {
            Some(comment) => doc += comment,
            None if line.starts_with("#[") => {}
            None => doc.clear(),
        }
    }
    Ok(text)
}
