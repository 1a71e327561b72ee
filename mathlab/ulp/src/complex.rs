//! Measures the complex functions against their textbook formulas, evaluated with so many bits
//! that cancellation does not matter.

use fastrand::Rng;
use gpuc::math::complex::{self, Complex};
use gpuc_fit::mpfr::Real;

use crate::error::{Worst, ulps};

#[derive(Clone, Copy)]
struct Exact(Real, Real);

impl Exact {
    fn of(z: Complex) -> Exact {
        Exact(Real::of(z.re), Real::of(z.im))
    }

    fn add(self, w: Exact) -> Exact {
        Exact(self.0 + w.0, self.1 + w.1)
    }

    fn plus(self, x: f64) -> Exact {
        Exact(self.0 + x, self.1)
    }

    fn scale(self, x: f64) -> Exact {
        Exact(self.0 * x, self.1 * x)
    }

    fn times_i(self) -> Exact {
        Exact(-self.1, self.0)
    }

    fn over_i(self) -> Exact {
        Exact(self.1, -self.0)
    }

    fn mul(self, w: Exact) -> Exact {
        Exact(self.0 * w.0 - self.1 * w.1, self.0 * w.1 + self.1 * w.0)
    }

    fn div(self, w: Exact) -> Exact {
        let (top, norm) = (self.mul(Exact(w.0, -w.1)), w.0 * w.0 + w.1 * w.1);
        Exact(top.0 / norm, top.1 / norm)
    }

    fn modulus(self) -> Real {
        self.0.apply2("hypot", self.1)
    }

    fn exp(self) -> Exact {
        let size = self.0.apply("exp");
        Exact(size * self.1.apply("cos"), size * self.1.apply("sin"))
    }

    fn log(self) -> Exact {
        Exact(self.modulus().apply("log"), self.1.apply2("atan2", self.0))
    }

    fn sqrt(self) -> Exact {
        self.log().scale(0.5).exp()
    }

    fn cosh(self) -> Exact {
        Exact(
            self.0.apply("cosh") * self.1.apply("cos"),
            self.0.apply("sinh") * self.1.apply("sin"),
        )
    }

    fn sinh(self) -> Exact {
        Exact(
            self.0.apply("sinh") * self.1.apply("cos"),
            self.0.apply("cosh") * self.1.apply("sin"),
        )
    }

    fn tanh(self) -> Exact {
        let Exact(x, y) = self.scale(2.0);
        let bottom = x.apply("cosh") + y.apply("cos");
        Exact(x.apply("sinh") / bottom, y.apply("sin") / bottom)
    }

    fn asinh(self) -> Exact {
        self.add(self.mul(self).plus(1.0).sqrt()).log()
    }

    fn acosh(self) -> Exact {
        self.add(self.plus(1.0).sqrt().mul(self.plus(-1.0).sqrt()))
            .log()
    }

    fn acos(self) -> Exact {
        let asin = self.times_i().asinh().over_i();
        Exact(Real::pi() / 2.0 - asin.0, -asin.1)
    }

    fn atanh(self) -> Exact {
        self.plus(1.0)
            .div(self.scale(-1.0).plus(1.0))
            .log()
            .scale(0.5)
    }
}

pub struct Function {
    pub name: &'static str,
    /// A function of one argument ignores the second.
    pub code: fn(Complex, Complex) -> Complex,
    exact: fn(Exact, Exact) -> Exact,
    /// In ulps of each part. That of `cpow` is in ulps of the modulus, for each unit of
    /// `1 + |w log(z)|`.
    pub bound: f64,
}

pub fn all() -> Vec<Function> {
    let function = |name, bound, code, exact| Function {
        name,
        code,
        exact,
        bound,
    };
    vec![
        function("cdiv", 4.0, complex::div, Exact::div),
        function("csqrt", 4.0, |z, _| complex::sqrt(z), |z, _| z.sqrt()),
        function("cexp", 4.0, |z, _| complex::exp(z), |z, _| z.exp()),
        function("clog", 4.0, |z, _| complex::log(z), |z, _| z.log()),
        function("cpow", 4.0, complex::pow, |z, w| w.mul(z.log()).exp()),
        function("csinh", 4.0, |z, _| complex::sinh(z), |z, _| z.sinh()),
        function("ccosh", 4.0, |z, _| complex::cosh(z), |z, _| z.cosh()),
        function(
            "csin",
            3.0,
            |z, _| complex::sin(z),
            |z, _| z.times_i().sinh().over_i(),
        ),
        function(
            "ccos",
            3.0,
            |z, _| complex::cos(z),
            |z, _| z.times_i().cosh(),
        ),
        function("ctanh", 8.0, |z, _| complex::tanh(z), |z, _| z.tanh()),
        function(
            "ctan",
            6.0,
            |z, _| complex::tan(z),
            |z, _| z.times_i().tanh().over_i(),
        ),
        function("casinh", 8.0, |z, _| complex::asinh(z), |z, _| z.asinh()),
        function(
            "casin",
            6.0,
            |z, _| complex::asin(z),
            |z, _| z.times_i().asinh().over_i(),
        ),
        function("cacosh", 8.0, |z, _| complex::acosh(z), |z, _| z.acosh()),
        function("cacos", 8.0, |z, _| complex::acos(z), |z, _| z.acos()),
        function("catanh", 8.0, |z, _| complex::atanh(z), |z, _| z.atanh()),
        function(
            "catan",
            6.0,
            |z, _| complex::atan(z),
            |z, _| z.times_i().atanh().over_i(),
        ),
    ]
}

/// Off the axes; often near 1, i and the unit circle, where the formulas cancel.
fn input(rng: &mut Rng) -> Complex {
    let mut spread = |low, high| {
        (1.0 + rng.f64()) * 2f64.powi(rng.i32(low..high)) * if rng.bool() { 1.0 } else { -1.0 }
    };
    let (wide, plain) = (
        [spread(-30, 26), spread(-30, 26)],
        [spread(-4, 3), spread(-4, 3)],
    );
    let (small, one) = (spread(-50, -1), plain[0].signum() + spread(-50, -1));
    let [re, im] = match rng.u8(..6) {
        0 => wide,
        1 => [one, small],
        2 => [small, one],
        3 => [plain[1].cos() * one, plain[1].sin() * one],
        _ => plain,
    };
    Complex::new(re, im)
}

impl Function {
    fn error(&self, z: Complex, w: Complex) -> f64 {
        let (got, exact) = ((self.code)(z, w), (self.exact)(Exact::of(z), Exact::of(w)));
        if self.name != "cpow" {
            return ulps(got.re, exact.0, false, i64::MIN).max(ulps(
                got.im,
                exact.1,
                false,
                i64::MIN,
            ));
        }
        let exponent = Exact::of(w).mul(Exact::of(z).log());
        if exponent.0.to_f64().abs() > 700.0 {
            return 0.0;
        }
        let distance = Exact::of(got).scale(-1.0).add(exact).modulus();
        let ulp = Real::of(exact.modulus().binade() as f64 - 52.0).apply("exp2");
        (distance / ulp / (exponent.modulus() + 1.0))
            .to_f64()
            .min(crate::error::WRONG)
    }

    pub fn sample(&self, seed: u64, count: u64) -> Worst {
        let mut rng = Rng::with_seed(seed);
        let one = |_| {
            let (z, w) = (input(&mut rng), input(&mut rng));
            Worst::at(self.error(z, w), z.re, z.im)
        };
        (0..count).map(one).fold(Worst::default(), Worst::merge)
    }
}
