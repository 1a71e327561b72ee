//! The `mem` functions.

use core::{ptr, slice};

use crate::arch::Group;
use crate::string::copy::{Share, copy_forward, copy_overlapping, copy_share, fill, fill_share};
use crate::string::{scan, search};

/// C lets an empty range start at null, and Rust does not.
///
/// # Safety
/// `len` units are readable.
#[inline]
pub(crate) unsafe fn range<'a, U>(start: *const U, len: usize) -> &'a [U] {
    if len == 0 {
        return &[];
    }
    // SAFETY: the caller's promise.
    unsafe { slice::from_raw_parts(start, len) }
}

#[inline]
pub(crate) fn address<U>(start: *const U, index: Option<usize>) -> *mut U {
    index.map_or(ptr::null_mut(), |index| {
        start.wrapping_add(index).cast_mut()
    })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn memcpy(to: *mut u8, from: *const u8, len: usize) -> *mut u8 {
    // SAFETY: C's contract.
    unsafe { copy_forward(to, from, len) };
    to
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn mempcpy(to: *mut u8, from: *const u8, len: usize) -> *mut u8 {
    // SAFETY: C's contract.
    unsafe { memcpy(to, from, len).add(len) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn memmove(to: *mut u8, from: *const u8, len: usize) -> *mut u8 {
    // SAFETY: C's contract.
    unsafe { copy_overlapping(to, from, len) };
    to
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn bcopy(from: *const u8, to: *mut u8, len: usize) {
    // SAFETY: C's contract.
    unsafe { copy_overlapping(to, from, len) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn memccpy(to: *mut u8, from: *const u8, stop: i32, len: usize) -> *mut u8 {
    // SAFETY: C's contract, which covers the bytes up to `stop`.
    unsafe {
        let at = scan::position(from, stop as u8, false, len);
        let end = mempcpy(to, from, len.min(at + 1));
        if at < len { end } else { ptr::null_mut() }
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn memset(to: *mut u8, byte: i32, len: usize) -> *mut u8 {
    // SAFETY: C's contract.
    unsafe { fill(to, byte as u8, len) };
    to
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn memset_explicit(to: *mut u8, byte: i32, len: usize) -> *mut u8 {
    for at in 0..len {
        // SAFETY: C's contract.
        unsafe { to.add(at).write_volatile(byte as u8) };
    }
    to
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn bzero(to: *mut u8, len: usize) {
    // SAFETY: C's contract.
    unsafe { memset(to, 0, len) };
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn explicit_bzero(to: *mut u8, len: usize) {
    // SAFETY: C's contract.
    unsafe { memset_explicit(to, 0, len) };
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn memcmp(left: *const u8, right: *const u8, len: usize) -> i32 {
    // SAFETY: C's contract.
    unsafe { scan::compare(range(left, len), range(right, len)) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn bcmp(left: *const u8, right: *const u8, len: usize) -> i32 {
    // SAFETY: C's contract.
    unsafe { memcmp(left, right, len) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn memchr(start: *const u8, byte: i32, len: usize) -> *mut u8 {
    // SAFETY: C's contract, which covers the bytes up to the first match.
    let at = unsafe { scan::position(start, byte as u8, false, len) };
    address(start, (at < len).then_some(at))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn memrchr(start: *const u8, byte: i32, len: usize) -> *mut u8 {
    // SAFETY: C's contract.
    let bytes = unsafe { range(start, len) };
    address(start, bytes.iter().rposition(|&own| own == byte as u8))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn memmem(
    start: *const u8,
    len: usize,
    needle: *const u8,
    needle_len: usize,
) -> *mut u8 {
    // SAFETY: C's contract.
    let (bytes, needle) = unsafe { (range(start, len), range(needle, needle_len)) };
    address(start, search::find(|_| bytes, needle, |byte| byte))
}

/// Collective over `lanes`, which all pass the same arguments.
#[inline(never)]
#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn gpuc_warp_memcpy(
    lanes: u64,
    to: *mut u8,
    from: *const u8,
    len: usize,
) -> *mut u8 {
    let group = Group::from_mask(lanes as _);
    group.sync();
    // SAFETY: `memcpy`'s contract, for memory that every lane can reach.
    unsafe { copy_share(to, from, len, Share::of(group)) };
    group.sync();
    to
}

/// Collective over `lanes`, which all pass the same arguments.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn gpuc_warp_memset(
    lanes: u64,
    to: *mut u8,
    byte: i32,
    len: usize,
) -> *mut u8 {
    let group = Group::from_mask(lanes as _);
    group.sync();
    // SAFETY: `memset`'s contract, for memory that every lane can reach.
    unsafe { fill_share(to, byte as u8, len, Share::of(group)) };
    group.sync();
    to
}

/// The largest power of two that the address is a multiple of; zero for null.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn memalignment(pointer: *const u8) -> usize {
    pointer.addr() & pointer.addr().wrapping_neg()
}
