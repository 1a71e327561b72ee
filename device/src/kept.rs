//! Blocks of the heap that the library keeps until the program ends, since the program may point
//! into them until then.

#![allow(unsafe_code)]

use core::ffi::c_void;

use crate::allocator::{free, malloc};
use crate::arch::{Atomic64, Rmw};
use crate::link_time;

/// The latest block. Each starts with the address of the one before it.
static LATEST: Atomic64 = Atomic64::new(0);

/// Room for `len` values that need no more alignment than a pointer. `None` if the heap is full.
#[inline]
pub fn allocate<T>(len: usize) -> Option<*mut T> {
    link_time::kept_blocks::mark();
    let block = malloc(size_of::<u64>() + len * size_of::<T>()).cast::<u64>();
    // SAFETY: the block starts with room for the address.
    (!block.is_null()).then(|| unsafe {
        block.write(LATEST.fetch(Rmw::Swap, block as u64));
        block.add(1).cast()
    })
}

/// Frees them all, so that none is taken for a leak of the program's.
///
/// # Safety
/// No other thread is running, and the program has ended.
pub unsafe fn free_all() {
    let mut next = LATEST.fetch(Rmw::Swap, 0);
    while next != 0 {
        let block = next as *mut u64;
        // SAFETY: `allocate` has made the list.
        unsafe {
            next = block.read();
            free(block.cast::<c_void>());
        }
    }
}
