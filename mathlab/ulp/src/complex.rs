//! Measures the complex functions against their textbook formulas, evaluated with so many bits
//! that cancellation does not matter.

use fastrand::Rng;
use gpuc::math::complex::{self, Complex};
use gpuc_fit::mpfr::Big;

use crate::error::{WRONG, Worst, ulps};

#[derive(Clone, Copy)]
struct Exact<const LIMBS: usize>(Big<LIMBS>, Big<LIMBS>);

impl<const LIMBS: usize> Exact<LIMBS> {
    /// The function that has this C name. One of one argument ignores `w`.
    fn apply(self, name: &str, w: Self) -> Self {
        match name {
            "cdiv" => self.div(w),
            "csqrt" => self.sqrt(),
            "cexp" => self.exp(),
            "clog" => self.log(),
            "csinh" => self.sinh(),
            "ccosh" => self.cosh(),
            "csin" => self.times_i().sinh().over_i(),
            "ccos" => self.times_i().cosh(),
            "ctanh" => self.tanh(),
            "ctan" => self.times_i().tanh().over_i(),
            "casinh" => self.asinh(),
            "casin" => self.times_i().asinh().over_i(),
            "cacosh" => self.acosh(),
            "cacos" => self.acos(),
            "catanh" => self.atanh(),
            "catan" => self.times_i().atanh().over_i(),
            _ => panic!("{name} has no formula"),
        }
    }

    fn of(z: Complex) -> Self {
        Self(Big::of(z.re), Big::of(z.im))
    }

    fn add(self, w: Self) -> Self {
        Self(self.0 + w.0, self.1 + w.1)
    }

    fn plus(self, x: f64) -> Self {
        Self(self.0 + x, self.1)
    }

    fn scale(self, x: f64) -> Self {
        Self(self.0 * x, self.1 * x)
    }

    fn times_i(self) -> Self {
        Self(-self.1, self.0)
    }

    fn over_i(self) -> Self {
        Self(self.1, -self.0)
    }

    fn mul(self, w: Self) -> Self {
        Self(self.0 * w.0 - self.1 * w.1, self.0 * w.1 + self.1 * w.0)
    }

    fn div(self, w: Self) -> Self {
        let (top, norm) = (self.mul(Self(w.0, -w.1)), w.0 * w.0 + w.1 * w.1);
        Self(top.0 / norm, top.1 / norm)
    }

    fn modulus(self) -> Big<LIMBS> {
        self.0.apply2("hypot", self.1)
    }

    fn exp(self) -> Self {
        let size = self.0.apply("exp");
        Self(size * self.1.apply("cos"), size * self.1.apply("sin"))
    }

    fn log(self) -> Self {
        Self(self.modulus().apply("log"), self.1.apply2("atan2", self.0))
    }

    fn sqrt(self) -> Self {
        let larger = ((self.modulus() + self.0.apply("abs")) / 2.0).apply("sqrt");
        let smaller = self.1.apply("abs") / (larger * 2.0);
        let sign = self.1.to_f64().signum();
        match self.0.to_f64() < 0.0 {
            true => Self(smaller, larger * sign),
            false => Self(larger, smaller * sign),
        }
    }

    fn cosh(self) -> Self {
        Self(
            self.0.apply("cosh") * self.1.apply("cos"),
            self.0.apply("sinh") * self.1.apply("sin"),
        )
    }

    fn sinh(self) -> Self {
        Self(
            self.0.apply("sinh") * self.1.apply("cos"),
            self.0.apply("cosh") * self.1.apply("sin"),
        )
    }

    fn tanh(self) -> Self {
        let Exact(x, y) = self.scale(2.0);
        let bottom = x.apply("cosh") + y.apply("cos");
        Self(x.apply("sinh") / bottom, y.apply("sin") / bottom)
    }

    fn asinh(self) -> Self {
        self.add(self.mul(self).plus(1.0).sqrt()).log()
    }

    fn acosh(self) -> Self {
        self.add(self.plus(1.0).sqrt().mul(self.plus(-1.0).sqrt()))
            .log()
    }

    fn acos(self) -> Self {
        let asin = self.times_i().asinh().over_i();
        Self(Big::pi() / 2.0 - asin.0, -asin.1)
    }

    fn atanh(self) -> Self {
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
    /// In ulps of each part. That of `cpow` is in ulps of the modulus, for each unit of
    /// `1 + |w log(z)|`.
    pub bound: f64,
}

pub fn all() -> Vec<Function> {
    let function = |name, bound, code| Function { name, code, bound };
    vec![
        function("cdiv", 4.0, complex::div),
        function("csqrt", 4.0, |z, _| complex::sqrt(z)),
        function("cexp", 4.0, |z, _| complex::exp(z)),
        function("clog", 4.0, |z, _| complex::log(z)),
        function("cpow", 4.0, complex::pow),
        function("csinh", 4.0, |z, _| complex::sinh(z)),
        function("ccosh", 4.0, |z, _| complex::cosh(z)),
        function("csin", 3.0, |z, _| complex::sin(z)),
        function("ccos", 3.0, |z, _| complex::cos(z)),
        function("ctanh", 8.0, |z, _| complex::tanh(z)),
        function("ctan", 6.0, |z, _| complex::tan(z)),
        function("casinh", 8.0, |z, _| complex::asinh(z)),
        function("casin", 6.0, |z, _| complex::asin(z)),
        function("cacosh", 8.0, |z, _| complex::acosh(z)),
        function("cacos", 8.0, |z, _| complex::acos(z)),
        function("catanh", 8.0, |z, _| complex::atanh(z)),
        function("catan", 6.0, |z, _| complex::atan(z)),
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
    pub fn error<const LIMBS: usize>(&self, z: Complex, w: Complex) -> f64 {
        let (got, z, w) = ((self.code)(z, w), Exact::<LIMBS>::of(z), Exact::of(w));
        if self.name != "cpow" {
            let Exact(re, im) = z.apply(self.name, w);
            return ulps(got.re, re, false, i64::MIN).max(ulps(got.im, im, false, i64::MIN));
        }
        let exponent = w.mul(z.log());
        if exponent.0.to_f64().abs() > 700.0 {
            return 0.0;
        }
        let exact = exponent.exp();
        let distance = Exact::of(got).scale(-1.0).add(exact).modulus();
        let ulp = Big::of(exact.modulus().binade() as f64 - 52.0).apply("exp2");
        (distance / ulp / (exponent.modulus() + 1.0))
            .to_f64()
            .min(WRONG)
    }

    pub fn sample(&self, seed: u64, count: u64) -> Worst {
        let mut rng = Rng::with_seed(seed);
        (0..count).fold(Worst::default(), |worst, _| {
            let (z, w) = (input(&mut rng), input(&mut rng));
            // 192 bits nearly always suffice. Where they cancel, the error looks large.
            let error = match self.error::<3>(z, w) {
                rough if rough <= worst.ulps => rough,
                _ => self.error::<6>(z, w),
            };
            worst.merge(Worst::at(error, z.re, z.im))
        })
    }
}
