//! `rand` and its kin. Each thread has a generator of its own.

use crate::{random, thread_state};

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn rand() -> i32 {
    // SAFETY: the entry is this thread's own.
    unsafe { (*thread_state::rand()).draw() as i32 }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn srand(seed: u32) {
    // SAFETY: the entry is this thread's own.
    unsafe { (*thread_state::rand()).seed(seed) }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn random() -> i64 {
    rand().into()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn srandom(seed: u32) {
    srand(seed);
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn rand_r(state: &mut u32) -> i32 {
    random::draw_small(state) as i32
}
