//! The locks that a program takes in one call and gives back in another.
//!
//! A `word` names the thread that holds it, and `mutex` and `once` are built on that. Where a
//! wave's lanes run in lockstep, one that waited for another would wait for ever. So the linker
//! makes them take `turns`, and `deadlock` ends the program in the cases that this cannot help.

#![allow(unsafe_code)]

mod deadlock;
pub mod mutex;
pub mod once;
pub mod turns;
mod word;

pub use word::Word;
