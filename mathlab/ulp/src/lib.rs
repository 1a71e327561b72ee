//! Measures the host build of the math library against MPFR. The device gives the same bits.
//!
//! The modules, from the bottom up: the `inputs`; the `special` functions' exact values; the lists of
//! `functions` and of their `half` forms; the `error` of one result; the meters `sample`, `runs`,
//! `sweep` and `complex`; and the saved `results`.

pub mod complex;
pub mod error;
pub mod functions;
pub mod half;
pub mod inputs;
pub mod results;
pub mod runs;
pub mod sample;
mod special;
pub mod sweep;
