//! The exported functions, by subject.

pub mod allocations;
pub mod captures;
pub mod contexts;
pub mod copies;
pub mod devices;
pub mod events;
pub mod executables;
pub mod fills;
pub mod functions;
pub mod graphs;
pub mod launches;
pub mod modules;
pub mod nodes;
pub mod pointers;
pub mod pools;
pub mod streams;

pub const CALLS: &[&[crate::abi::Call]] = &[
    allocations::CALLS,
    captures::CALLS,
    contexts::CALLS,
    copies::CALLS,
    devices::CALLS,
    events::CALLS,
    executables::CALLS,
    fills::CALLS,
    functions::CALLS,
    graphs::CALLS,
    launches::CALLS,
    modules::CALLS,
    nodes::CALLS,
    pointers::CALLS,
    pools::CALLS,
    streams::CALLS,
];
