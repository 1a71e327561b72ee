//! The ways into other compilers' programs. Each builds with its real toolchain. Code for NVIDIA
//! then runs in the simulator, on its `libcudart` and `libcuda`.

mod clang;
mod fences;
mod header;
mod header_names;
mod nvcc;
mod openmp;
mod posix;
mod thread_state;
pub mod toolchains;
