//! The three kernels of a program: constructors, `main` and destructors.

#![allow(unsafe_code)]

use crate::arch::{self, Atomic32, Rmw};
use crate::exit::{self, AT_EXIT};
use crate::heap::Heap;
use crate::{kept, link_time, thread_local};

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
    // With one argument or none, there is nothing to move.
    let needs_copy = link_time::moving_arguments::is_used() && argc > 2 && arch::thread_count() > 1;
    let argv = if needs_copy {
        // SAFETY: the caller's promise.
        unsafe { copy_of(argc, argv) }
    } else {
        argv
    };
    // SAFETY: the same.
    let result = thread_local::as_thread(|| unsafe { __gpuc_call_main(argc, argv, envp) });
    if result != 0 {
        // SAFETY: the same.
        unsafe { Atomic32::at(status as u64) }.fetch(Rmw::Or, result as u32);
    }
}

/// A list for the calling thread alone.
///
/// # Safety
/// `argv` has `argc` strings and a null pointer.
#[inline(never)]
unsafe fn copy_of(argc: i32, argv: Strings) -> Strings {
    let len = argc as usize + 1;
    // SAFETY: the caller's promise, the copy has room, and the message is a C string.
    unsafe {
        let Some(copy) = kept::allocate::<*const u8>(len) else {
            let message =
                c"the heap has no room for the copy of argv that each thread needs for getopt";
            exit::fatal(message.as_ptr().cast(), core::ptr::null())
        };
        (0..len).for_each(|index| copy.add(index).write(argv.add(index).read()));
        copy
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
        if link_time::kept_blocks::is_used() && heap.is_checked() && arch::thread_count() == 1 {
            // SAFETY: the program has ended, and no other thread runs.
            unsafe { kept::free_all() };
        }
        heap.finish();
    }
}
