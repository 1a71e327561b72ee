//! A lock that is taken and given back within one call of the library.

use crate::arch::{self, Atomic32, Group};

/// Runs `body` once, with `lock` held.
#[inline(always)]
pub fn locked(lock: &Atomic32, mut body: impl FnMut()) {
    let (group, mut is_done) = (Group::active(), false);
    // A lane gives the lock back before the vote, so none waits for one of its own wave.
    while !group.all(is_done) {
        if !is_done && lock.load() == 0 && lock.compare_swap(0, 1) == 0 {
            // Each fence pairs with the other, and with those of the program's own atomics.
            arch::fence_sequential();
            body();
            arch::fence_sequential();
            lock.store(0);
            is_done = true;
        }
    }
}
