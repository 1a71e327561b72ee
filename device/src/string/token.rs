//! Splitting a string in place.

#![allow(unsafe_code)]

use super::text::{Str, Unit};

/// Ends `text` at its first separator, and returns what follows that. The error is its end.
///
/// # Safety
/// `text` is a writable string.
#[inline]
pub unsafe fn cut<U: Unit>(text: *mut U, separators: Str<U>) -> Result<*mut U, *mut U> {
    // SAFETY: the caller's promise.
    unsafe {
        let end = Str::new(text)
            .rest_from(|unit| separators.has(unit))
            .pointer();
        if end.read() == U::NUL {
            return Err(end);
        }
        end.write(U::NUL);
        Ok(end.add(1))
    }
}

/// # Safety
/// `text`, or `*rest` if that is null, is a writable string or null.
#[inline]
pub unsafe fn next_token<U: Unit>(text: *mut U, separators: Str<U>, rest: *mut *mut U) -> *mut U {
    // SAFETY: the caller's promise.
    unsafe {
        let text = if text.is_null() { *rest } else { text };
        if text.is_null() {
            return text;
        }
        let token = Str::new(text).rest_from(|unit| !separators.has(unit));
        let found = token.unless_empty();
        let (Ok(next) | Err(next)) = cut(token.pointer(), separators);
        *rest = next;
        found
    }
}
