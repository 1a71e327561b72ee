//! Everything that differs between NVIDIA, AMD and the host's warp model.
//!
//! Each target's file gives the same primitives. The rest of the library uses the types built on
//! them here, and never asks which target it is on.

#![allow(unsafe_code)]

mod atomic;
pub mod float;
mod group;
pub mod hints;
mod thread;

#[cfg(target_arch = "amdgpu")]
mod amdgcn;
#[cfg(not(target_arch = "nvptx64"))]
mod fallback;
#[cfg(not(gpu))]
pub mod model;
#[cfg(target_arch = "nvptx64")]
mod nvptx;

#[cfg(not(target_arch = "nvptx64"))]
use fallback as target;
#[cfg(target_arch = "nvptx64")]
use nvptx as target;

pub use atomic::{Atomic32, Atomic64, HostVisible, HostWord};
pub use group::Group;
pub use target::{
    Mask, USUAL_CLOCK_RATE, VA_ALIGNMENT, block_count, block_id, block_size, fence_device,
    fence_sequential, fence_system, is_lockstep, is_private, keep_loop_rolled, lane_count, lane_id,
    load_word, sleep, steady_clock, thread_id, trap,
};
#[cfg(gpu)]
pub use target::{WARP_SLOTS, launch_id, warp_slot};
pub use thread::{block_index, global_thread_index, thread_count, thread_index, wide_warp_index};

/// Copies a value, and keeps the compiler from holding it in registers until now.
#[inline(always)]
pub fn from_memory<T: Clone>(value: &mut T) -> T {
    target::touch((&raw mut *value).cast());
    value.clone()
}

/// A read-modify-write on device memory. `amdgcn.ll` relies on the order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rmw {
    Add,
    And,
    Or,
    Swap,
    Max,
}
