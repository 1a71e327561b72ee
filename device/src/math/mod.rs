//! The math library.
//!
//! Outside [`fast`], every step is an IEEE operation with one defined result: add, multiply, FMA,
//! divide, square root or a conversion. That is why each target gives the same bits.
//! `docs/math-figures.md` has the measured errors.

mod angle;
#[rustfmt::skip]
mod coefficients;
pub mod complex;
pub mod correctly_rounded;
mod erf;
pub mod exact;
mod exp;
pub mod fast;
mod float;
mod gamma;
pub mod half;
mod hyperbolic;
pub mod int128;
mod inverse_trig;
mod log;
pub mod narrow;
mod pair;
mod pow;
mod roots;
mod series;
mod trig;

pub use erf::{erf, erfc, erfinv};
pub use exp::{exp, exp2, exp2m1, exp10, exp10m1, expm1};
pub use float::{Float, fma};
pub use gamma::{lgamma, tgamma};
pub use hyperbolic::{acosh, asinh, atanh, cosh, sinh, tanh};
pub use inverse_trig::{acos, acospi, asin, asinpi, atan, atan2, atan2pi, atanpi};
pub use log::{log, log1p, log2, log2p1, log10, log10p1};
pub use pow::{pow, powi};
pub use roots::{cbrt, hypot, rsqrt, sqrt};
pub use trig::{cos, cospi, sin, sincos, sincospi, sinpi, tan, tanpi};
