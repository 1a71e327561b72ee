//! The string functions of `<wchar.h>`.

use super::memory::{address, memcpy, memmove, range};
use crate::string::text::{Bounded, Str, Unit, copy_padded, difference, duplicate, put};
use crate::string::token::next_token;

type Wide<'a> = Str<'a, i32>;

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wcslen(text: Wide) -> usize {
    text.units().len()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wcsnlen(text: *const i32, limit: usize) -> usize {
    // SAFETY: C's contract.
    unsafe { i32::length(text, limit) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wcscpy(to: *mut i32, from: Wide) -> *mut i32 {
    // SAFETY: C's contract.
    unsafe { put(to, from.units()) };
    to
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wcsncpy(to: *mut i32, from: *const i32, len: usize) -> *mut i32 {
    // SAFETY: C's contract.
    unsafe { copy_padded(to, from, len) };
    to
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wcscat(to: *mut i32, from: Wide) -> *mut i32 {
    // SAFETY: C's contract.
    unsafe { wcsncat(to, from.pointer(), usize::MAX) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wcsncat(to: *mut i32, from: *const i32, limit: usize) -> *mut i32 {
    // SAFETY: C's contract.
    unsafe {
        put(
            to.add(wcslen(Str::new(to))),
            Bounded::new(from, limit).units(),
        )
    };
    to
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wcsdup(text: Wide) -> *mut i32 {
    duplicate(text.units())
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wcscmp(left: Wide, right: Wide) -> i32 {
    difference(left, right).signum() as i32
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wcsncmp(left: *const i32, right: *const i32, limit: usize) -> i32 {
    // SAFETY: C's contract.
    unsafe { difference(Bounded::new(left, limit), Bounded::new(right, limit)).signum() as i32 }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wcscoll(left: Wide, right: Wide) -> i32 {
    wcscmp(left, right)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wcsxfrm(to: *mut i32, from: Wide, size: usize) -> usize {
    let len = wcslen(from);
    // SAFETY: C's contract.
    unsafe { wmemcpy(to, from.pointer(), size.min(len + 1)) };
    len
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wcschr(text: Wide, wanted: i32) -> *mut i32 {
    let stop = text.rest_from(|unit| unit == wanted);
    if wanted == 0 {
        stop.pointer()
    } else {
        stop.unless_empty()
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wcsrchr(text: Wide, wanted: i32) -> *mut i32 {
    text.last_of(wanted)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wcsspn(text: Wide, set: Wide) -> usize {
    text.span(set, true)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wcscspn(text: Wide, set: Wide) -> usize {
    text.span(set, false)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wcspbrk(text: Wide, set: Wide) -> *mut i32 {
    text.rest_from(|unit| set.has(unit)).unless_empty()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn wcsstr(text: Wide, needle: Wide) -> *mut i32 {
    text.search(needle, |unit| unit)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wcstok(text: *mut i32, separators: Wide, rest: *mut *mut i32) -> *mut i32 {
    // SAFETY: C's contract.
    unsafe { next_token(text, separators, rest) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wmemcpy(to: *mut i32, from: *const i32, len: usize) -> *mut i32 {
    // SAFETY: C's contract.
    unsafe { memcpy(to.cast(), from.cast(), 4 * len).cast() }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wmemmove(to: *mut i32, from: *const i32, len: usize) -> *mut i32 {
    // SAFETY: C's contract.
    unsafe { memmove(to.cast(), from.cast(), 4 * len).cast() }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wmemset(to: *mut i32, unit: i32, len: usize) -> *mut i32 {
    // SAFETY: C's contract.
    (0..len).for_each(|at| unsafe { to.add(at).write(unit) });
    to
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wmemcmp(left: *const i32, right: *const i32, len: usize) -> i32 {
    // SAFETY: C's contract.
    unsafe { range(left, len).cmp(range(right, len)) as i32 }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn wmemchr(start: *const i32, wanted: i32, len: usize) -> *mut i32 {
    // SAFETY: C's contract, which covers the units up to the first match.
    address(
        start,
        (0..len).find(|&at| unsafe { start.add(at).read() } == wanted),
    )
}
