//! The `snprintf` family.

use core::ptr::null_mut;

use super::multibyte::wcstombs;
use crate::allocator::{free, malloc};
use crate::errno::{self, E2BIG, ENOMEM};
use crate::stdio::arguments::{errno_for, inspect};
use crate::stdio::formatter::format_into;
use crate::stdio::wide::format_wide;
use crate::string::Str;
use crate::varargs::VaList;

/// Inlined into each function that takes a format, so that the linker sees whether that needs
/// `errno`.
#[inline(always)]
pub(super) fn errno_of(format: Str) -> Option<i32> {
    // SAFETY: it is a C string.
    let (format, shape) = unsafe { inspect(format.pointer()) };
    errno_for(format, shape)
}

#[inline]
unsafe fn print(to: *mut u8, size: usize, format: Str, list: VaList, errno: Option<i32>) -> i32 {
    // SAFETY: the caller's promise.
    let result = unsafe { format_into(to, size, format, list, errno) };
    errno::report(result).map_or(-1, |len| len as i32)
}

#[inline(never)]
pub(super) unsafe fn print_to_heap(
    result: *mut *mut u8,
    format: Str,
    list: VaList,
    errno: Option<i32>,
) -> i32 {
    // SAFETY: the caller passes a place for the result, and the block holds the measured text.
    unsafe {
        result.write(null_mut());
        let Ok(len) = usize::try_from(print(null_mut(), 0, format, list, errno)) else {
            return -1;
        };
        let block = malloc(len + 1).cast::<u8>();
        if block.is_null() {
            errno::set(ENOMEM);
            return -1;
        }
        result.write(block);
        print(block, len + 1, format, list, errno)
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vsnprintf(to: *mut u8, size: usize, format: Str, list: VaList) -> i32 {
    // SAFETY: C's contract.
    unsafe { print(to, size, format, list, errno_of(format)) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vsprintf(to: *mut u8, format: Str, list: VaList) -> i32 {
    // SAFETY: C's contract.
    unsafe { print(to, usize::MAX, format, list, errno_of(format)) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vasprintf(result: *mut *mut u8, format: Str, list: VaList) -> i32 {
    // SAFETY: C's contract.
    unsafe { print_to_heap(result, format, list, errno_of(format)) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn snprintf(to: *mut u8, size: usize, format: Str, list: ...) -> i32 {
    // SAFETY: C's contract.
    unsafe { print(to, size, format, VaList::of(&list), errno_of(format)) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sprintf(to: *mut u8, format: Str, list: ...) -> i32 {
    // SAFETY: C's contract.
    unsafe { print(to, usize::MAX, format, VaList::of(&list), errno_of(format)) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn asprintf(result: *mut *mut u8, format: Str, list: ...) -> i32 {
    // SAFETY: C's contract.
    unsafe { print_to_heap(result, format, VaList::of(&list), errno_of(format)) }
}

/// Gives `print` a wide format as UTF-8, with the `errno` for it. Returns its length, or -1.
///
/// # Safety
/// `format` is a wide string.
#[inline(always)]
pub(super) unsafe fn with_narrow_format(
    format: *const u32,
    print: impl FnOnce(Str, Option<i32>) -> Option<usize>,
) -> i32 {
    // SAFETY: the caller's promise; the block holds the measured format.
    unsafe {
        let Some(bytes) = wcstombs(null_mut(), format, 0).checked_add(1) else {
            return -1;
        };
        let narrow = malloc(bytes).cast::<u8>();
        if narrow.is_null() {
            errno::set(ENOMEM);
            return -1;
        }
        wcstombs(narrow, format, bytes);
        let text = Str::new(narrow);
        let len = print(text, errno_of(text));
        free(narrow.cast());
        len.map_or(-1, |len| len as i32)
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn vswprintf(
    to: *mut u32,
    size: usize,
    format: *const u32,
    list: VaList,
) -> i32 {
    // SAFETY: C's contract.
    unsafe {
        with_narrow_format(format, |format, errno| {
            let len = format_wide(to, size, format, list, errno);
            errno::report(len.and_then(|len| if len < size { Ok(len) } else { Err(E2BIG) }))
        })
    }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn swprintf(to: *mut u32, size: usize, format: *const u32, list: ...) -> i32 {
    // SAFETY: C's contract.
    unsafe { vswprintf(to, size, format, VaList::of(&list)) }
}
