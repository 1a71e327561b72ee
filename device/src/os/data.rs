//! Reading and writing through a descriptor.

use core::slice;

use gpuc_proto::system::Request;

use crate::allocator::{free, malloc};
use crate::arch::{Group, hints};
use crate::errno::{EINVAL, ENOMEM};
use crate::rpc::Client;
use crate::rpc::staging::{Direction, Flow, Job, MAX_EXCHANGE_BYTES, exchange, transfer};
use crate::stdio::{closed, stream};
use crate::string::copy::copy_forward;

/// `IOV_MAX`.
pub const MAX_PARTS: i32 = 1024;

/// `struct iovec`.
#[repr(C)]
pub struct Part {
    start: *mut u8,
    len: usize,
}

fn run(mut job: Job) -> Result<usize, i32> {
    transfer(Group::active(), &mut job);
    let failure = job.error.filter(|_| job.moved == 0);
    failure.map_or(Ok(job.moved), Err)
}

/// # Safety
/// The range is writable.
#[inline]
pub unsafe fn read(handle: u32, to: *mut u8, len: usize) -> Result<usize, i32> {
    // SAFETY: the caller's promise.
    run(unsafe { Job::new(handle, Direction::ReadSome, to, len) })
}

#[inline]
pub fn write(handle: u32, bytes: &[u8]) -> Result<usize, i32> {
    hints::output(bytes);
    if closed::is_original_output(handle) {
        stream::write(Client::attached(), handle, bytes, false);
        return Ok(bytes.len());
    }
    let (start, len) = (bytes.as_ptr().cast_mut(), bytes.len());
    // SAFETY: a job that writes only reads its range.
    run(unsafe { Job::new(handle, Direction::Write, start, len) })
}

/// # Safety
/// The range is writable.
#[inline]
pub unsafe fn read_at(handle: u32, to: *mut u8, len: usize, position: i64) -> Result<usize, i32> {
    // SAFETY: the caller's promise.
    unsafe { move_at(Flow::FromHost, handle, (to, len), position) }
}

#[inline]
pub fn write_at(handle: u32, bytes: &[u8], position: i64) -> Result<usize, i32> {
    hints::output(bytes);
    let range = (bytes.as_ptr().cast_mut(), bytes.len());
    // SAFETY: the range is only read.
    unsafe { move_at(Flow::ToHost, handle, range, position) }
}

/// # Safety
/// The range is valid, and writable if the bytes come from the host.
#[inline(never)]
unsafe fn move_at(
    flow: Flow,
    handle: u32,
    (start, len): (*mut u8, usize),
    position: i64,
) -> Result<usize, i32> {
    let request = match flow {
        Flow::FromHost => Request::ReadAt,
        _ => Request::WriteAt,
    };
    let mut moved = 0;
    loop {
        let asked = (len - moved).min(MAX_EXCHANGE_BYTES as usize);
        let numbers = [handle.into(), (position as u64).wrapping_add(moved as u64)];
        let range = (start.wrapping_add(moved), asked as u32);
        // SAFETY: the caller's promise.
        let more = match unsafe { exchange(request, numbers, None, range, flow) } {
            Err(error) if moved == 0 => return Err(error),
            answer => asked.min(answer.unwrap_or(0) as usize),
        };
        moved += more;
        if more < asked || moved == len {
            return Ok(moved);
        }
    }
}

/// Calls `body` with the parts and one block that is as long as all of them. So they make one
/// request, and no other thread's bytes can come between them.
///
/// # Safety
/// There are that many parts.
#[inline]
unsafe fn with_block(
    parts: *const Part,
    count: i32,
    body: impl FnOnce(&[Part], *mut u8, usize) -> Result<usize, i32>,
) -> Result<usize, i32> {
    let parts = match count {
        0 => &[],
        // SAFETY: the caller's promise.
        1..=MAX_PARTS => unsafe { slice::from_raw_parts(parts, count as usize) },
        _ => return Err(EINVAL),
    };
    let len = (parts.iter()).fold(0usize, |sum, part| sum.saturating_add(part.len));
    if len > isize::MAX as usize {
        return Err(EINVAL);
    }
    let block = malloc(len.max(1));
    if block.is_null() {
        return Err(ENOMEM);
    }
    let result = body(parts, block.cast(), len);
    // SAFETY: it has come from `malloc`.
    unsafe { free(block) };
    result
}

/// # Safety
/// There are that many parts, and each is writable.
pub unsafe fn read_parts(handle: u32, parts: *const Part, count: i32) -> Result<usize, i32> {
    // SAFETY: the caller's promise, and no more is copied than has been read.
    unsafe {
        with_block(parts, count, |parts, block, len| {
            let (all, mut copied) = (read(handle, block, len)?, 0);
            for part in parts {
                let len = part.len.min(all - copied);
                copy_forward(part.start, block.add(copied), len);
                copied += len;
            }
            Ok(all)
        })
    }
}

/// # Safety
/// There are that many parts, and each is readable.
pub unsafe fn write_parts(handle: u32, parts: *const Part, count: i32) -> Result<usize, i32> {
    // SAFETY: the caller's promise, and the block has room for all of them.
    unsafe {
        with_block(parts, count, |parts, block, len| {
            let mut copied = 0;
            for part in parts {
                copy_forward(block.add(copied), part.start, part.len);
                copied += part.len;
            }
            write(handle, slice::from_raw_parts(block, len))
        })
    }
}
