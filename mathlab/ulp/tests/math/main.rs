//! The host build of the math library, against MPFR and the host's C library.

mod accuracy;
mod coefficients;
mod complex;
mod conversions;
mod exact;
mod half;
mod host;
mod rounding;
