//! The exported functions that only CUDA has, by subject.

mod devices;
mod entry_points;
mod errors;
mod libraries;
mod linker;
mod registration;

pub const CALLS: &[&[gpuc_api::abi::Call]] = &[
    devices::CALLS,
    entry_points::CALLS,
    errors::CALLS,
    libraries::CALLS,
    linker::CALLS,
    registration::CALLS,
];
