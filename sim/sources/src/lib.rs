//! What the simulator's front ends share to describe a module's sources.
//!
//! From the bottom up: `note` reads the hints that belong to no instruction, and `table` gathers those
//! and the positions.

mod note;
mod table;

pub use note::{Note, string_length, unescape};
pub use table::Table;
