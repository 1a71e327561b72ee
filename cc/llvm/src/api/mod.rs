//! The part of LLVM's C API that gpuc uses. A test compares all of it with LLVM's own headers.
//!
//! The library is loaded at run time, so that gpuc's own tools build before there is any LLVM.

mod functions;
mod types;

pub use functions::*;
pub use types::*;

#[cfg(test)]
mod tests;
