//! Finds the compilers that gpuc builds with, and fetches pinned ones where none matches.
//!
//! The modules, from the bottom up: `environment`, `files` and `process` use the system, and
//! `prefix` is the layout of gpuc's own install; `installer`, `cache`, `debian` and `pypi` fetch
//! packages; and `llvm`, `libcxx`, `gmock`, `rust`, `cuda`, `offload`, `openmp` and `csmith` each
//! find their own tools.

mod cache;
mod csmith;
mod cuda;
mod debian;
mod environment;
pub mod files;
mod gmock;
mod installer;
mod libcxx;
mod llvm;
mod offload;
mod openmp;
mod prefix;
mod process;
mod pypi;
mod rust;

pub use cache::{fetch, fill_once};
pub use csmith::Csmith;
pub use cuda::Cuda;
pub use debian::fetch as fetch_from_debian;
pub use gmock::install_gmock;
pub use libcxx::Libcxx;
pub use llvm::{LLVM_MAJOR, Llvm};
pub use offload::{Hip, OffloadClang, nvrtc};
pub use openmp::OpenMp;
pub use prefix::Prefix;
pub use process::output_of;
pub use rust::Rust;
