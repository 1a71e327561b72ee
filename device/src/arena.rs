//! The memory of one call's variable-length arrays and `alloca`.
//!
//! The compiler gives such a function an [`Arena`] among its variables. What does not fit in there
//! comes from the heap, a block at a time. With a checked heap everything does, so that the checks
//! see each array.

#![allow(unsafe_code)]

use core::mem::MaybeUninit;
use core::ptr::{null, null_mut};

use gpuc_proto::symbols::ARENA_LAYOUT;

use crate::exit;
use crate::heap::Heap;

const BUFFER_BYTES: u32 = 256;

#[repr(C, align(16))]
pub struct Arena {
    buffer: [MaybeUninit<u8>; BUFFER_BYTES as usize],
    /// The bytes in use, until the heap is needed. Then the buffer's size, and one more for each block.
    position: u32,
    last: *mut Header,
}

const _: () =
    assert!(size_of::<Arena>() == ARENA_LAYOUT.0 && align_of::<Arena>() == ARENA_LAYOUT.1);

/// The start of a block from the heap.
#[repr(C, align(16))]
struct Header {
    previous: *mut Header,
}

// These take pointers, as the program has pointers of its own into the buffer.

#[unsafe(no_mangle)]
unsafe extern "C" fn __gpuc_arena_open(arena: *mut Arena) {
    // SAFETY: the compiler passes its variable.
    unsafe { ((*arena).position, (*arena).last) = (0, null_mut()) };
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __gpuc_arena_mark(arena: *mut Arena) -> u32 {
    // SAFETY: the compiler passes an open arena.
    unsafe { (*arena).position }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn __gpuc_arena_allocate(
    arena: *mut Arena,
    count: usize,
    size: usize,
    alignment: usize,
) -> *mut u8 {
    let (bytes, buffer) = (count.saturating_mul(size), arena.cast::<u8>());
    // SAFETY: the compiler passes an open arena.
    unsafe {
        let position = (*arena).position as usize;
        let start =
            position + (buffer.addr().wrapping_add(position).wrapping_neg() & (alignment - 1));
        let end = start.saturating_add(bytes);
        if end <= BUFFER_BYTES as usize && !Heap::attached().is_checked() {
            (*arena).position = end as u32;
            return buffer.add(start);
        }
        let offset = alignment.max(size_of::<Header>());
        let block = allocate_block(bytes.saturating_add(offset), offset);
        (*block).previous = (*arena).last;
        (*arena).last = block;
        (*arena).position = (*arena).position.max(BUFFER_BYTES) + 1;
        block.cast::<u8>().add(offset)
    }
}

#[inline(never)]
fn allocate_block(bytes: usize, alignment: usize) -> *mut Header {
    let block = match alignment == align_of::<Header>() {
        true => Heap::attached().allocate(bytes),
        false => Heap::attached().allocate_aligned(bytes, alignment),
    };
    if block.is_null() {
        let message = c"a variable-length array or alloca does not fit in the heap; check its length, or raise the heap's size";
        // SAFETY: that is a C string.
        unsafe { exit::fatal(message.as_ptr().cast(), null()) }
    }
    block.cast()
}

/// Frees all that has been allocated since `mark`.
#[unsafe(no_mangle)]
unsafe extern "C" fn __gpuc_arena_release(arena: *mut Arena, mark: u32) {
    // SAFETY: the compiler passes an open arena, whose position counts the blocks of its list.
    unsafe {
        for _ in mark.max(BUFFER_BYTES)..(*arena).position {
            let block = (*arena).last;
            (*arena).last = (*block).previous;
            Heap::attached().free(block.cast());
        }
        (*arena).position = (*arena).position.min(mark);
    }
}
