//! What one of the program's descriptors refers to.

#![allow(unsafe_code)]

use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use gpuc_proto::system::{HAS_STREAM, REGULAR, open};
use rustix::event::PollFlags;
use rustix::fs::{OFlags, SeekFrom, fcntl_getfl, fcntl_setfl, seek};
use rustix::io::{Errno, retry_on_intr};

use super::buffer::WriteBuffer;
use super::flags;
use crate::destination::{Stream, deliver, when_ready, write_all};
use crate::{Failure, Target};

enum Backing {
    File(File),
    Output(Output),
}

/// The `stdout` or `stderr` that the program started with.
#[derive(Clone)]
pub(super) struct Output {
    pub stream: Stream,
    pub target: Target,
    /// Whether it is this process's descriptor. If not, it behaves as a pipe.
    pub is_direct: bool,
}

pub(super) struct OpenFile {
    backing: Backing,
    pub regular: bool,
    /// Whether another process may have made it non-blocking, which the program does not expect.
    /// Its copies share this.
    is_inherited: Arc<AtomicBool>,
    pub closes_on_exec: AtomicBool,
    /// Whether the device has a `FILE` for it.
    has_stream: AtomicBool,
    /// What that `FILE` has buffered.
    pub buffer: Arc<WriteBuffer>,
}

impl OpenFile {
    /// `flags` are those that it was opened with.
    pub fn new(file: impl Into<File>, flags: u32) -> io::Result<Self> {
        let file = file.into();
        Ok(Self {
            regular: file.metadata()?.is_file(),
            ..Self::with(Backing::File(file), flags)
        })
    }

    pub fn standard_input() -> io::Result<Self> {
        let input = Self::new(io::stdin().as_fd().try_clone_to_owned()?, 0)?;
        input.is_inherited.store(true, Relaxed);
        Ok(input)
    }

    pub fn standard_output(output: Output) -> Self {
        Self::with(Backing::Output(output), open::NO_STREAM)
    }

    fn with(backing: Backing, flags: u32) -> Self {
        Self {
            backing,
            regular: false,
            is_inherited: Arc::default(),
            closes_on_exec: (flags & open::CLOSE_ON_EXEC != 0).into(),
            has_stream: (flags & open::NO_STREAM == 0).into(),
            buffer: Arc::default(),
        }
    }

    /// It has a descriptor of the host's too, since closing that is what releases record locks.
    pub fn duplicate(&self, flags: u32) -> io::Result<Self> {
        let backing = match &self.backing {
            Backing::File(file) => Backing::File(file.try_clone()?),
            Backing::Output(output) => Backing::Output(output.clone()),
        };
        Ok(Self {
            regular: self.regular,
            is_inherited: Arc::clone(&self.is_inherited),
            ..Self::with(backing, flags | open::NO_STREAM)
        })
    }

    /// For `dup2`: a `FILE` stays with its number, whatever that comes to refer to.
    pub fn take_over_stream(&mut self, old: &Self) {
        self.has_stream = old.has_stream.load(Relaxed).into();
        self.buffer = Arc::clone(&old.buffer);
    }

    /// The stream, if what is written to it goes to the server's destination.
    pub fn output(&self) -> Option<Stream> {
        match &self.backing {
            Backing::File(_) => None,
            Backing::Output(output) => Some(output.stream),
        }
    }

    /// The file, or for output this process's stream, even if the text goes elsewhere.
    pub fn nearest_descriptor(&self) -> BorrowedFd<'_> {
        match &self.backing {
            Backing::File(file) => file.as_fd(),
            // SAFETY: like the standard library, this takes the standard descriptors to be open.
            Backing::Output(output) => unsafe { BorrowedFd::borrow_raw(output.stream as i32) },
        }
    }

    /// Fails with `ESPIPE` for output that has none.
    pub fn descriptor(&self) -> Result<BorrowedFd<'_>, Errno> {
        match &self.backing {
            Backing::Output(output) if !output.is_direct => Err(Errno::SPIPE),
            _ => Ok(self.nearest_descriptor()),
        }
    }

    /// A path that reaches the file even if it has been renamed.
    pub fn path(&self) -> Result<PathBuf, Errno> {
        Ok(format!("/proc/self/fd/{}", self.descriptor()?.as_raw_fd()).into())
    }

    pub fn read(&self, to: &mut [u8]) -> io::Result<u64> {
        let Backing::File(file) = &self.backing else {
            return Err(Errno::BADF.into());
        };
        self.transfer(PollFlags::IN, || rustix::io::read(file, &mut *to))
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<u64> {
        let Backing::File(file) = &self.backing else {
            return self.write_all(bytes).map(|()| bytes.len() as u64);
        };
        self.transfer(PollFlags::OUT, || rustix::io::write(file, bytes))
    }

    fn transfer(
        &self,
        event: PollFlags,
        attempt: impl FnMut() -> Result<usize, Errno>,
    ) -> io::Result<u64> {
        match self.is_inherited.load(Relaxed) {
            true => when_ready(self.nearest_descriptor(), event, attempt),
            false => Ok(retry_on_intr(attempt)? as u64),
        }
    }

    pub fn write_all(&self, bytes: &[u8]) -> io::Result<()> {
        match &self.backing {
            Backing::File(file) => write_all(file.as_fd(), bytes),
            Backing::Output(output) => deliver(&mut output.target.clone(), output.stream, bytes),
        }
    }

    /// Writes the buffer without being asked by the device.
    pub fn write_buffer(&self) -> Result<(), Failure> {
        let written = self.buffer.write_for_host(|bytes| self.write_all(bytes));
        written.map_err(|error| {
            let path = self.path().ok().and_then(|path| fs::read_link(path).ok());
            Failure::File(path.unwrap_or_else(|| "a file".into()), error.into())
        })
    }

    pub fn seek(&self, offset: u64, whence: u64) -> Result<u64, Errno> {
        let to = match whence {
            0 => SeekFrom::Start(offset),
            1 => SeekFrom::Current(offset as i64),
            2 => SeekFrom::End(offset as i64),
            _ => return Err(Errno::INVAL),
        };
        seek(self.descriptor()?, to)
    }

    /// The device's flags of `open`, as `F_GETFL` gives them.
    pub fn status_flags(&self) -> Result<u32, Errno> {
        let of_file = |descriptor| fcntl_getfl(descriptor).map(flags::to_device);
        self.descriptor().map_or(Ok(open::WRITE_ONLY), of_file)
    }

    pub fn set_status_flags(&self, flags: u32) -> Result<(), Errno> {
        fcntl_setfl(self.descriptor()?, flags::to_host(flags))?;
        self.is_inherited.store(false, Relaxed);
        Ok(())
    }

    /// What `fdopen` checks and changes. Returns the flags to set beside the handle.
    pub fn open_stream(&self, flags: u32) -> Result<u64, Errno> {
        let own = self.status_flags()?;
        let access = own & open::ACCESS;
        if access != open::READ_WRITE && access != flags & open::ACCESS {
            return Err(Errno::INVAL);
        }
        if let Backing::File(file) = &self.backing
            && flags & !own & open::APPEND != 0
        {
            fcntl_setfl(file, fcntl_getfl(file)? | OFlags::APPEND)?;
            if flags & open::AT_END != 0 && self.regular {
                seek(file, SeekFrom::End(0))?;
            }
        }
        let had_stream = self.has_stream.swap(true, Relaxed);
        Ok(u64::from(self.regular) * REGULAR + u64::from(had_stream) * HAS_STREAM)
    }
}
