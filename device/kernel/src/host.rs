//! Calls of the functions that the host has registered. A handler runs once for all the lanes of a
//! warp that call together with its id.

use core::fmt;

/// The largest buffer.
pub const MAX_BYTES: usize = 128 << 10;

unsafe extern "C" {
    fn gpuc_host_call(id: u32, buffer: *mut u8, size: usize) -> i32;
    fn gpuc_host_post(id: u32, buffer: *const u8, size: usize) -> i32;
}

/// The numbers are those of `<gpuc/host_call.h>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Error {
    NoHandler = -38,
    HandlerFailed = -5,
    TooLarge = -7,
}

/// Waits for the handler, which may change the buffer, and gives its result for this lane.
#[inline]
pub fn call(id: u32, buffer: &mut [u8]) -> Result<i32, Error> {
    // SAFETY: the buffer can be read and written for its length.
    checked(unsafe { gpuc_host_call(id, buffer.as_mut_ptr(), buffer.len()) })
}

/// Sends a copy of the buffer and goes on. The host reports any error but [`Error::TooLarge`].
#[inline]
pub fn post(id: u32, buffer: &[u8]) -> Result<(), Error> {
    // SAFETY: the buffer can be read for its length.
    checked(unsafe { gpuc_host_post(id, buffer.as_ptr(), buffer.len()) }).map(drop)
}

#[inline]
fn checked(result: i32) -> Result<i32, Error> {
    let mut errors = [Error::NoHandler, Error::HandlerFailed, Error::TooLarge].into_iter();
    errors
        .find(|&it| it as i32 == result)
        .map_or(Ok(result), Err)
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::NoHandler => "the host has no handler for this id",
            Self::HandlerFailed => "the host's handler has panicked",
            Self::TooLarge => "a host call's buffer is at most 128 KiB",
        })
    }
}

impl core::error::Error for Error {}
