//! The `str` functions.

use core::ptr;

use gpuc_proto::format::error_text::{describe, known_message};

use super::memory::mempcpy;
use crate::errno::{EINVAL, ERANGE};
use crate::locale::Locale;
use crate::string::scan;
use crate::string::text::{Bounded, Str, Unit, copy_padded, difference, duplicate, put};
use crate::string::token::{cut, next_token};
use crate::thread_state;

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strlen(text: Str) -> usize {
    text.units().len()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strnlen(text: *const u8, limit: usize) -> usize {
    // SAFETY: C's contract.
    unsafe { u8::length(text, limit) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strnlen_s(text: *const u8, limit: usize) -> usize {
    // SAFETY: C's contract.
    unsafe { strnlen(text, if text.is_null() { 0 } else { limit }) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn stpcpy(to: *mut u8, from: Str) -> *mut u8 {
    // SAFETY: C's contract.
    unsafe { put(to, from.units()) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strcpy(to: *mut u8, from: Str) -> *mut u8 {
    // SAFETY: C's contract.
    unsafe { stpcpy(to, from) };
    to
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn stpncpy(to: *mut u8, from: *const u8, len: usize) -> *mut u8 {
    // SAFETY: C's contract.
    unsafe { copy_padded(to, from, len) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strncpy(to: *mut u8, from: *const u8, len: usize) -> *mut u8 {
    // SAFETY: C's contract.
    unsafe { copy_padded(to, from, len) };
    to
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strlcpy(to: *mut u8, from: Str, size: usize) -> usize {
    let from = from.units();
    if let Some(room) = size.checked_sub(1) {
        // SAFETY: C's contract.
        unsafe { put(to, from.get(..room).unwrap_or(from)) };
    }
    from.len()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strcat(to: *mut u8, from: Str) -> *mut u8 {
    // SAFETY: C's contract.
    unsafe { strncat(to, from.pointer(), usize::MAX) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strncat(to: *mut u8, from: *const u8, limit: usize) -> *mut u8 {
    // SAFETY: C's contract.
    unsafe {
        put(
            to.add(strlen(Str::new(to))),
            Bounded::new(from, limit).units(),
        )
    };
    to
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strlcat(to: *mut u8, from: Str, size: usize) -> usize {
    // SAFETY: `to` has `size` bytes.
    unsafe {
        let used = strnlen(to, size);
        used + strlcpy(to.add(used), from, size - used)
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strdup(text: Str) -> *mut u8 {
    duplicate(text.units())
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strndup(text: *const u8, limit: usize) -> *mut u8 {
    // SAFETY: C's contract.
    unsafe { duplicate(Bounded::new(text, limit).units()) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strcmp(left: Str, right: Str) -> i32 {
    difference(left, right) as i32
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strncmp(left: *const u8, right: *const u8, limit: usize) -> i32 {
    // SAFETY: C's contract.
    unsafe { difference(Bounded::new(left, limit), Bounded::new(right, limit)) as i32 }
}

#[inline]
fn lower(byte: u8) -> u8 {
    byte.to_ascii_lowercase()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strcasecmp(left: Str, right: Str) -> i32 {
    difference(left.map(lower), right.map(lower)) as i32
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strncasecmp(left: *const u8, right: *const u8, limit: usize) -> i32 {
    // SAFETY: C's contract.
    let (left, right) = unsafe { (Bounded::new(left, limit), Bounded::new(right, limit)) };
    difference(left.map(lower), right.map(lower)) as i32
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strxfrm(to: *mut u8, from: Str, size: usize) -> usize {
    let len = strlen(from);
    // SAFETY: C's contract.
    unsafe { mempcpy(to, from.pointer(), size.min(len + 1)) };
    len
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strxfrm_l(to: *mut u8, from: Str, size: usize, _: Locale) -> usize {
    // SAFETY: C's contract.
    unsafe { strxfrm(to, from, size) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strchrnul(text: Str, byte: i32) -> *mut u8 {
    // SAFETY: the search stops at the NUL.
    unsafe {
        text.pointer()
            .add(scan::position(text.pointer(), byte as u8, true, usize::MAX))
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strchr(text: Str, byte: i32) -> *mut u8 {
    let stop = strchrnul(text, byte);
    // SAFETY: that is a byte of the string, or its NUL.
    if unsafe { stop.read() } == byte as u8 {
        stop
    } else {
        ptr::null_mut()
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strrchr(text: Str, byte: i32) -> *mut u8 {
    text.last_of(byte as u8)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strspn(text: Str, set: Str) -> usize {
    text.span(set, true)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strcspn(text: Str, set: Str) -> usize {
    text.span(set, false)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strpbrk(text: Str, set: Str) -> *mut u8 {
    text.rest_from(|byte| set.has(byte)).unless_empty()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strstr(text: Str, needle: Str) -> *mut u8 {
    text.search(needle, |byte| byte)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strcasestr(text: Str, needle: Str) -> *mut u8 {
    text.search(needle, lower)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn ffsll(bits: i64) -> i32 {
    if bits == 0 {
        0
    } else {
        bits.trailing_zeros() as i32 + 1
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strtok_r(text: *mut u8, separators: Str, rest: *mut *mut u8) -> *mut u8 {
    // SAFETY: C's contract.
    unsafe { next_token(text, separators, rest) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strtok(text: *mut u8, separators: Str) -> *mut u8 {
    // SAFETY: C's contract; the position is this thread's own.
    unsafe { next_token(text, separators, thread_state::strtok()) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strsep(rest: &mut *mut u8, separators: Str) -> *mut u8 {
    let token = *rest;
    if !token.is_null() {
        // SAFETY: BSD's contract: it is a writable string.
        *rest = unsafe { cut(token, separators) }.unwrap_or(ptr::null_mut());
    }
    token
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn strerror(number: i32) -> *const u8 {
    // SAFETY: the buffer is this thread's own.
    describe(number, unsafe { &mut *thread_state::strerror() })
        .as_ptr()
        .cast()
}

/// The POSIX form, which returns an error number.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn strerror_r(number: i32, to: *mut u8, size: usize) -> i32 {
    // SAFETY: C's contract.
    let len = unsafe { strlcpy(to, describe(number, &mut [0; 32]).into(), size) };
    if known_message(number).is_none() {
        EINVAL
    } else if len >= size {
        ERANGE
    } else {
        0
    }
}

/// The GNU form, which returns the text and uses the buffer only for an unknown number.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn __gpuc_gnu_strerror_r(number: i32, to: *mut u8, size: usize) -> *const u8 {
    if let Some(message) = known_message(number) {
        return message.as_ptr().cast();
    }
    // SAFETY: C's contract.
    unsafe { strerror_r(number, to, size) };
    to
}

export! {
    strcoll(left: Str, right: Str) -> i32 = strcmp(left, right);
    strcoll_l(left: Str, right: Str, _: Locale) -> i32 = strcmp(left, right);
    index(text: Str, byte: i32) -> *mut u8 = strchr(text, byte);
    rindex(text: Str, byte: i32) -> *mut u8 = strrchr(text, byte);
    ffs(bits: i32) -> i32 = ffsll(bits.into());
    ffsl(bits: i64) -> i32 = ffsll(bits);
}
