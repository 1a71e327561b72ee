//! The life of each thread's block of thread-local variables, which the linker lays out.
//!
//! The first thread of a grid is a host's main thread. Its block is a variable of the program, which
//! lasts from the constructors to `exit`. Every other thread has an entry of a table, which lasts for
//! one `main` or one test.

#![allow(unsafe_code)]

use core::ffi::c_void;
use core::ptr::{null, null_mut};

use gpuc_proto::thread_state::LocalTable;

use crate::exit::{self, Handler};
use crate::heap::Heap;
use crate::{arch, link_time};

struct ExitHandler {
    handler: Handler,
    argument: *mut c_void,
    earlier: *mut ExitHandler,
}

#[thread_local]
static mut LAST_HANDLER: *mut ExitHandler = null_mut();

#[unsafe(no_mangle)]
extern "C" fn __gpuc_locals_find(
    locals: &LocalTable,
    first: u64,
    bytes: u64,
    alignment: u64,
) -> *mut u8 {
    // The first thread needs no entry, which leaves room to align the others.
    let start = (locals.table.address + alignment - 1) & !(alignment - 1);
    (arch::global_thread_index().checked_sub(1)).map_or(first, |index| start + index * bytes) as _
}

/// Gives a block its initial values, on the first thread alone or on all the others.
#[unsafe(no_mangle)]
unsafe extern "C" fn __gpuc_locals_fill(
    is_for_first: u32,
    block: *mut u64,
    values: *const u64,
    copied: usize,
    words: usize,
) {
    if (arch::global_thread_index() == 0) == (is_for_first != 0) {
        // SAFETY: the linker passes the calling thread's block, and the lengths.
        unsafe {
            block.copy_from_nonoverlapping(values, copied);
            block.add(copied).write_bytes(0, words - copied);
        }
    }
}

/// The linker replaces each call. It is weak so that the optimiser keeps them until then.
#[unsafe(no_mangle)]
#[linkage = "weak"]
#[inline(never)]
extern "C" fn __gpuc_locals_start(_is_for_first: u32) {}

#[inline(always)]
pub fn start_first_thread() {
    __gpuc_locals_start(1);
}

/// Runs the whole of what one launch has a thread do.
#[inline(always)]
pub fn as_thread<T>(work: impl FnOnce() -> T) -> T {
    __gpuc_locals_start(0);
    let result = work();
    if has_exit_handlers() && arch::global_thread_index() != 0 {
        run_exit_handlers();
    }
    result
}

#[inline(always)]
fn has_exit_handlers() -> bool {
    link_time::thread_exit_handlers::is_used() && !link_time::foreign_linker::is_used()
}

/// Has `handler` called when this thread ends, before those that were registered earlier.
pub fn at_exit(handler: Handler, argument: *mut c_void) {
    link_time::thread_exit_handlers::mark();
    let new = Heap::attached()
        .allocate(size_of::<ExitHandler>())
        .cast::<ExitHandler>();
    // SAFETY: the message is a C string, the block is new, and the list is this thread's own.
    unsafe {
        if new.is_null() {
            let message = c"the heap has no room to note a thread-local object's destructor";
            exit::fatal(message.as_ptr().cast(), null());
        }
        new.write(ExitHandler {
            handler,
            argument,
            earlier: LAST_HANDLER,
        });
        LAST_HANDLER = new;
    }
}

/// Runs the calling thread's handlers, also those that a handler adds.
#[inline(always)]
pub fn run_exit_handlers() {
    if has_exit_handlers() {
        empty_the_list();
    }
}

/// Not inlined, so that no access to the list is moved to where a program without one would keep it.
#[inline(never)]
fn empty_the_list() {
    // SAFETY: the list is this thread's own, and `at_exit` has made its entries.
    unsafe {
        while !LAST_HANDLER.is_null() {
            let entry = LAST_HANDLER.read();
            Heap::attached().free(LAST_HANDLER.cast());
            LAST_HANDLER = entry.earlier;
            (entry.handler)(entry.argument);
        }
    }
}
