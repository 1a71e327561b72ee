//! The exported functions that only HIP has, or that differ from CUDA's, by subject.

mod devices;
mod errors;
mod graphs;
mod kernels;
mod memory;
mod registration;

pub const CALLS: &[&[gpuc_api::abi::Call]] =
    &[devices::CALLS, graphs::CALLS, kernels::CALLS, memory::CALLS];
