//! The three kernels of a program: constructors, `main` and destructors.

#![allow(unsafe_code)]

use crate::arch::{Atomic32, Rmw};
use crate::exit::AT_EXIT;
use crate::heap::Heap;
use crate::{link_time, thread_local};

pub type Strings = *const *const u8;

// The linker writes these from the program's `main` and its lists of constructors and destructors.
unsafe extern "C" {
    fn __gpuc_call_main(argc: i32, argv: Strings, envp: Strings) -> i32;
    fn __gpuc_call_constructors(argc: i32, argv: Strings, envp: Strings);
    fn __gpuc_call_destructors();
}

#[unsafe(no_mangle)]
static __gpuc_protocol: u32 = gpuc_proto::VERSION;

#[unsafe(no_mangle)]
static mut environ: Strings = core::ptr::null();

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn __gpuc_init(argc: i32, argv: Strings, envp: Strings, _: *mut u32) {
    // SAFETY: the loader runs this once, on one thread, before anything else.
    unsafe { set_up(argc, argv, envp) }
}

#[unsafe(no_mangle)]
unsafe extern "gpu-kernel" fn __gpuc_start(
    argc: i32,
    argv: Strings,
    envp: Strings,
    status: *mut u32,
) {
    // SAFETY: the loader passes these.
    unsafe { run_main(argc, argv, envp, status) }
}

#[unsafe(no_mangle)]
extern "gpu-kernel" fn __gpuc_fini(_: i32, _: Strings, _: Strings, _: *mut u32) {
    clean_up();
}

/// # Safety
/// One thread calls this once, before anything else, with the program's arguments and environment.
#[inline(always)]
pub unsafe fn set_up(argc: i32, argv: Strings, envp: Strings) {
    thread_local::start_first_thread();
    // SAFETY: the caller's promise.
    unsafe {
        environ = envp;
        __gpuc_call_constructors(argc, argv, envp);
    }
}

/// # Safety
/// These are the program's arguments and environment, and a word of device memory.
#[inline(always)]
pub unsafe fn run_main(argc: i32, argv: Strings, envp: Strings, status: *mut u32) {
    // SAFETY: the caller's promise.
    let result = thread_local::as_thread(|| unsafe { __gpuc_call_main(argc, argv, envp) });
    if result != 0 {
        // SAFETY: the same.
        unsafe { Atomic32::at(status as u64) }.fetch(Rmw::Or, result as u32);
    }
}

/// What `exit` does before it ends the program. One thread may call this.
pub fn clean_up() {
    static DESTRUCTORS_STARTED: Atomic32 = Atomic32::new(0);

    thread_local::run_exit_handlers();
    if link_time::exit_handlers::is_used() {
        AT_EXIT.run();
    }
    // A destructor may call `exit`.
    if DESTRUCTORS_STARTED.load() == 0 {
        DESTRUCTORS_STARTED.store(1);
        // SAFETY: the program is ending, and this runs once.
        unsafe { __gpuc_call_destructors() };
    }
    if link_time::files::is_used() {
        crate::file::table::flush_all(true);
    }
    // Last, so that the library's own buffers are not taken for leaks.
    if let Some(heap) = Heap::if_used() {
        heap.finish();
    }
}
