//! The last error, and errors in words.

use std::ffi::{CStr, c_char, c_int};

use gpuc_api::abi::{LAST_ERRORS, Out, calls};
use gpuc_api::contexts::lasting_error;
use gpuc_chip::Vendor;
use gpuc_runtime::Error;

use crate::errors::{Words, words};

fn in_runtime(code: c_int, choose: fn(&Words) -> &'static CStr) -> *const c_char {
    words(code)
        .map_or(c"unrecognized error code", choose)
        .as_ptr()
}

fn in_driver(
    code: c_int,
    text: Out<*const c_char>,
    choose: fn(&Words) -> &'static CStr,
) -> gpuc_runtime::Result {
    let known = words(code).filter(|it| !it.in_driver.is_empty());
    text.set(known.map_or(std::ptr::null(), |it| choose(it).as_ptr()))?;
    Error::InvalidValue.unless(known.is_some())
}

#[unsafe(export_name = "gpuc_call_cudaGetErrorName")]
extern "C" fn error_name(code: c_int) -> *const c_char {
    in_runtime(code, |it| it.in_runtime)
}

#[unsafe(export_name = "gpuc_call_cudaGetErrorString")]
extern "C" fn error_message(code: c_int) -> *const c_char {
    in_runtime(code, |it| it.message)
}

#[unsafe(export_name = "gpuc_call_cudaGetLastError")]
extern "C" fn take_last_error() -> c_int {
    LAST_ERRORS
        .with(|it| it[Vendor::Cuda as usize].take())
        .or_else(lasting_error)
        .map_or(0, |it| it as c_int)
}

#[unsafe(export_name = "gpuc_call_cudaPeekAtLastError")]
extern "C" fn last_error() -> c_int {
    LAST_ERRORS
        .with(|it| it[Vendor::Cuda as usize].get())
        .or_else(lasting_error)
        .map_or(0, |it| it as c_int)
}

calls! {
    fn cuGetErrorName(code: i32, name: Out<*const c_char>) {
        in_driver(code, name, |it| it.in_driver)
    }
    fn cuGetErrorString(code: i32, message: Out<*const c_char>) {
        in_driver(code, message, |it| it.message)
    }
}
