//! Numbers that spread warps over the heap, so that they do not all contend for one place.

use super::memory::Heap;
use crate::arch;

/// The calling warp's *shard*, which has a current slab of each class. Runs of about 1,024 threads
/// share one.
#[inline]
pub(super) fn shard(heap: Heap) -> u32 {
    let ([x, y, _], [width, _, _]) = (arch::block_id(), arch::block_size());
    ((x.wrapping_mul(width) >> 10) + y) & (heap.0.shards - 1)
}

/// A number that tells the calling warp from those that run beside it.
#[inline]
pub(super) fn this_warp() -> u32 {
    let [x, y, z] = arch::block_id();
    hash(x << 5 ^ y << 16 ^ z << 24 ^ arch::thread_index() >> 5)
}

/// A multiplicative hash.
#[inline]
pub(super) fn hash(number: u32) -> u32 {
    let product = number.wrapping_mul(0x9e37_79b9);
    product ^ product >> 16
}

/// Turns a hash into a number below `limit`, or 0, without a division.
#[inline]
pub(super) fn scale(hash: u32, limit: u32) -> u32 {
    ((u64::from(hash) * u64::from(limit)) >> 32) as u32
}
