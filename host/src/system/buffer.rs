//! The buffered output of an offload program's file, which is kept on the host.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::{io, mem};

use gpuc_proto::system::MAX_BUFFER_BYTES;
use rustix::io::Errno;

use crate::destination::errno;

/// Which files a flush writes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Files {
    /// Regular files, on which no other process can block a write.
    Regular,
    All,
}

#[derive(Default)]
pub(super) struct WriteBuffer {
    /// The polling thread takes this lock, so nobody blocks while holding it.
    pending: Mutex<Pending>,
    /// Locked during a write, which keeps the bytes in order. It holds the error of a flush on the
    /// host, until the device has been told of it.
    writing: Mutex<Option<Errno>>,
}

#[derive(Default)]
struct Pending {
    bytes: Vec<u8>,
    /// Whether more has come than any stream can buffer.
    has_overflowed: bool,
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl WriteBuffer {
    pub fn add(&self, bytes: &[u8]) {
        let mut pending = lock(&self.pending);
        pending.has_overflowed |= pending.bytes.len() + bytes.len() > MAX_BUFFER_BYTES;
        if !pending.has_overflowed {
            pending.bytes.extend_from_slice(bytes);
        }
    }

    /// Serves the device's request. It may block.
    pub fn write_for_device(&self, write: impl FnOnce(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let mut unreported = lock(&self.writing);
        let written = self.write(write);
        unreported.take().map_or(written, |errno| Err(errno.into()))
    }

    /// Writes without being asked by the device. It may block.
    pub fn write_for_host(&self, write: impl FnOnce(&[u8]) -> io::Result<()>) -> io::Result<()> {
        if lock(&self.pending).bytes.is_empty() {
            return Ok(());
        }
        let mut unreported = lock(&self.writing);
        (self.write(write)).inspect_err(|error| *unreported = Some(errno(error)))
    }

    /// After an error the bytes are lost, as in glibc.
    fn write(&self, write: impl FnOnce(&[u8]) -> io::Result<()>) -> io::Result<()> {
        let pending = mem::take(&mut *lock(&self.pending));
        write(&pending.bytes)?;
        if pending.has_overflowed {
            return Err(Errno::NOBUFS.into());
        }
        Ok(())
    }
}
