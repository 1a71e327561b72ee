//! `<errno.h>`.

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn __errno_location() -> *mut i32 {
    crate::errno::location()
}
