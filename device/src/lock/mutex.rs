//! A mutex of any of POSIX's kinds.

use core::cell::Cell;

use super::word::{self, Word};
use crate::errno::{EBUSY, EDEADLK, EPERM};

pub const NORMAL: i32 = 0;
pub const RECURSIVE: i32 = 1;
pub const ERROR_CHECKING: i32 = 2;

#[repr(C)]
pub struct Mutex {
    pub word: Word,
    /// How many times more than once the holder has locked it.
    depth: Cell<u64>,
}

// SAFETY: only the holder uses `depth`.
unsafe impl Sync for Mutex {}

impl Mutex {
    pub const fn unlocked() -> Self {
        Self {
            word: Word::free(),
            depth: Cell::new(0),
        }
    }
}

/// Returns 0 or an `errno`. The linker takes each call that returns 0 for one more lock held.
#[cfg_attr(gpu, unsafe(no_mangle))]
#[inline(never)]
pub extern "C" fn __gpuc_lock_mutex(mutex: &Mutex, kind: i32, waits: bool) -> i32 {
    match kind {
        RECURSIVE if mutex.word.is_mine() => mutex.depth.set(mutex.depth.get() + 1),
        ERROR_CHECKING if waits && mutex.word.is_mine() => return EDEADLK,
        _ => {
            let mut polls = 0;
            while !mutex.word.try_take() {
                if waits {
                    mutex.word.wait_until(|holder| holder == 0);
                } else if !mutex.word.outlasts_holder(&mut polls) {
                    return EBUSY;
                }
            }
        }
    }
    word::count(1);
    0
}

/// Returns 0 or an `errno`. As in glibc, any thread can unlock a mutex of the normal kind.
#[cfg_attr(gpu, unsafe(no_mangle))]
#[inline(never)]
pub extern "C" fn __gpuc_unlock_mutex(mutex: &Mutex, kind: i32) -> i32 {
    if kind != NORMAL && !mutex.word.is_mine() {
        return EPERM;
    }
    match kind {
        RECURSIVE if mutex.depth.get() != 0 => mutex.depth.set(mutex.depth.get() - 1),
        _ => mutex.word.leave(0),
    }
    word::count(-1);
    0
}
