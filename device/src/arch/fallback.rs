//! Completes AMD's and the model's primitives with those that only NVIDIA has instructions for.

use super::Rmw;
#[cfg(gpu)]
pub use super::amdgcn::*;
#[cfg(not(gpu))]
pub use super::model::primitives::*;

#[inline]
pub fn lanes_below() -> Mask {
    (1 << lane_id()) - 1
}

#[inline]
pub fn lowest_lane(mask: Mask) -> u32 {
    mask.trailing_zeros()
}

/// One round for each distinct value.
#[inline]
pub fn match_any(mask: Mask, value: u32) -> Mask {
    let (mut unmatched, mut mine) = (mask, 0);
    while unmatched != 0 {
        let same = value == shuffle(mask, value, unmatched.trailing_zeros());
        let lanes = ballot(mask, same);
        if same {
            mine = lanes;
        }
        unmatched &= !lanes;
    }
    mine
}

/// Whether a lane that waits also stops the other lanes of its warp.
#[inline]
pub fn is_lockstep() -> bool {
    true
}

pub use load32 as peek32;

#[inline]
pub unsafe fn swap_acquire32(word: *mut u32, value: u32) -> u32 {
    // SAFETY: the caller passes a valid, aligned word.
    let old = unsafe { rmw32(word, Rmw::Swap, value) };
    fence_device();
    old
}

#[inline]
pub unsafe fn add_acquire64(word: *mut u64, operand: u64) -> u64 {
    // SAFETY: the caller passes a valid, aligned word.
    let old = unsafe { rmw64(word, Rmw::Add, operand) };
    fence_device();
    old
}

/// Only NVIDIA's assembler needs this hint.
#[inline(always)]
pub fn touch(_place: *mut u8) {}

/// Only NVIDIA's assembler needs this hint.
#[inline(always)]
pub fn keep_loop_rolled() {}
