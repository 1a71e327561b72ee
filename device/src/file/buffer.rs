//! Where a stream's buffer comes from.
//!
//! A program that allocates nothing else does without the allocator, which is a third of its code.
//! There all buffers have one size, and each handle has its own place in the heap's memory.

use crate::heap::Heap;
use crate::link_time;

/// A size that the heap allocates without waste.
pub(super) const DEFAULT_BYTES: u32 = 8 << 10;

/// A program that calls this gets the allocator.
#[inline(always)]
pub(super) fn allow_any_size() {
    link_time::heap::mark();
}

/// Null if there is no room.
#[inline]
pub(super) fn allocate(handle: u32, bytes: u32) -> *mut u8 {
    match allocator() {
        Some(heap) => heap.allocate(bytes as usize),
        None => Heap::fixed_block(handle, DEFAULT_BYTES),
    }
}

/// # Safety
/// `buffer` is null, or has come from [`allocate`] and is not used again.
#[inline]
pub(super) unsafe fn free(buffer: *mut u8) {
    if let Some(heap) = allocator() {
        // SAFETY: the caller's promise.
        unsafe { heap.free(buffer) };
    }
}

#[inline(always)]
fn allocator() -> Option<Heap<'static>> {
    // A host program may load other modules, which share the heap.
    if link_time::offload::is_used() {
        return Some(Heap::attached());
    }
    Heap::if_used()
}
