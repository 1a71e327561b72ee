//! The functions that end a program, and `atexit`.

use core::ffi::c_void;

use crate::exit::{self, AT_EXIT, Handler, Handlers};
use crate::link_time;

static AT_QUICK_EXIT: Handlers = Handlers::empty();

/// Lets a handler without an argument be stored as one with an argument.
unsafe extern "C" fn call_without_argument(handler: *mut c_void) {
    // SAFETY: the argument was made from such a function.
    unsafe { core::mem::transmute::<*mut c_void, unsafe extern "C" fn()>(handler)() }
}

fn register(handlers: &Handlers, handler: Handler, argument: *mut c_void) -> i32 {
    if handlers.push(handler, argument) {
        0
    } else {
        -1
    }
}

/// Registers a static object's destructor. The compiler ignores the result, so a failure ends the
/// program.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn __cxa_atexit(
    handler: Handler,
    argument: *mut c_void,
    _module: *mut c_void,
) -> i32 {
    link_time::exit_handlers::mark();
    if !AT_EXIT.push(handler, argument) {
        let message =
            c"the program has over 8192 static objects with destructors and atexit handlers";
        // SAFETY: that is a C string.
        unsafe { exit::fatal(message.as_ptr().cast(), core::ptr::null()) }
    }
    0
}

/// Registers the destructor of a thread-local object.
#[cfg(gpu)]
#[unsafe(no_mangle)]
pub extern "C" fn __cxa_thread_atexit(
    handler: Handler,
    argument: *mut c_void,
    _: *mut c_void,
) -> i32 {
    crate::thread_local::at_exit(handler, argument);
    0
}

/// Names the module in calls of `__cxa_atexit`. There is only one.
#[cfg(gpu)]
#[unsafe(no_mangle)]
static __dso_handle: u8 = 0;

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn atexit(handler: unsafe extern "C" fn()) -> i32 {
    link_time::exit_handlers::mark();
    register(&AT_EXIT, call_without_argument, handler as _)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn at_quick_exit(handler: unsafe extern "C" fn()) -> i32 {
    register(&AT_QUICK_EXIT, call_without_argument, handler as _)
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub extern "C" fn exit(status: i32) -> ! {
    exit::exit_after(status, crate::start::clean_up)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn quick_exit(status: i32) -> ! {
    exit::exit_after(status, || AT_QUICK_EXIT.run())
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn _exit(status: i32) -> ! {
    exit::exit_now(status)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
#[allow(non_snake_case)]
pub extern "C" fn _Exit(status: i32) -> ! {
    exit::exit_now(status)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn abort() -> ! {
    #[cfg(gpu)]
    crate::signal::before_abort();
    exit::abort()
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn __assert_fail(
    expression: *const u8,
    file: *const u8,
    line: u32,
    function: *const u8,
) -> ! {
    #[cfg(gpu)]
    if crate::signal::abort_is_handled() {
        // SAFETY: `assert` passes C strings.
        unsafe { super::signal::print_assertion(expression, file, line, function) };
        abort();
    }
    // SAFETY: `assert` passes C strings.
    unsafe { exit::assertion_failed(expression, file, line, function) }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
extern "C" fn __gpuc_stack_overflow() -> ! {
    let message =
        c"stack overflow; look for endless recursion, or raise --stack or the driver's stack limit";
    // SAFETY: that is a C string.
    unsafe { exit::fatal(message.as_ptr().cast(), core::ptr::null()) }
}
