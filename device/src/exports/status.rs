//! How C functions report failure.

use crate::errno;

pub(super) const EOF: i32 = -1;

/// 0 for success, and otherwise -1.
#[inline]
pub(super) fn status<T>(outcome: Option<T>) -> i32 {
    outcome.map_or(EOF, |_| 0)
}

/// 0, or -1 with `errno` set.
#[inline]
pub(super) fn zero<T>(result: Result<T, i32>) -> i32 {
    status(errno::report(result))
}

/// A descriptor or some flags, or -1 with `errno` set.
#[inline]
pub(super) fn number(result: Result<u32, i32>) -> i32 {
    errno::report(result).map_or(-1, u32::cast_signed)
}

/// A count of bytes, or -1 with `errno` set.
#[inline]
pub(super) fn size(result: Result<usize, i32>) -> isize {
    errno::report(result).map_or(-1, usize::cast_signed)
}

/// An address, or null with `errno` set.
#[inline]
pub(super) fn pointer<T>(result: Result<*mut T, i32>) -> *mut T {
    errno::report(result).unwrap_or(core::ptr::null_mut())
}
