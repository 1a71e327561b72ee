//! What device code and the host server must agree on.

#![no_std]

pub mod format;
