//! The last error, and errors in words. None of these changes the last error, except by taking it.

use std::ffi::{CStr, c_char, c_int};

use gpuc_api::abi::{Caller, LAST_ERRORS, LAST_OF_HIP, Out};
use gpuc_api::contexts::lasting_error;
use gpuc_chip::Vendor;
use gpuc_runtime::Error;

use crate::errors::{Words, words};
use crate::release::Release;

const UNKNOWN: c_int = 999;

fn in_words(code: c_int, choose: fn(&Words) -> &'static CStr) -> *const c_char {
    choose(words(code).or(words(UNKNOWN)).expect("it is listed")).as_ptr()
}

fn give(code: c_int, text: Out<*const c_char>, choose: fn(&Words) -> &'static CStr) -> c_int {
    let given = text.set(in_words(code, choose));
    status(
        given
            .and(Error::InvalidValue.unless(words(code).is_some()))
            .err(),
    )
}

fn status(error: Option<Error>) -> c_int {
    error.map_or(0, |it| it as c_int)
}

/// Before HIP 7, a call that succeeds also clears it.
#[unsafe(export_name = "gpuc_call_hipPeekAtLastError")]
extern "C" fn last_error() -> c_int {
    if Release::get() < Release::Seven {
        return status(LAST_OF_HIP.get());
    }
    let last = LAST_ERRORS.with(|it| it[Vendor::Hip as usize].get());
    status(last.or_else(|| Caller::within("hipPeekAtLastError", false, lasting_error)))
}

#[unsafe(export_name = "gpuc_call_hipGetLastError")]
extern "C" fn take_last_error() -> c_int {
    let error = last_error();
    LAST_OF_HIP.set(None);
    LAST_ERRORS.with(|it| it[Vendor::Hip as usize].set(None));
    error
}

#[unsafe(export_name = "gpuc_call_hipExtGetLastError")]
extern "C" fn take_last_status() -> c_int {
    status(LAST_OF_HIP.take())
}

#[unsafe(export_name = "gpuc_call_hipGetErrorName")]
extern "C" fn error_name(code: c_int) -> *const c_char {
    in_words(code, |it| it.name)
}

#[unsafe(export_name = "gpuc_call_hipGetErrorString")]
extern "C" fn error_message(code: c_int) -> *const c_char {
    in_words(code, |it| it.message)
}

#[unsafe(export_name = "gpuc_call_hipDrvGetErrorName")]
extern "C" fn give_name(code: c_int, name: Out<*const c_char>) -> c_int {
    give(code, name, |it| it.name)
}

#[unsafe(export_name = "gpuc_call_hipDrvGetErrorString")]
extern "C" fn give_message(code: c_int, message: Out<*const c_char>) -> c_int {
    give(code, message, |it| it.message)
}
