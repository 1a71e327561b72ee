//! The `rand` family. Each thread has a generator of its own.

use gpuc_proto::message::Opcode;
use gpuc_proto::thread_state::Report;

use crate::arch::{Atomic32, Group};
use crate::rpc::Client;
use crate::{random, thread_state};

/// Whether any thread whose generator ends with it has called `srand`: zero, `SEEDED` and then
/// `WARNED`.
static SEEDING: Atomic32 = Atomic32::new(0);
const SEEDED: u32 = 1;
const WARNED: u32 = 2;

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn rand() -> i32 {
    // SAFETY: the entry is this thread's own.
    let generator = unsafe { &mut *thread_state::rand() };
    if thread_state::rand_ends_with_thread() && !generator.is_seeded() && SEEDING.load() == SEEDED {
        warn_of_lost_seed();
    }
    generator.draw() as i32
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn srand(seed: u32) {
    if thread_state::rand_ends_with_thread() && SEEDING.load() == 0 {
        SEEDING.compare_swap(0, SEEDED);
    }
    // SAFETY: the entry is this thread's own.
    unsafe { (*thread_state::rand()).seed(seed) }
}

/// A program that seeds in one kernel and draws in the next would get the same numbers everywhere.
#[cold]
#[inline(never)]
fn warn_of_lost_seed() {
    if SEEDING.compare_swap(SEEDED, WARNED) == SEEDED {
        let report = Report::NoSeed as u32;
        Client::attached().send(Group::alone(), Opcode::ThreadState, report, &[]);
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn rand_r(state: &mut u32) -> i32 {
    random::draw_small(state) as i32
}

export! {
    random() -> i64 = rand().into();
    srandom(seed: u32) = srand(seed);
}
