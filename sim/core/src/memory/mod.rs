//! The state spaces, each checked to the byte, and the generic addresses that reach them.

mod access;
mod blocks;
mod bytes;
mod causes;
mod global;
mod local;
mod offsets;
mod pages;
mod shared;
mod spaces;
mod storage;
mod wave_stack;

pub use access::{Access, AccessKind, Order, Place, Scope, Space};
pub use blocks::{ALIASES, Call};
pub use bytes::{Buffer, Bytes};
pub use causes::CauseKey;
pub use global::{ALLOCATIONS, GlobalMemory, Sharing, VARIABLES};
pub use local::LocalMemory;
pub use offsets::Pattern;
pub use shared::{DYNAMIC_SHARED, SharedMemory};
pub use spaces::{Cache, Footprint, Located, Spaces};
pub use storage::{Fresh, Storage};
pub use wave_stack::{WORD, WaveStack};

/// A variable outside any function.
#[derive(Clone)]
pub struct Variable {
    /// The linker's name for it, which may be mangled.
    pub symbol: String,
    pub space: Space,
    pub address: u64,
    pub size: u64,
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
