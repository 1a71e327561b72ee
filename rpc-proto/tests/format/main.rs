//! The format engine against the host's glibc.

mod call;
mod cases;
mod random;
