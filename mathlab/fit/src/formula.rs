//! Formulas of numbers, names, `pi`, `+ - * / ^`, MPFR's functions and `erfcinv`.

use anyhow::{Context, Result, bail, ensure};

use crate::mpfr::{Big, Real};

pub enum Formula {
    Number(f64),
    /// A name has no operands, and an operator is the function that MPFR has for it.
    Call(String, Vec<Formula>),
}

/// The operators that group from the left, with the loosest first.
const OPERATORS: [[(char, &str); 2]; 2] =
    [[('+', "add"), ('-', "sub")], [('*', "mul"), ('/', "div")]];

impl Formula {
    pub fn parse(text: &str) -> Result<Self> {
        let mut parser = Parser(text);
        let formula = parser
            .operation(0)
            .with_context(|| format!("cannot read `{text}`"))?;
        ensure!(
            parser.0.trim().is_empty(),
            "cannot read `{}` in `{text}`",
            parser.0
        );
        Ok(formula)
    }

    /// Only the last step is rounded to `LIMBS`. A call of one of the `names` is that name's value.
    pub fn value<const LIMBS: usize>(&self, names: &[(&str, Real)]) -> Result<Big<LIMBS>> {
        let (name, operands) = match self {
            Self::Number(number) => return Ok(Big::of(*number)),
            Self::Call(name, operands) => (name.as_str(), operands),
        };
        if let Some(&(_, value)) = names.iter().find(|(known, _)| *known == name) {
            return Big::call("set", &[value]);
        }
        let operands = operands.iter().map(|operand| operand.value(names));
        match (name, &operands.collect::<Result<Vec<Real>>>()?[..]) {
            ("pi", []) => Ok(Big::pi()),
            ("erfcinv", &[x]) => Big::call("set", &[erfcinv(x)]),
            (_, operands) => Big::call(name, operands),
        }
    }
}

/// Newton's method on log(erfc), which is concave, from a start that is above the root.
fn erfcinv(c: Real) -> Real {
    let half_root_pi = Real::pi().apply("sqrt") / 2.0;
    (0..8).fold((-c.apply("log")).apply("sqrt"), |y, _| {
        let erfc = y.apply("erfc");
        y + (erfc / c).apply("log") * erfc * half_root_pi * (y * y).apply("exp")
    })
}

/// The text that is left.
struct Parser<'a>(&'a str);

impl Parser<'_> {
    fn eat(&mut self, mark: char) -> bool {
        let rest = self.0.trim_start().strip_prefix(mark);
        rest.inspect(|rest| self.0 = rest).is_some()
    }

    fn operation(&mut self, level: usize) -> Result<Formula> {
        let Some(operators) = OPERATORS.get(level) else {
            return self.power();
        };
        let mut left = self.operation(level + 1)?;
        while let Some(&(_, name)) = operators.iter().find(|(mark, _)| self.eat(*mark)) {
            left = Formula::Call(name.into(), vec![left, self.operation(level + 1)?]);
        }
        Ok(left)
    }

    fn power(&mut self) -> Result<Formula> {
        if self.eat('-') {
            return Ok(Formula::Call("neg".into(), vec![self.power()?]));
        }
        let base = self.operand()?;
        if self.eat('^') {
            return Ok(Formula::Call("pow".into(), vec![base, self.power()?]));
        }
        Ok(base)
    }

    fn operand(&mut self) -> Result<Formula> {
        let text = self.0.trim_start();
        let end = text.find(|it: char| !it.is_alphanumeric() && !"._".contains(it));
        let (word, rest) = text.split_at(end.unwrap_or(text.len()));
        self.0 = rest;
        let mut operands = Vec::new();
        if self.eat('(') {
            while operands.is_empty() || self.eat(',') {
                operands.push(self.operation(0)?);
            }
            ensure!(self.eat(')'), "a `)` is missing");
        }
        Ok(match (word.parse(), word, operands.len()) {
            (Ok(number), _, 0) => Formula::Number(number),
            (_, "", 1) => operands.remove(0),
            (_, "", _) => bail!("an operand is missing"),
            _ => Formula::Call(word.into(), operands),
        })
    }
}
