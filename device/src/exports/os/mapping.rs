//! `<sys/mman.h>`.

use crate::errno::{self, EINVAL};
use crate::exports::status::zero;
use crate::os::mapping::{Pages, check_protection, create};

const FAILED: *mut u8 = usize::MAX as _;

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn mmap(
    address: *mut u8,
    len: usize,
    protection: u32,
    flags: u32,
    handle: u32,
    position: i64,
) -> *mut u8 {
    // SAFETY: POSIX's contract.
    let mapped = unsafe { create((address, len), protection, flags, (handle, position)) };
    errno::report(mapped).unwrap_or(FAILED)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn munmap(start: *mut u8, len: usize) -> i32 {
    // SAFETY: POSIX's contract.
    zero(Pages::new(start, len).and_then(|pages| unsafe { pages.unmap() }))
}

/// Nothing enforces the protection, so every page can always be read and written.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn mprotect(start: *mut u8, len: usize, protection: u32) -> i32 {
    zero(Pages::new(start, len).and(check_protection(protection)))
}

/// No mapping has anything to write.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn msync(start: *mut u8, len: usize, flags: u32) -> i32 {
    // `MS_ASYNC` or `MS_SYNC`, and perhaps `MS_INVALIDATE`.
    zero(match flags & !2 {
        0 | 1 | 4 => Pages::new(start, len).and_then(Pages::are_anonymous),
        _ => Err(EINVAL),
    })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn madvise(start: *mut u8, len: usize, advice: u32) -> i32 {
    const DISCARD: u32 = 4;
    zero(Pages::new(start, len).and_then(|pages| match advice {
        // SAFETY: that is what the advice says.
        DISCARD => unsafe { pages.discard() },
        // The others that the header has are only hints.
        0..=3 | 8 | 14 | 15 => Ok(()),
        _ => Err(EINVAL),
    }))
}

/// All its advice is only a hint. It returns the error.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn posix_madvise(start: *mut u8, len: usize, advice: u32) -> i32 {
    match Pages::new(start, len) {
        Err(error) => error,
        Ok(_) if advice > 4 => EINVAL,
        Ok(_) => 0,
    }
}
