//! The device's end of the test runner, under `<gtest/gtest.h>`, `<gpuc/test.h>` and `gpuc-test`.
//!
//! The host keeps the list of tests and decides what runs: see [`gpuc_proto::testing`].

#![allow(unsafe_code)]

mod item;
mod text;

use bytemuck::Zeroable;
use gpuc_proto::testing::{Kind, Step, Trace};
use gpuc_proto::thread_state::{TEST_TABLE, table_number};

use crate::arch::{self, Atomic32, Group};
use crate::per_thread::PerThread;
use crate::start::{self, Strings};

/// What a thread knows about the test that it is running.
#[derive(Clone, Copy, Zeroable)]
struct Thread {
    argument: *mut u8,
    /// The innermost `SCOPED_TRACE`.
    trace: *const Trace,
    /// A bit for each [`Kind`] of result that it has had.
    results: u32,
    fatal_failures: u32,
    /// The last launch that it has come to the end of. The rest of its block reads this.
    finished: u32,
}

static THREADS: PerThread<Thread, { table_number(TEST_TABLE) }> = PerThread::zeroed();

/// What `RUN_ALL_TESTS` returns, once the tests have run.
static VERDICT: Atomic32 = Atomic32::new(0);

const ENDS_EARLY: u32 = 1 << Kind::FatalFailure as u32 | 1 << Kind::Skip as u32;

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn __gpuc_test(
    argc: i32,
    argv: Strings,
    envp: Strings,
    status: *mut u32,
    function: u64,
    argument: *mut u8,
    launch: u64,
) {
    if function == 0 {
        // SAFETY: the loader takes the steps in order, on one thread.
        return unsafe {
            match Step::from_repr(launch as u8) {
                Some(Step::Init) => start::set_up(argc, argv, envp),
                Some(Step::Main) => start::run_main(argc, argv, envp, status),
                Some(Step::Fini) => start::clean_up(),
                _ => VERDICT.store(argument as u32),
            }
        };
    }
    let thread = THREADS.get();
    // SAFETY: only this thread uses these fields, and the image has declared the function.
    unsafe {
        (*thread).argument = argument;
        (*thread).trace = core::ptr::null();
        (*thread).results = 0;
        core::mem::transmute::<u64, unsafe extern "C" fn(*mut u8)>(function)(argument);
    }
    finished(thread).store(launch as u32);
    // Where lanes share a program counter, all must have stored before any waits.
    Group::active().sync();
    if __gpuc_test_results() & ENDS_EARLY != 0 {
        wait_for_block(launch as u32);
    }
}

/// Keeps a thread that has ended early from exiting. A barrier or a shuffle ignores an exited thread,
/// so the others would go on with garbage, and their failures would hide the first. Instead they wait
/// there until the host ends the test.
fn wait_for_block(launch: u32) {
    let first = arch::global_thread_index() - u64::from(arch::thread_index());
    let threads: u32 = arch::block_size().into_iter().product();
    for index in first..first + u64::from(threads) {
        while finished(THREADS.of(index)).load() != launch {
            arch::sleep(1 << 12);
        }
    }
}

fn finished(thread: *mut Thread) -> &'static Atomic32 {
    // SAFETY: the table is device memory, and this field is only used atomically.
    unsafe { Atomic32::at(&raw mut (*thread).finished as u64) }
}

#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn __gpuc_test_results() -> u32 {
    // SAFETY: only this thread uses the field.
    unsafe { (*THREADS.get()).results }
}

/// A running count. Callers only compare two readings.
#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn __gpuc_test_fatal_failures() -> u32 {
    // SAFETY: only this thread uses the field.
    unsafe { (*THREADS.get()).fatal_failures }
}

#[unsafe(no_mangle)]
extern "C" fn __gpuc_test_argument() -> *mut u8 {
    // SAFETY: only this thread uses the field.
    unsafe { (*THREADS.get()).argument }
}

/// The linker makes `main` return after this call, and go on from there once the tests have run.
#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn __gpuc_test_pause() {
    // SAFETY: both texts are C strings.
    unsafe { item::__gpuc_test_open(Kind::RunAll as u32, c"".as_ptr(), 0, c"".as_ptr()) };
    item::__gpuc_test_close();
}

#[unsafe(no_mangle)]
extern "C" fn __gpuc_test_verdict() -> i32 {
    VERDICT.load() as i32
}
