//! `fcntl`, `ioctl`, and the other calls that make or describe descriptors.

use core::mem::MaybeUninit;
use core::slice;

use bytemuck::Zeroable;
use gpuc_proto::posix::control::{
    DUPLICATE, GET_DESCRIPTOR_FLAGS, GET_LOCK, SET_LOCK, WAIT_FOR_LOCK,
};
use gpuc_proto::posix::{Lock, query};
use gpuc_proto::system::Request;
use gpuc_proto::system::open::CLOSE_ON_EXEC;

use crate::errno::{EACCES, EINVAL};
use crate::exports::status::{number, zero};
use crate::os::{self, control};
use crate::rpc::system::request;
#[cfg(gpu)]
use crate::varargs::VaList;

/// `fcntl`, for the compilers that pass `...` in a way of their own.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn __gpuc_fcntl(handle: u32, command: u32, value: u64) -> i32 {
    number(match command.into() {
        // SAFETY: POSIX requires a lock with these commands.
        command if control::is_for_locks(command) => unsafe {
            control::lock(handle, command, value as *mut Lock)
        },
        command => control::command(handle, command, value as u32),
    })
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fcntl(handle: u32, command: u32, list: ...) -> i32 {
    use gpuc_proto::posix::control::{
        DUPLICATE_CLOSE_ON_EXEC, SET_DESCRIPTOR_FLAGS, SET_STATUS_FLAGS,
    };

    let mut list = VaList::of(&list);
    // SAFETY: POSIX gives each command its argument.
    unsafe {
        let value = match command.into() {
            DUPLICATE | DUPLICATE_CLOSE_ON_EXEC | SET_DESCRIPTOR_FLAGS | SET_STATUS_FLAGS => {
                list.narrow().into()
            }
            command if control::is_for_locks(command) => list.wide(),
            _ => 0,
        };
        __gpuc_fcntl(handle, command, value)
    }
}

/// The same for `ioctl`.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub unsafe extern "C" fn __gpuc_ioctl(handle: u32, code: u64, to: *mut MaybeUninit<u8>) -> i32 {
    // SAFETY: each code that is known requires room for its result.
    let room = |bytes| unsafe { slice::from_raw_parts_mut(to, bytes) };
    let to = query::bytes(code).map(room).unwrap_or_default();
    zero(os::fetch(Request::Query, [handle.into(), code], to))
}

#[cfg(gpu)]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ioctl(handle: u32, code: u64, list: ...) -> i32 {
    // SAFETY: each code that is known requires a pointer.
    unsafe {
        let to = query::bytes(code).map_or(0, |_| VaList::of(&list).wide());
        __gpuc_ioctl(handle, code, to as *mut _)
    }
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn lockf(handle: u32, action: i32, bytes: i64) -> i32 {
    const READING: i16 = 0;
    const WRITING: i16 = 1;
    const UNLOCKED: i16 = 2;
    // `F_ULOCK`, `F_LOCK`, `F_TLOCK` and `F_TEST`.
    let (command, kind) = match action {
        0 => (SET_LOCK, UNLOCKED),
        1 => (WAIT_FOR_LOCK, WRITING),
        2 => (SET_LOCK, WRITING),
        3 => (GET_LOCK, READING),
        _ => return zero::<()>(Err(EINVAL)),
    };
    let mut lock = Lock {
        kind,
        whence: 1,
        bytes,
        ..Lock::zeroed()
    };
    // SAFETY: the lock is a variable.
    let result = unsafe { control::lock(handle, command, &raw mut lock) };
    let is_refused = command == GET_LOCK && lock.kind != UNLOCKED;
    zero(result.and(if is_refused { Err(EACCES) } else { Ok(()) }))
}

#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn dup3(source: u32, handle: u32, flags: u32) -> i32 {
    number(match source == handle || flags & !CLOSE_ON_EXEC != 0 {
        true => Err(EINVAL),
        false => control::duplicate(source, handle, flags),
    })
}

/// It is only advice, so all that it does is check its arguments. It returns the error.
#[cfg_attr(gpu, unsafe(no_mangle))]
pub extern "C" fn posix_fadvise(handle: u32, _start: i64, bytes: i64, advice: u32) -> i32 {
    match control::command(handle, GET_DESCRIPTOR_FLAGS, 0) {
        Err(error) => error,
        Ok(_) if bytes < 0 || advice > 5 => EINVAL,
        Ok(_) => 0,
    }
}

#[inline]
fn make_pipe(ends: &mut MaybeUninit<[u32; 2]>, flags: u32) -> i32 {
    zero(control::pipe(flags).map(|both| ends.write(both)))
}

export! {
    dup(handle: u32) -> i32 = number(control::command(handle, DUPLICATE, 0));
    dup2(source: u32, handle: u32) -> i32 = number(control::duplicate(source, handle, 0));
    pipe(ends: &mut MaybeUninit<[u32; 2]>) -> i32 = make_pipe(ends, 0);
    pipe2(ends: &mut MaybeUninit<[u32; 2]>, flags: u32) -> i32 = make_pipe(ends, flags);
    posix_fallocate(handle: u32, start: u64, bytes: u64) -> i32 =
        request(Request::Allocate, [handle.into(), start, bytes]).err().unwrap_or(0);
}
