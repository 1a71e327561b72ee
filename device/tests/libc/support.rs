//! What the families share.

use std::ffi::CStr;

use fastrand::Rng;
use gpuc::exports::locale::{newlocale, uselocale};
use gpuc::locale::Locale;
use gpuc::string::Str;

pub const MILLION: usize = 1_000_000;

pub fn pick<T: Copy>(rng: &mut Rng, items: &[T]) -> T {
    items[rng.usize(..items.len())]
}

/// Fewer than `most` parts, joined.
pub fn jumble(rng: &mut Rng, parts: &[&str], most: usize) -> String {
    (0..rng.usize(..most)).map(|_| pick(rng, parts)).collect()
}

/// The string at a pointer that a test knows to be terminated.
pub fn text<T>(start: *const T) -> Str<'static> {
    unsafe { Str::new(start.cast()) }
}

pub fn bytes<T>(start: *const T) -> Vec<u8> {
    unsafe { CStr::from_ptr(start.cast()) }.to_bytes().to_vec()
}

/// A pointer into a buffer as an index, so that results in two copies of it can be compared.
pub fn offset<T, U>(found: *const T, start: *const U) -> Option<usize> {
    (!found.is_null()).then(|| found.addr() - start.addr())
}

/// The result of a call of ours, and what it did to `errno`.
pub fn ours<T>(call: impl FnOnce() -> T) -> (T, i32) {
    with_errno(gpuc::errno::location(), call)
}

/// The same for a call of glibc's.
pub fn glibc<T>(call: impl FnOnce() -> T) -> (T, i32) {
    with_errno(unsafe { libc::__errno_location() }, call)
}

fn with_errno<T>(errno: *mut i32, call: impl FnOnce() -> T) -> (T, i32) {
    unsafe { errno.write(0) };
    (call(), unsafe { errno.read() })
}

/// The bytes of a `va_list` of 64-bit arguments.
pub fn list(arguments: &[u64]) -> gpuc::varargs::VaList {
    gpuc::varargs::VaList::new(arguments.as_ptr().cast())
}

/// Puts the calling thread in `C.UTF-8`, in glibc and here.
pub fn use_utf8() {
    let theirs = unsafe {
        libc::newlocale(
            libc::LC_CTYPE_MASK,
            c"C.UTF-8".as_ptr(),
            std::ptr::null_mut(),
        )
    };
    assert!(!theirs.is_null(), "these tests need the C.UTF-8 locale");
    unsafe { libc::uselocale(theirs) };
    uselocale(newlocale(
        libc::LC_CTYPE_MASK,
        Some(c"C.UTF-8".into()),
        Locale::NULL,
    ));
}

/// With its NUL.
pub fn wide(text: &str) -> Vec<i32> {
    text.chars().map(|wide| wide as i32).chain([0]).collect()
}
