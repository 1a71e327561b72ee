//! The unbuffered calls of `<unistd.h>` and `<fcntl.h>`. A descriptor is the host's handle.

use gpuc_proto::posix::Folder;
use gpuc_proto::system::Request;
#[cfg(gpu)]
use gpuc_proto::system::open::UNNAMED;
use gpuc_proto::system::open::{CREATE, TRUNCATE, WRITE_ONLY};

use super::memory::range;
use super::status::{number, size, status, zero};
use crate::errno::{self, ENOTTY};
use crate::os;
use crate::os::data::{self, Part};
use crate::rpc::system::request;
use crate::stdio::closed;
use crate::string::Str;
#[cfg(gpu)]
use crate::varargs::VaList;

/// `open`, with its optional argument.
pub fn open_with(path: Option<Str>, flags: u32, permissions: u32) -> i32 {
    number(os::open(Folder::WORKING, path, flags, permissions))
}

/// `openat`, for the compilers that pass `...` in a way of their own.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn __gpuc_openat(folder: i32, path: Option<Str>, flags: u32, mode: u32) -> i32 {
    number(os::open(Folder::of(folder), path, flags, mode))
}

/// # Safety
/// The permissions come next if the flags create a file, as POSIX requires.
#[cfg(gpu)]
#[inline]
unsafe fn permissions(flags: u32, mut list: VaList) -> u32 {
    let creates = flags & CREATE != 0 || flags & UNNAMED == UNNAMED;
    // SAFETY: the caller's promise.
    if creates { unsafe { list.narrow() } } else { 0 }
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn open(path: Option<Str>, flags: u32, list: ...) -> i32 {
    // SAFETY: POSIX's contract.
    open_with(path, flags, unsafe {
        permissions(flags, VaList::of(&list))
    })
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn openat(folder: i32, path: Option<Str>, flags: u32, list: ...) -> i32 {
    // SAFETY: POSIX's contract.
    let permissions = unsafe { permissions(flags, VaList::of(&list)) };
    __gpuc_openat(folder, path, flags, permissions)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn creat(path: Option<Str>, permissions: u32) -> i32 {
    open_with(path, WRITE_ONLY | CREATE | TRUNCATE, permissions)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn close(handle: u32) -> i32 {
    status(closed::close(handle, false))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn read(handle: u32, to: *mut u8, len: usize) -> isize {
    // SAFETY: POSIX's contract.
    size(unsafe { data::read(handle, to, len) })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn write(handle: u32, from: *const u8, len: usize) -> isize {
    // SAFETY: POSIX's contract.
    size(data::write(handle, unsafe { range(from, len) }))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn pread(handle: u32, to: *mut u8, len: usize, position: i64) -> isize {
    // SAFETY: POSIX's contract.
    size(unsafe { data::read_at(handle, to, len, position) })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn pwrite(handle: u32, from: *const u8, len: usize, position: i64) -> isize {
    // SAFETY: POSIX's contract.
    size(data::write_at(
        handle,
        unsafe { range(from, len) },
        position,
    ))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn readv(handle: u32, parts: *const Part, count: i32) -> isize {
    // SAFETY: POSIX's contract.
    size(unsafe { data::read_parts(handle, parts, count) })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn writev(handle: u32, parts: *const Part, count: i32) -> isize {
    // SAFETY: POSIX's contract.
    size(unsafe { data::write_parts(handle, parts, count) })
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn lseek(handle: u32, offset: i64, whence: i32) -> i64 {
    let position = request(Request::Seek, [handle.into(), offset as u64, whence as u64]);
    errno::report(position).map_or(-1, u64::cast_signed)
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn isatty(handle: u32) -> i32 {
    let answer = request(Request::IsTerminal, [handle.into(), 0, 0]);
    errno::report(answer.and_then(|terminal| if terminal == 0 { Err(ENOTTY) } else { Ok(1) }))
        .unwrap_or(0)
}

export! {
    fsync(handle: u32) -> i32 = zero(request(Request::Sync, [handle.into(), 0, 0]));
    fdatasync(handle: u32) -> i32 = zero(request(Request::Sync, [handle.into(), 1, 0]));
}
