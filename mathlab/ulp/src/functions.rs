//! The functions whose errors are measured, and their exact values.

use std::collections::HashMap;
use std::sync::LazyLock;

use gpuc::math;
use gpuc::math::correctly_rounded::{double, single};
use gpuc_fit::formula::Formula;
use gpuc_fit::mpfr::Big;
use gpuc_math_table::{self as table, Family, Mark};

use crate::special;

#[derive(Clone, Copy)]
pub enum Code {
    Single(fn(f32, f32) -> f32),
    Double(fn(f64, f64) -> f64),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tier {
    Hot,
    Other,
    /// MPFR is slow at these.
    Special,
    CorrectlyRounded,
}

#[derive(Clone)]
pub struct Function {
    /// The C name.
    pub name: String,
    /// The C name of the double function.
    pub base: &'static str,
    pub family: Family,
    pub cuda_ulps: Option<[u32; 2]>,
    pub is_binary: bool,
    pub tier: Tier,
    /// A function of one argument ignores the second. An order is the second here.
    pub code: Code,
}

impl Function {
    /// `None` for a function whose error is not measured.
    fn new(prefix: &str, base: &'static str, code: Code) -> Option<Self> {
        let row = table::find(base)?;
        let suffix = if let Code::Single(_) = code { "f" } else { "" };
        Some(Self {
            name: format!("{prefix}{base}{suffix}"),
            base,
            family: row.inputs?,
            cuda_ulps: row.cuda_ulps,
            is_binary: row.arity() == 2,
            tier: match prefix {
                "cr_" => Tier::CorrectlyRounded,
                _ if row.has(Mark::Hot) => Tier::Hot,
                _ if row.is_extension() => Tier::Special,
                _ => Tier::Other,
            },
            code,
        })
    }

    pub fn is_single(&self) -> bool {
        matches!(self.code, Code::Single(_))
    }

    pub fn takes_order(&self) -> bool {
        self.family == Family::BesselOfOrder
    }

    /// Whether every input is tried.
    pub fn is_swept(&self) -> bool {
        self.is_single() && !self.is_binary
    }

    /// The error must be below this many ulps; a correctly rounded function may also reach it.
    pub fn bound(&self) -> f64 {
        if self.tier == Tier::CorrectlyRounded {
            0.5
        } else {
            1.0
        }
    }

    /// The inputs must be values of the function's type.
    pub fn call(&self, x: f64, y: f64) -> f64 {
        match self.code {
            Code::Single(code) => code(x as f32, y as f32).into(),
            Code::Double(code) => code(x, y),
        }
    }

    pub fn exact<const LIMBS: usize>(&self, x: f64, y: f64) -> Big<LIMBS> {
        exact(self.base, x, self.is_binary.then_some(y))
    }
}

/// The value of the function that has this name for doubles.
pub fn exact<const LIMBS: usize>(name: &str, x: f64, y: Option<f64>) -> Big<LIMBS> {
    static FORMULAS: LazyLock<HashMap<&str, Formula>> = LazyLock::new(|| {
        let parse = |text| Formula::parse(text).expect("the table's formulas are valid");
        let formulas = table::all().filter_map(|row| Some((row.name, parse(row.formula?))));
        formulas.collect()
    });
    match (name, FORMULAS.get(name), y) {
        ("erfinv", ..) => erfinv(x),
        _ if table::SPECIAL.iter().any(|it| it.name == name) => special::exact(name, x, y),
        // MPFR's gives +inf for -0, where C23 asks for -inf.
        ("rsqrt", ..) if x == 0.0 => Big::of(1.0 / x),
        (_, Some(formula), _) => {
            let arguments = [("x", x.into()), ("y", y.unwrap_or_default().into())];
            formula
                .value(&arguments)
                .expect("the table's formulas are valid")
        }
        (_, None, Some(y)) => Big::of(x).apply2(name, Big::of(y)),
        (_, None, None) => Big::of(x).apply(name),
    }
}

/// MPFR lacks it, so this is one Newton step from our result. The step measures that result's
/// error whatever its size, to first order.
fn erfinv<const LIMBS: usize>(x: f64) -> Big<LIMBS> {
    if x == 0.0 || x.is_nan() || x.abs() >= 1.0 {
        return Big::of(x / (1.0 - x * x).sqrt());
    }
    let y = Big::of(math::erfinv(x.abs()));
    let residual = if x.abs() > 0.5 {
        y.apply("erfc") - (1.0 - x.abs())
    } else {
        -y.apply("erf") + x.abs()
    };
    (y + residual * (y * y).apply("exp") / std::f64::consts::FRAC_2_SQRT_PI) * x.signum()
}

pub fn all() -> Vec<Function> {
    macro_rules! function {
        ($prefix:literal $type:ident $module:ident $name:ident($x:ident)) => {
            Function::new(
                $prefix,
                stringify!($name),
                Code::$type(|x, _| $module::$name(x)),
            )
        };
        ($prefix:literal $type:ident $module:ident $name:ident(n, x)) => {
            Function::new(
                $prefix,
                stringify!($name),
                Code::$type(|x, n| $module::$name(n as i32, x)),
            )
        };
        ($prefix:literal $type:ident $module:ident $name:ident($x:ident, $y:ident)) => {
            Function::new($prefix, stringify!($name), Code::$type($module::$name))
        };
    }
    macro_rules! both {
        ($($name:ident $x:tt)*) => {
            [$(function!("" Single math $name $x), function!("" Double math $name $x)),*]
        };
    }
    macro_rules! rounded {
        ([$($float:ident $x:tt)*] [$($name:ident $y:tt)*]) => {
            [$(function!("cr_" Single single $float $x),)* $(function!("cr_" Double double $name $y)),*]
        };
    }
    let (default, rounded) = (
        table::each_rounded!(both),
        table::each_correctly_rounded!(rounded),
    );
    let all = default.into_iter().chain(table::each_special!(both));
    all.chain(rounded).flatten().collect()
}
