//! Measures the host build of the math library against MPFR. The device gives the same bits.

pub mod complex;
pub mod error;
pub mod functions;
pub mod half;
pub mod inputs;
pub mod results;
pub mod sample;
pub mod sweep;
