//! What no front end shows yet, through one that is made for these tests.

mod assembler;
mod wide_warps;
mod workers;
