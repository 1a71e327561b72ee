//! The one list of functions with rounded results.

use gpuc::math;
use gpuc_fit::mpfr::Big;

use crate::inputs::Family::{self, *};

#[derive(Clone, Copy)]
pub enum Code {
    Single(fn(f32, f32) -> f32),
    Double(fn(f64, f64) -> f64),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tier {
    Hot,
    Other,
    CorrectlyRounded,
}

#[derive(Clone)]
pub struct Function {
    /// The C name.
    pub name: String,
    /// The C name of the double function.
    pub base: &'static str,
    pub family: Family,
    pub tier: Tier,
    /// A function of one argument ignores the second.
    pub code: Code,
}

impl Function {
    pub fn is_binary(&self) -> bool {
        matches!(self.family, Power | Ratio)
    }

    pub fn is_single(&self) -> bool {
        matches!(self.code, Code::Single(_))
    }

    /// Whether every input is tried.
    pub fn is_swept(&self) -> bool {
        self.is_single() && !self.is_binary() && self.tier != Tier::Other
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
        exact(self.base, x, self.is_binary().then_some(y))
    }
}

/// The value of the function that has this name for doubles.
pub fn exact<const LIMBS: usize>(name: &str, x: f64, y: Option<f64>) -> Big<LIMBS> {
    match (name, y) {
        (_, Some(y)) => Big::of(x).apply2(name, Big::of(y)),
        ("erfinv", _) => erfinv(x),
        ("tgamma", _) => Big::of(x).apply("gamma"),
        // MPFR's gives +inf for -0, where C23 asks for -inf.
        ("rsqrt", _) if x == 0.0 => Big::of(1.0 / x),
        ("rsqrt", _) => Big::of(x).apply("rec_sqrt"),
        _ => Big::of(x).apply(name),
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

fn lgamma<F: math::Float>(x: F) -> F {
    math::lgamma(x).0
}

pub fn all() -> Vec<Function> {
    use Tier::*;
    use math::*;
    let mut list = Vec::new();
    let mut add = |name: String, base, family, tier, code| {
        list.push(Function {
            name,
            base,
            family,
            tier,
            code,
        })
    };
    macro_rules! both {
        ($tier:ident $family:ident $arguments:tt: $($name:ident)*) => {$(
            let base = stringify!($name);
            add(format!("{base}f"), base, $family, $tier, Code::Single(both!($name $arguments)));
            add(base.into(), base, $family, $tier, Code::Double(both!($name $arguments)));
        )*};
        ($name:ident (x)) => { |x, _| $name(x) };
        ($name:ident (x, y)) => { |x, y| $name(x, y) };
    }
    macro_rules! rounded {
        ($family:ident: $($name:ident)*) => {$(
            let (base, code) = (stringify!($name), Code::Single(|x, _| correctly_rounded::$name(x)));
            add(format!("cr_{base}f"), base, $family, CorrectlyRounded, code);
        )*};
    }
    use self::lgamma;
    both!(Hot Periodic (x): sin cos tan);
    both!(Hot Exponential (x): exp exp2 exp10 expm1 sinh cosh tanh);
    both!(Hot Logarithmic (x): log log2 log10 log1p acosh asinh cbrt);
    both!(Hot Unit (x): asin acos atanh);
    both!(Hot Sigmoid (x): atan erf);
    both!(Hot Power (x, y): pow);
    both!(Hot Ratio (x, y): atan2 hypot);
    both!(Other Gamma (x): sinpi cospi tanpi tgamma lgamma);
    both!(Other Exponential (x): exp2m1 exp10m1);
    both!(Other Logarithmic (x): log2p1 log10p1 rsqrt);
    both!(Other Unit (x): asinpi acospi erfinv);
    both!(Other Sigmoid (x): atanpi erfc);
    both!(Other Ratio (x, y): atan2pi);
    rounded!(Exponential: exp exp2 tanh);
    rounded!(Logarithmic: log log2);
    rounded!(Periodic: sin cos tan);
    rounded!(Sigmoid: atan);
    list
}
