//! The device's heap, as an allocator.

use core::alloc::{GlobalAlloc, Layout};
use core::ffi::c_void;

/// What `malloc` aligns every block to.
const ALIGNMENT: usize = 16;

unsafe extern "C" {
    safe fn malloc(bytes: usize) -> *mut c_void;
    safe fn calloc(count: usize, size: usize) -> *mut c_void;
    safe fn aligned_alloc(alignment: usize, bytes: usize) -> *mut c_void;
    fn realloc(block: *mut c_void, bytes: usize) -> *mut c_void;
    fn free(block: *mut c_void);
}

/// `malloc` and `free`. Any thread may free what another has allocated.
pub struct Heap;

// SAFETY: each function gives null, or a block of the layout's size and alignment.
unsafe impl GlobalAlloc for Heap {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.align() <= ALIGNMENT {
            malloc(layout.size()).cast()
        } else {
            aligned_alloc(layout.align(), layout.size()).cast()
        }
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        if layout.align() <= ALIGNMENT {
            return calloc(1, layout.size()).cast();
        }
        let block = aligned_alloc(layout.align(), layout.size()).cast::<u8>();
        if !block.is_null() {
            // SAFETY: the block has this size.
            unsafe { block.write_bytes(0, layout.size()) };
        }
        block
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, _: Layout) {
        // SAFETY: the caller passes a live block of this allocator.
        unsafe { free(block.cast()) }
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, bytes: usize) -> *mut u8 {
        if layout.align() <= ALIGNMENT {
            // SAFETY: the caller passes a live block, and a size that is not zero.
            return unsafe { realloc(block.cast(), bytes).cast() };
        }
        // C's `realloc` would not keep the alignment.
        let moved = aligned_alloc(layout.align(), bytes).cast::<u8>();
        if !moved.is_null() {
            // SAFETY: both blocks are live, and hold this much.
            unsafe {
                moved.copy_from_nonoverlapping(block, bytes.min(layout.size()));
                free(block.cast());
            }
        }
        moved
    }
}
