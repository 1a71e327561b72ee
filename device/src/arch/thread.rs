//! A thread's place in its grid, as single numbers that count x fastest.

use super::{block_count, block_id, block_size, lane_count, thread_id};

/// This thread's index within its block.
#[inline]
pub fn thread_index() -> u32 {
    let ([x, y, z], [width, height, _]) = (thread_id(), block_size());
    (z * height + y) * width + x
}

/// This block's index within the grid.
#[inline]
pub fn block_index() -> u64 {
    // `array::map` would stay a loop over the stack.
    let ([x, y, z], [width, height, _]) = (block_id(), block_count());
    (u64::from(z) * u64::from(height) + u64::from(y)) * u64::from(width) + u64::from(x)
}

/// This thread's index within the grid. Kernels that run at the same time repeat these.
#[inline]
pub fn global_thread_index() -> u64 {
    block_index() * u64::from(threads_per_block()) + u64::from(thread_index())
}

/// How many threads the grid has.
#[inline]
pub fn thread_count() -> u64 {
    let [x, y, z] = block_count();
    u64::from(x) * u64::from(y) * u64::from(z) * u64::from(threads_per_block())
}

/// This warp's index within the grid.
#[inline]
pub fn wide_warp_index() -> u64 {
    let warps_per_block = threads_per_block().div_ceil(lane_count());
    block_index() * u64::from(warps_per_block) + u64::from(thread_index() / lane_count())
}

#[inline]
fn threads_per_block() -> u32 {
    let [x, y, z] = block_size();
    x * y * z
}
