//! The calls on a descriptor that move none of a file's data: `fcntl`, `ioctl`, pipes, and a
//! folder's entries.

#![allow(unsafe_code)]

use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::sync::atomic::Ordering::Relaxed;

use gpuc_proto::posix::{Lock, control, query};
use gpuc_proto::system::open;
use rustix::io::{Errno, retry_on_intr};

use super::handles::Handles;
use super::open_file::OpenFile;
use crate::destination::errno;

/// What a function of the C library has returned.
fn checked(result: i64) -> Result<u64, Errno> {
    u64::try_from(result).map_err(|_| errno(&io::Error::last_os_error()))
}

/// `fcntl`, but for locks.
pub(super) fn serve(handles: &Handles, [handle, command, value]: [u64; 3]) -> io::Result<u64> {
    let open = handles.get(handle)?;
    Ok(match command {
        control::DUPLICATE => handles.add_from(value, open.duplicate(0)?)?,
        control::DUPLICATE_CLOSE_ON_EXEC => {
            handles.add_from(value, open.duplicate(open::CLOSE_ON_EXEC)?)?
        }
        control::GET_DESCRIPTOR_FLAGS => open.closes_on_exec.load(Relaxed).into(),
        control::SET_DESCRIPTOR_FLAGS => {
            open.closes_on_exec.store(value & 1 != 0, Relaxed);
            0
        }
        control::GET_STATUS_FLAGS => open.status_flags()?.into(),
        control::SET_STATUS_FLAGS => open.set_status_flags(value as u32).map(|()| 0)?,
        _ => return Err(Errno::INVAL.into()),
    })
}

/// The locks are this process's, so the program's threads share them, as POSIX has it. Returns what
/// `GET_LOCK` has found.
pub(super) fn lock(file: BorrowedFd, command: u64, lock: Lock) -> Result<Option<Lock>, Errno> {
    let own_command = match command {
        control::GET_LOCK => libc::F_GETLK,
        control::SET_LOCK => libc::F_SETLK,
        control::WAIT_FOR_LOCK => libc::F_SETLKW,
        _ => return Err(Errno::INVAL),
    };
    let mut own = libc::flock {
        l_type: lock.kind,
        l_whence: lock.whence,
        l_start: lock.start,
        l_len: lock.bytes,
        l_pid: lock.process,
    };
    // SAFETY: each of the three commands takes a `struct flock`.
    let mut call = || unsafe { libc::fcntl(file.as_raw_fd(), own_command, &raw mut own) };
    retry_on_intr(|| checked(call().into()))?;
    Ok((command == control::GET_LOCK).then_some(Lock {
        kind: own.l_type,
        whence: own.l_whence,
        start: own.l_start,
        bytes: own.l_len,
        process: own.l_pid,
        ..lock
    }))
}

/// `ioctl`. No other code is passed on, since only its driver knows what its argument is.
pub(super) fn query(file: BorrowedFd, code: u64) -> Result<Vec<u8>, Errno> {
    let own_code = match code {
        query::WINDOW_SIZE => libc::TIOCGWINSZ,
        query::UNREAD_BYTES => libc::FIONREAD,
        _ => return Err(Errno::NOTTY),
    };
    let mut result = 0u64;
    // SAFETY: each of the two writes at most 8 bytes.
    checked(unsafe { libc::ioctl(file.as_raw_fd(), own_code, &raw mut result) }.into())?;
    Ok(result.to_ne_bytes()[..query::bytes(code).unwrap_or(0)].into())
}

pub(super) fn pipe(handles: &Handles, flags: u32) -> io::Result<u64> {
    if flags & !(open::CLOSE_ON_EXEC | open::NON_BLOCKING) != 0 {
        return Err(Errno::INVAL.into());
    }
    let add = |end: std::os::fd::OwnedFd| -> io::Result<u64> {
        let end = OpenFile::new(end, flags | open::NO_STREAM)?;
        end.set_status_flags(flags)?;
        Ok(handles.add_from(0, end)?)
    };
    let (reader, writer) = io::pipe()?;
    let reader = add(reader.into())?;
    let writer = add(writer.into()).inspect_err(|_| drop(handles.take(reader)))?;
    Ok(writer << 32 | reader)
}

/// Linux's entries have the layout of `struct dirent` on every architecture.
pub(super) fn read_folder(folder: BorrowedFd, to: &mut [u8]) -> Result<u64, Errno> {
    let (folder, start) = (folder.as_raw_fd(), to.as_mut_ptr());
    // SAFETY: it writes no more than the length that it is given.
    checked(unsafe { libc::syscall(libc::SYS_getdents64, folder, start, to.len()) })
}

/// glibc's function also serves the file systems that lack the system call.
pub(super) fn allocate(file: BorrowedFd, start: u64, bytes: u64) -> Result<(), Errno> {
    // SAFETY: it takes only numbers.
    match unsafe { libc::posix_fallocate(file.as_raw_fd(), start as i64, bytes as i64) } {
        0 => Ok(()),
        error => Err(Errno::from_raw_os_error(error)),
    }
}
