//! The C library's host build against the host's glibc: a million seeded cases for each family.

#![allow(unsafe_code)]
#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each block calls C functions on buffers that the test has just made"
)]

mod calendar;
mod ctype;
mod memory;
mod number;
mod scanf;
mod sprintf;
mod stdlib;
mod string;
mod support;
mod wide;
