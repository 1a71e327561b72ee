//! From code that a vendor has decoded to kernels that can run.

mod library;
mod module;

pub use library::{Kernel, Library};
pub use module::{Function, Module};
