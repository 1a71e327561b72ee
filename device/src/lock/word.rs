//! A word that is zero, or the identity of the one thread that holds it.

use core::sync::atomic::AtomicU64;
use core::sync::atomic::Ordering::Relaxed;

use super::deadlock::Wait;
use crate::arch;
use crate::thread_state::{self, identity};

const FIRST_SLEEP: u32 = 128;
const LONGEST_SLEEP: u32 = 1 << 15;
const MOST_POLLS: u32 = 64;

/// The program chooses where it is, which may be in shared memory or on a stack. So it is one of
/// Rust's atomics, which take any address, and not one of `arch`'s.
#[repr(transparent)]
pub struct Word(AtomicU64);

impl Word {
    pub const fn free() -> Self {
        Self(AtomicU64::new(0))
    }

    #[inline]
    pub fn value(&self) -> u64 {
        self.0.load(Relaxed)
    }

    #[inline]
    pub fn is_mine(&self) -> bool {
        self.value() == identity()
    }

    #[inline]
    pub(super) fn try_take(&self) -> bool {
        let swap = || self.0.compare_exchange(0, identity(), Relaxed, Relaxed);
        let is_taken = self.value() == 0 && swap().is_ok();
        if is_taken {
            // Acquires from the fence in `leave`.
            arch::fence_device();
        }
        is_taken
    }

    /// Returns once `is_over` holds for the value, or ends the program if it never can.
    #[inline]
    pub(super) fn wait_until(&self, is_over: impl Fn(u64) -> bool) {
        let (mut sleep, mut wait) = (FIRST_SLEEP, Wait::default());
        while let Some(holder) = Some(self.value()).filter(|&value| !is_over(value)) {
            if sleep == LONGEST_SLEEP {
                wait.check(holder, &self.0);
            }
            arch::sleep(sleep);
            sleep = (2 * sleep).min(LONGEST_SLEEP);
        }
    }

    /// After a try has failed: whether to try again, for which it has slept.
    ///
    /// In `std::lock` and its like, two threads each hold one lock, try the other's, and start over.
    /// Lanes keep in step, and would do that for ever. So the lower one keeps trying for a while.
    #[inline]
    pub(super) fn outlasts_holder(&self, polls: &mut u32) -> bool {
        // SAFETY: the entry is this thread's own.
        let holds_another = unsafe { (*thread_state::locks()).held } > 0;
        let is_higher = (1..=identity()).contains(&self.value());
        *polls += 1;
        let tries_again = holds_another && !is_higher && *polls <= MOST_POLLS;
        if tries_again {
            arch::sleep(FIRST_SLEEP);
        }
        tries_again
    }

    #[inline]
    pub(super) fn leave(&self, value: u64) {
        // Releases to the fence of the next thread that takes it, or that finds this value.
        arch::fence_device();
        self.0.store(value, Relaxed);
    }
}

/// Notes that the calling thread holds one lock more, or one less.
#[inline]
pub(super) fn count(change: i32) {
    // SAFETY: the entry is this thread's own.
    let held = unsafe { &mut (*thread_state::locks()).held };
    *held = held.wrapping_add(change);
}
