//! Generates `device/src/math/coefficients.rs`. It does not depend on the library, so it still
//! builds when that file is missing a table.

mod minimax;
pub mod mpfr;
mod render;
mod tables;

pub use render::source;
