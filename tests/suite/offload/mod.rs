//! The ways into other compilers' programs. Each builds with its real toolchain. Code for NVIDIA
//! then runs in the simulator, under stand-ins for the runtime and the driver.

mod clang;
mod fences;
mod header;
mod nvcc;
mod openmp;
mod thread_state;
pub mod toolchains;
