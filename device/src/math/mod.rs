//! The math library.
//!
//! Outside [`fast`], every step is an IEEE operation with one defined result: add, multiply, FMA,
//! divide, square root or a conversion. That is why each target gives the same bits, although on NVIDIA
//! some reciprocals and roots are written out, in `arch/float/refined.rs`.
//! `docs/math-figures.md` has the measured errors.
//!
//! `gpuc_math_table` lists the functions, and `mathlab/fit` says how to ask for a polynomial.

#![allow(
    clippy::approx_constant,
    clippy::excessive_precision,
    reason = "the tables are generated"
)]

mod angle;
mod bessel;
mod bessel_i;
mod bessel_n;
mod bessel_near;
mod bessel_tables;
pub mod complex;
#[rustfmt::skip]
mod constants;
pub mod correctly_rounded;
mod erf;
mod erfc;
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

pub use bessel::*;
pub use bessel_i::*;
pub use bessel_n::*;
pub use erf::*;
pub use erfc::*;
pub use exp::*;
pub use float::{Float, fma};
pub use gamma::*;
pub use hyperbolic::*;
pub use inverse_trig::*;
pub use log::*;
pub use pow::*;
pub use roots::*;
pub use trig::*;
