//! Formulas of numbers, names, `pi`, `+ - * / ^`, MPFR's functions, `erfcx`, `erfcinv`, `i0` and `i1`.
//! `j0_zero(2.4)` is the zero of `j0` near 2.4, and likewise for MPFR's other functions.

use anyhow::{Context, Result, bail, ensure};

use crate::mpfr::{Big, Real};
use crate::special;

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
            ("erfcx", &[x]) => Ok(special::erfcx(x.resize::<2>()).resize()),
            ("erfcinv", &[x]) => Ok(special::erfcinv(x.resize()).resize()),
            ("i0", &[x]) => Ok(special::bessel_i(0, x.resize::<2>()).resize()),
            ("i1", &[x]) => Ok(special::bessel_i(1, x.resize::<2>()).resize()),
            (_, &[x]) if let Some(function) = name.strip_suffix("_zero") => {
                Ok(special::zero(function, x.to_f64())?.resize())
            }
            (_, operands) => Big::call(name, operands),
        }
    }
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
