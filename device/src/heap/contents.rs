//! Filling and copying blocks, 16 bytes at a time since every block is aligned to that.

#![allow(unsafe_code)]

type Chunk = u128;

/// # Safety
/// `block` is aligned to 16 and has `bytes` bytes.
#[inline]
pub(super) unsafe fn zero(block: *mut u8, bytes: usize) {
    let chunks = bytes / size_of::<Chunk>();
    // SAFETY: the caller's promise.
    unsafe {
        for index in 0..chunks {
            block.cast::<Chunk>().add(index).write(0);
        }
        for index in chunks * size_of::<Chunk>()..bytes {
            block.add(index).write(0);
        }
    }
}

/// # Safety
/// The blocks are different, are aligned to 16 and have `bytes` bytes.
#[inline]
pub(super) unsafe fn copy(to: *mut u8, from: *const u8, bytes: usize) {
    use core::mem::MaybeUninit;

    let chunks = bytes / size_of::<Chunk>();
    // SAFETY: the caller's promise. Bytes that were never written are copied as they are.
    unsafe {
        for index in 0..chunks {
            let chunk = from.cast::<MaybeUninit<Chunk>>().add(index).read();
            to.cast::<MaybeUninit<Chunk>>().add(index).write(chunk);
        }
        for index in chunks * size_of::<Chunk>()..bytes {
            let byte = from.cast::<MaybeUninit<u8>>().add(index).read();
            to.cast::<MaybeUninit<u8>>().add(index).write(byte);
        }
    }
}
