//! The state spaces, each checked to the byte, and the generic addresses that reach them.

mod access;
mod bytes;
mod global;
mod local;
mod pages;
mod shared;
mod spaces;

pub use access::{Access, AccessKind, Order, Place, Scope, Space};
pub use bytes::{Buffer, Bytes};
pub use global::{ALLOCATIONS, GlobalMemory, VARIABLES};
pub use local::LocalMemory;
pub use shared::{DYNAMIC_SHARED, SharedMemory};
pub use spaces::{Cache, Spaces};

/// A variable outside any function.
#[derive(Clone)]
pub struct Variable {
    /// The linker's name for it, which may be mangled.
    pub symbol: String,
    pub space: Space,
    pub address: u64,
    pub size: u64,
}

/// The source of fresh memory's bytes. It depends only on the seed and on `place`.
fn garbage(seed: u64, place: u64) -> fastrand::Rng {
    fastrand::Rng::with_seed(seed ^ place.wrapping_mul(0x9e37_79b9_7f4a_7c15))
}

/// Says how an access that starts at `address` misses an object.
fn describe_miss(address: u64, start: u64, size: u64, object: &str) -> String {
    match address.checked_sub(start) {
        Some(offset) => format!("out of bounds, at offset {offset} of {object} ({size} bytes)"),
        None => format!("{} bytes before {object} ({size} bytes)", start - address),
    }
}

/// How far an address lies outside an object.
fn distance(address: u64, start: u64, size: u64) -> u64 {
    (start.saturating_sub(address)).max(address.saturating_sub(start + size))
}
