//! The state spaces, each checked to the byte, and the generic addresses that reach them.

mod access;
mod device;
mod host;
mod local;
mod pages;
mod shared;
mod weak;

pub use access::{Access, Place, Use};
pub use device::{DeviceMemory, RegionKind};
pub use host::HostSpan;
pub use local::LocalMemory;
pub use shared::{DYNAMIC_SHARED, SharedMemory, SharedVariable};
pub use weak::{Element, Order, Scope, Step, WeakMemory};

use crate::types::Space;

/// Functions have addresses, but nothing is mapped there.
pub const FUNCTIONS: u64 = 0x10_0000_0000;
pub const FUNCTION_STRIDE: u64 = 16;
pub const VARIABLES: u64 = 0x100_0000_0000;
pub const ALLOCATIONS: u64 = 0x1000_0000_0000;

/// Each window shows a thread its own part of one space, at the same generic address for all.
const SHARED_WINDOW: u64 = 0x7f10_0000_0000;
const LOCAL_WINDOW: u64 = 0x7f20_0000_0000;
const PARAM_WINDOW: u64 = 0x7f30_0000_0000;

/// What turns an address in a space into a generic one.
#[inline]
pub fn window(space: Space) -> u64 {
    match space {
        Space::Shared => SHARED_WINDOW,
        Space::Local => LOCAL_WINDOW,
        Space::Param => PARAM_WINDOW,
        Space::Generic | Space::Global | Space::Const => 0,
    }
}

/// The window that a generic address lies in and the address within it, or else `Generic`.
#[inline]
pub fn resolve(address: u64) -> (Space, u64) {
    let offset = address & u64::from(u32::MAX);
    match address - offset {
        SHARED_WINDOW => (Space::Shared, offset),
        LOCAL_WINDOW => (Space::Local, offset),
        PARAM_WINDOW => (Space::Param, offset),
        _ => (Space::Generic, address),
    }
}

/// Fills fresh memory with bytes that depend only on the seed and on `place`.
fn fill_garbage(bytes: &mut [u8], seed: u64, place: u64) {
    fastrand::Rng::with_seed(seed ^ place.wrapping_mul(0x9e37_79b9_7f4a_7c15)).fill(bytes);
}

/// Says how an access that starts at `address` misses an object.
fn describe_miss(address: u64, start: u64, size: u64, object: &str) -> String {
    if address < start {
        format!("{} bytes before {object} ({size} bytes)", start - address)
    } else {
        format!(
            "out of bounds, at offset {} of {object} ({size} bytes)",
            address - start
        )
    }
}

/// How far an address lies outside an object.
fn distance(address: u64, start: u64, size: u64) -> u64 {
    start
        .saturating_sub(address)
        .max(address.saturating_sub(start + size))
}

/// The little-endian value of up to 8 bytes.
#[inline(always)]
pub fn read_value(bytes: &[u8]) -> u64 {
    let mut value = [0; 8];
    value[..bytes.len()].copy_from_slice(bytes);
    u64::from_le_bytes(value)
}
