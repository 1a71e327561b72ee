//! Complex functions, with the special values of C's Annex G.
//!
//! They work in double. Float goes through double too, which keeps each part within an ulp.

mod arithmetic;
mod exponential;
mod inverse;

pub use arithmetic::{div, mul, proj, sqrt};
pub use exponential::{cos, cosh, exp, log, pow, sin, sinh, tan, tanh};
pub use inverse::{acos, acosh, asin, asinh, atan, atanh};

#[derive(Clone, Copy, Debug)]
pub struct Complex {
    pub re: f64,
    pub im: f64,
}

impl Complex {
    pub fn new(re: f64, im: f64) -> Complex {
        Complex { re, im }
    }

    fn is_infinite(self) -> bool {
        self.re.is_infinite() || self.im.is_infinite()
    }

    fn is_finite(self) -> bool {
        self.re.is_finite() && self.im.is_finite()
    }

    /// The larger magnitude of the two parts, leaving out a NaN.
    fn size(self) -> f64 {
        self.re.abs().max(self.im.abs())
    }

    fn map(self, function: impl Fn(f64) -> f64) -> Complex {
        Complex::new(function(self.re), function(self.im))
    }

    /// For a function that is odd and real on the real axis, this turns it into its partner:
    /// `sin(z)` is `sinh(z.swap()).swap()`.
    fn swap(self) -> Complex {
        Complex::new(self.im, self.re)
    }
}
