//! The device's end of the test runner, under `<gtest/gtest.h>`, `<gpuc/test.h>` and `gpuc-test`.
//!
//! The host keeps the list of tests and decides what runs: see [`gpuc_proto::testing`].

#![allow(unsafe_code)]

mod item;
mod text;

use core::ffi::{CStr, c_char};

use bytemuck::Zeroable;
use gpuc_proto::testing::{Field, Kind, Step, Trace};
use gpuc_proto::thread_state::{TEST_TABLE, table_number};

use crate::arch::Atomic32;
use crate::link_time;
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
}

static THREADS: PerThread<Thread, { table_number(TEST_TABLE) }> = PerThread::zeroed();

/// What `RUN_ALL_TESTS` returns, once the tests have run.
static VERDICT: Atomic32 = Atomic32::new(0);

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn __gpuc_test(
    argc: i32,
    argv: Strings,
    envp: Strings,
    status: *mut u32,
    function: u64,
    argument: *mut u8,
    step: u64,
) {
    if function == 0 {
        // SAFETY: the loader takes the steps in order, on one thread.
        return unsafe {
            match Step::from_repr(step as u8) {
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
        let function = core::mem::transmute::<u64, unsafe extern "C" fn(*mut u8)>(function);
        crate::thread_local::as_thread(|| function(argument));
    }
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

/// Takes earlier readings of those two, to forget results that have been intercepted.
#[unsafe(no_mangle)]
extern "C" fn __gpuc_test_restore(results: u32, fatal_failures: u32) {
    let thread = THREADS.get();
    // SAFETY: only this thread uses the fields.
    unsafe { ((*thread).results, (*thread).fatal_failures) = (results, fatal_failures) };
}

#[unsafe(no_mangle)]
extern "C" fn __gpuc_test_argument() -> *mut u8 {
    // SAFETY: only this thread uses the field.
    unsafe { (*THREADS.get()).argument }
}

/// `InitGoogleTest`. It is not in the header, so that the linker can tell it from other uses of `argv`.
///
/// # Safety
/// `argv` has `argc` C strings.
#[unsafe(no_mangle)]
unsafe extern "C" fn __gpuc_test_take_flags(argc: &mut i32, argv: *mut *const c_char) {
    let mut kept = 0;
    // SAFETY: the caller's promise.
    unsafe {
        for index in 0..*argc as usize {
            let argument = argv.add(index).read();
            let text = CStr::from_ptr(argument).to_bytes();
            if index == 0 || !text.starts_with(b"--gtest_") && !text.starts_with(b"--gmock_") {
                argv.add(kept).write(argument);
                kept += 1;
            }
        }
        if kept < *argc as usize {
            argv.add(kept).write(core::ptr::null());
        }
    }
    *argc = kept as i32;
}

/// The linker makes `main` return after this call, and go on from there once the tests have run.
#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn __gpuc_test_pause() {
    let reads_arguments = link_time::own_arguments::is_used().into();
    // SAFETY: both texts are C strings, and the number has no bytes.
    unsafe {
        item::__gpuc_test_open(Kind::RunAll as u32, c"".as_ptr(), 0, c"".as_ptr());
        item::__gpuc_test_put(Field::Number as u32, reads_arguments, core::ptr::null(), 0);
    }
    item::__gpuc_test_close();
}

#[unsafe(no_mangle)]
extern "C" fn __gpuc_test_verdict() -> i32 {
    VERDICT.load() as i32
}
