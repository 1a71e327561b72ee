//! The `malloc` family.

use core::ptr::null_mut;

use crate::errno::{self, EINVAL, ENOMEM};
use crate::heap::Heap;

#[inline]
fn or_no_memory(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        errno::set(ENOMEM);
    }
    block
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn malloc(bytes: usize) -> *mut u8 {
    or_no_memory(Heap::attached().allocate(bytes))
}

/// A product that overflows becomes a size that no heap has.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn calloc(count: usize, size: usize) -> *mut u8 {
    or_no_memory(Heap::attached().allocate_zeroed(count.saturating_mul(size)))
}

/// As in glibc, a size of 0 frees the block and gives null.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn realloc(block: *mut u8, bytes: usize) -> *mut u8 {
    if block.is_null() {
        return malloc(bytes);
    }
    // SAFETY: C requires a live block.
    unsafe {
        if bytes == 0 {
            free(block);
            return null_mut();
        }
        or_no_memory(Heap::attached().reallocate(block, bytes))
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn reallocarray(block: *mut u8, count: usize, size: usize) -> *mut u8 {
    // SAFETY: it requires what `realloc` does.
    unsafe { realloc(block, count.saturating_mul(size)) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn free(block: *mut u8) {
    // SAFETY: C requires null or a live block.
    unsafe { Heap::attached().free(block) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn free_sized(block: *mut u8, _bytes: usize) {
    // SAFETY: it requires what `free` does.
    unsafe { free(block) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn free_aligned_sized(block: *mut u8, _alignment: usize, _bytes: usize) {
    // SAFETY: it requires what `free` does.
    unsafe { free(block) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn aligned_alloc(alignment: usize, bytes: usize) -> *mut u8 {
    if !alignment.is_power_of_two() {
        errno::set(EINVAL);
        return null_mut();
    }
    or_no_memory(Heap::attached().allocate_aligned(bytes, alignment))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn memalign(alignment: usize, bytes: usize) -> *mut u8 {
    aligned_alloc(alignment, bytes)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn posix_memalign(
    result: *mut *mut u8,
    alignment: usize,
    bytes: usize,
) -> i32 {
    if !alignment.is_power_of_two() || alignment < size_of::<*mut u8>() {
        return EINVAL;
    }
    let block = Heap::attached().allocate_aligned(bytes, alignment);
    if block.is_null() {
        return ENOMEM;
    }
    // SAFETY: POSIX requires a place for the result.
    unsafe { result.write(block) };
    0
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn malloc_usable_size(block: *mut u8) -> usize {
    if block.is_null() {
        return 0;
    }
    // SAFETY: it requires null or a live block.
    unsafe { Heap::attached().usable_size(block) }
}
