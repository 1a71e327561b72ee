//! Writes the numbers of each `Table` in `device/src/math`, from the comments on it:
//!
//! ```text
//! /// `sin(r) = r + r^3 * P(z)`, where `r = sqrt(z)`.
//! #[rustfmt::skip]
//! const SIN: Table = Table {
//!     // 3 terms on [0, 0.7875^2]
//!     single: &[],
//!     // 6 terms, 1 paired, on [0, 0.7875^2]
//!     double: &[],
//! };
//! ```
//!
//! The doc comment's first [`formula`] in backticks is an equation that is linear in the polynomial
//! `P`. Each later equation defines a name. The error is relative to the left side, or to a later
//! formula that is no equation. A *paired* coefficient is written as two parts, and the lowest are
//! paired first. The highest may be *short*, as in "10 terms, 4 short": a double whose low word is
//! zero fits in a GPU's instruction, and any other takes two more to load. A constant's comment is like "`pi/2`, in 3 parts".
//!
//! This crate does not depend on the library, so it still builds while a table is empty. Its
//! modules, from the bottom up: `mpfr`, `special`, `formula`, `minimax` and `tables`.

pub mod formula;
mod minimax;
pub mod mpfr;
pub mod special;
mod tables;

pub use tables::{refit, sources};
