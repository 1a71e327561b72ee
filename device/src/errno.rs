//! `errno`, which is per thread and costs nothing in a program that never reads it.

#![allow(unsafe_code)]

pub use gpuc_proto::errno::*;
#[cfg(gpu)]
use gpuc_proto::thread_state::{ERRNO_TABLE, table_number};

use crate::link_time;
#[cfg(gpu)]
use crate::per_thread::PerThread;

#[cfg(gpu)]
static TABLE: PerThread<i32, { table_number(ERRNO_TABLE) }> = PerThread::zeroed();

// Tests run side by side, each on a host thread of its own.
#[cfg(not(gpu))]
std::thread_local!(static ERRNO: core::cell::Cell<i32> = const { core::cell::Cell::new(0) });

/// The calling thread's `errno`, for code that may read it.
#[inline]
pub fn location() -> *mut i32 {
    link_time::errno::mark();
    #[cfg(gpu)]
    return TABLE.get();
    #[cfg(not(gpu))]
    return ERRNO.with(core::cell::Cell::as_ptr);
}

/// The calling thread's `errno`, unless the program does without one.
#[inline]
pub fn get() -> Option<i32> {
    #[cfg(gpu)]
    return link_time::errno::is_used()
        .then(|| TABLE.get_if_attached())?
        // SAFETY: the entry is the calling thread's own.
        .map(|entry| unsafe { entry.read() });
    #[cfg(not(gpu))]
    return Some(ERRNO.get());
}

#[inline]
pub fn set(value: i32) {
    // Where the host has made no room for it, nothing can read it.
    #[cfg(gpu)]
    if link_time::errno::is_used()
        && let Some(entry) = TABLE.get_if_attached()
    {
        // SAFETY: the entry is the calling thread's own.
        unsafe { entry.write(value) }
    }
    #[cfg(not(gpu))]
    ERRNO.set(value);
}

/// The value of a call that went well. After one that did not, `errno` says why.
#[inline]
pub fn report<T>(result: Result<T, i32>) -> Option<T> {
    result.map_err(set).ok()
}

/// Cleans up after a failure, whose `errno` stays.
#[inline]
pub fn preserve<T>(clean_up: impl FnOnce() -> T) {
    let cause = get();
    clean_up();
    cause.into_iter().for_each(set);
}
