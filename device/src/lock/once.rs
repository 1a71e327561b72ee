//! Running a function once. Its thread holds the flag as a lock meanwhile.

use super::word::{self, Word};
use crate::arch;

/// libc++ tests for this value itself.
const DONE: u64 = u64::MAX;

#[inline(always)]
pub fn run(flag: &Word, function: impl FnOnce()) {
    if flag.value() != DONE && __gpuc_once_begin(flag) == 0 {
        function();
        __gpuc_once_end(flag);
    }
    // Acquires from the fence in `Word::leave`.
    arch::fence_device();
}

/// Returns 0 to the one thread that is to run the function, and 1 to the others once it has.
#[cfg_attr(gpu, unsafe(no_mangle))]
#[inline(never)]
extern "C" fn __gpuc_once_begin(flag: &Word) -> i32 {
    while !flag.try_take() {
        flag.wait_until(|value| value == 0 || value == DONE);
        if flag.value() == DONE {
            return 1;
        }
    }
    word::count(1);
    0
}

#[cfg_attr(gpu, unsafe(no_mangle))]
#[inline(never)]
extern "C" fn __gpuc_once_end(flag: &Word) {
    flag.leave(DONE);
    word::count(-1);
}
