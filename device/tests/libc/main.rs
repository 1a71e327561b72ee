//! The C library's host build against the host's glibc: up to a million seeded cases for each family.

#![allow(unsafe_code)]
#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each block calls C functions on buffers that the test has just made"
)]

mod calendar;
mod ctype;
mod getopt;
mod memory;
mod names;
mod number;
mod scanf;
mod search;
mod sprintf;
mod stdlib;
mod string;
mod support;
mod wide;
