//! Copies of descriptors, their flags, and record locks.

use gpuc_proto::posix::{Lock, control};
use gpuc_proto::system::Request;

use crate::rpc::staging::{Flow, exchange};
use crate::rpc::system::request;
use crate::stdio::closed;

/// Whether a command of `fcntl` takes a `struct flock`.
#[inline]
pub fn is_for_locks(command: u64) -> bool {
    (control::GET_LOCK..=control::WAIT_FOR_LOCK).contains(&command)
}

/// The other commands of `fcntl`.
#[inline]
pub fn command(handle: u32, command: u64, value: u32) -> Result<u32, i32> {
    let answer = request(Request::Control, [handle.into(), command, value.into()])? as u32;
    if let control::DUPLICATE | control::DUPLICATE_CLOSE_ON_EXEC = command {
        closed::note_opened(answer);
    }
    Ok(answer)
}

/// # Safety
/// The lock is valid, and writable for `GET_LOCK`.
#[inline]
pub unsafe fn lock(handle: u32, command: u64, lock: *mut Lock) -> Result<u32, i32> {
    let (numbers, range) = (
        [handle.into(), command],
        (lock.cast(), size_of::<Lock>() as u32),
    );
    // SAFETY: the caller's promise; the other commands fill nothing.
    unsafe { exchange(Request::Lock, numbers, None, range, Flow::Both) }.map(|_| 0)
}

/// Makes `handle` a copy of `source`.
#[inline]
pub fn duplicate(source: u32, handle: u32, flags: u32) -> Result<u32, i32> {
    request(Request::Duplicate, [source, handle, flags].map(u64::from))?;
    if handle != source {
        closed::note_replaced(handle);
    }
    Ok(handle)
}

/// The end to read, and the end to write.
#[inline]
pub fn pipe(flags: u32) -> Result<[u32; 2], i32> {
    let both = request(Request::Pipe, [flags.into(), 0, 0])?;
    let ends = [both as u32, (both >> 32) as u32];
    ends.into_iter().for_each(closed::note_opened);
    Ok(ends)
}
