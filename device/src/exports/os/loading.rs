//! `<dlfcn.h>`. A program is linked as a whole, so each call fails, as it does in a static program.
//!
//! They exist because libraries with optional plug-ins name them, and can do without.

use core::ffi::{c_char, c_void};
use core::ptr::{null, null_mut};

use crate::thread_state;

#[inline]
fn fail<T>(result: T) -> T {
    // SAFETY: it is the calling thread's own.
    unsafe { thread_state::dlerror().write(1) };
    result
}

export! {
    dlopen(_path: *const c_char, _flags: i32) -> *mut c_void = fail(null_mut());
    dlsym(_library: *mut c_void, _name: *const c_char) -> *mut c_void = fail(null_mut());
    dlclose(_library: *mut c_void) -> i32 = fail(-1);
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn dlerror() -> *const c_char {
    // SAFETY: it is the calling thread's own.
    match unsafe { thread_state::dlerror().replace(0) } {
        0 => null(),
        _ => c"a GPU program cannot load libraries or look up symbols; link the code in".as_ptr(),
    }
}
