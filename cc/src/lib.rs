//! The compiler driver, and the build of the device library.

pub mod toolchain;
