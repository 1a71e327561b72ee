//! libatomic's functions, for objects that no instruction can change in one step.
//!
//! Each takes a lock that the object's address chooses, and is sequentially consistent among the
//! device's threads.

use core::ptr::{null, null_mut};

use crate::arch::Atomic32;
use crate::brief_lock::locked;

const LOCK_COUNT: usize = 1024;
/// Objects that start within one such span share a lock.
const SPAN_BYTES: usize = 16;

static LOCKS: [Atomic32; LOCK_COUNT] = [const { Atomic32::new(0) }; LOCK_COUNT];

/// Stores `new` unless it is null or the object differs from `expected`, if that is given. The old
/// value goes to `old`, unless that is null or the value was `expected`. Returns whether the object
/// was as expected.
#[inline(never)]
unsafe fn update(
    size: usize,
    object: *mut u8,
    expected: *const u8,
    new: *const u8,
    old: *mut u8,
) -> bool {
    let mut is_equal = true;
    // SAFETY: each pointer that is not null is to `size` bytes.
    locked(&LOCKS[object.addr() / SPAN_BYTES % LOCK_COUNT], || unsafe {
        is_equal = expected.is_null()
            || (0..size).all(|at| object.add(at).read() == expected.add(at).read());
        // A byte at a time, because `new` and `old` may be the same.
        for at in 0..size {
            let before = object.add(at).read();
            if is_equal && !new.is_null() {
                object.add(at).write(new.add(at).read());
            }
            // Once the object is published, `expected` may belong to another thread.
            if !old.is_null() && (expected.is_null() || !is_equal) {
                old.add(at).write(before);
            }
        }
    });
    is_equal
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn __atomic_load(size: usize, object: *mut u8, result: *mut u8, _order: i32) {
    // SAFETY: the compiler passes objects of that size.
    unsafe { update(size, object, null(), null(), result) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn __atomic_store(size: usize, object: *mut u8, new: *const u8, _order: i32) {
    // SAFETY: the compiler passes objects of that size.
    unsafe { update(size, object, null(), new, null_mut()) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn __atomic_exchange(
    size: usize,
    object: *mut u8,
    new: *const u8,
    result: *mut u8,
    _order: i32,
) {
    // SAFETY: the compiler passes objects of that size.
    unsafe { update(size, object, null(), new, result) };
}

#[unsafe(no_mangle)]
pub unsafe extern "C" fn __atomic_compare_exchange(
    size: usize,
    object: *mut u8,
    expected: *mut u8,
    new: *const u8,
    _success: i32,
    _failure: i32,
) -> bool {
    // SAFETY: the compiler passes objects of that size.
    unsafe { update(size, object, expected, new, expected) }
}

/// A null `object` stands for one that is aligned as its type is.
#[unsafe(no_mangle)]
pub extern "C" fn __atomic_is_lock_free(size: usize, object: *const u8) -> bool {
    matches!(size, 1 | 2 | 4 | 8) && object.addr().is_multiple_of(size)
}
