//! The lock of `flockfile`, which a thread can hold over many calls.
//!
//! In a program that uses it, each call on a stream takes it too. Any other program does without.

use gpuc_proto::system::MAX_HANDLES;

use crate::link_time;
use crate::lock::mutex::{__gpuc_lock_mutex, __gpuc_unlock_mutex, Mutex, RECURSIVE};

/// Stands for a handle, where a call must not wait for a stream's owner.
pub(super) const NO_STREAM: u32 = 2 * MAX_HANDLES;

/// For the host's handles, for those of memory streams, and for [`NO_STREAM`].
static LOCKS: [Mutex; NO_STREAM as usize + 1] = [const { Mutex::unlocked() }; _];

#[inline(always)]
fn is_used() -> bool {
    link_time::locking_files::is_used() && !link_time::foreign_linker::is_used()
}

#[inline(always)]
fn mutex(handle: u32) -> &'static Mutex {
    &LOCKS[handle.min(NO_STREAM) as usize]
}

/// Returns 0 if it has got the lock.
#[inline(always)]
pub fn lock(handle: u32, waits: bool) -> i32 {
    link_time::locking_files::mark();
    link_time::locks::mark();
    __gpuc_lock_mutex(mutex(handle), RECURSIVE, waits)
}

/// Returns 0 if the calling thread held the lock.
#[inline(always)]
pub fn unlock(handle: u32) -> i32 {
    __gpuc_unlock_mutex(mutex(handle), RECURSIVE)
}

/// A stream can be closed while it is locked, and its handle then goes to another.
#[inline(always)]
pub fn forget(handle: u32) {
    while is_used() && unlock(handle) == 0 {}
}

/// Owns a stream for as long as it lives.
pub struct Owner(u32);

impl Owner {
    #[inline(always)]
    pub fn of(handle: u32) -> Self {
        if is_used() {
            __gpuc_lock_mutex(mutex(handle), RECURSIVE, true);
        }
        Self(handle)
    }
}

impl Drop for Owner {
    #[inline(always)]
    fn drop(&mut self) {
        if is_used() {
            unlock(self.0);
        }
    }
}
