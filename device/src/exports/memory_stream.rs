//! `fmemopen` and `open_memstream`.

use gpuc_proto::system::{REGULAR, open};

use super::file::install;
use crate::allocator::{free, malloc};
use crate::errno::{self, EINVAL, ENOMEM};
use crate::file::File;
use crate::file::memory::{self, Kind};
use crate::file::mode::Mode;
use crate::string::{Str, Unit};

/// A block of the heap that holds an empty string. The error is an `errno`.
fn empty_text(size: usize) -> Result<*mut u8, i32> {
    let block = malloc(size.max(1)).cast::<u8>();
    // SAFETY: the block is new, and not empty.
    unsafe { block.as_mut() }
        .map(|first| *first = 0)
        .ok_or(ENOMEM)?;
    Ok(block)
}

/// Makes the stream, or frees the block that would have been its own.
unsafe fn finish(
    handle: Result<u32, i32>,
    mode: Mode,
    own: Option<*mut u8>,
) -> Option<&'static File> {
    if let Some(own) = own.filter(|_| handle.is_err()) {
        // SAFETY: no stream has the block.
        unsafe { free(own.cast()) };
    }
    errno::report(handle).map(|handle| install(u64::from(handle) | REGULAR, mode))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn fmemopen(given: *mut u8, size: usize, mode: Str) -> Option<&'static File> {
    let (first, mode) = (mode.first(), errno::report(Mode::parse(mode))?);
    errno::report(given.addr().checked_add(size).ok_or(EINVAL))?;
    let is_own = given.is_null();
    let start = if is_own {
        errno::report(empty_text(size))?
    } else {
        given
    };
    // SAFETY: POSIX's contract, by which the buffer has that size and outlives the stream.
    unsafe {
        let len = match first {
            b'r' => size,
            b'a' => u8::length(start, size),
            _ => 0,
        };
        if first == b'w' && mode.reads() && size != 0 {
            start.write(0);
        }
        let appends = mode.appends();
        let handle = memory::open(Kind::Fixed { appends, is_own }, start, size, len);
        finish(handle, mode, is_own.then_some(start))
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn open_memstream(
    text: *mut *mut u8,
    len: *mut usize,
) -> Option<&'static File> {
    let are_given = !text.is_null() && !len.is_null();
    let start = errno::report(if are_given {
        empty_text(1)
    } else {
        Err(EINVAL)
    })?;
    // SAFETY: POSIX's contract, by which the variables outlive the stream.
    unsafe {
        let handle = memory::open(Kind::Growing(text, len), start, 1, 0);
        finish(handle, Mode(open::WRITE_ONLY), Some(start))
    }
}
