//! A program's two streams, and where their text goes.

use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::os::fd::{AsFd, BorrowedFd};

use gpuc_proto::message::{STDERR, STDOUT};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::Errno;

/// Its number is that of its file descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, strum::FromRepr)]
#[strum(serialize_all = "lowercase")]
#[repr(u32)]
pub enum Stream {
    Stdout = STDOUT,
    Stderr = STDERR,
}

/// Where a program's output goes. It may block.
pub trait Destination: Send + 'static {
    /// Called as a server starts, so that a destination that cannot work is refused at once.
    fn open(&mut self) -> io::Result<()> {
        Ok(())
    }

    fn write_all(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()>;

    /// Sets the stream's file position, and returns it.
    fn seek(&mut self, _: Stream, _: SeekFrom) -> io::Result<u64> {
        Err(Errno::SPIPE.into())
    }
}

/// This process's own streams, without their buffers.
pub struct StandardStreams;

impl Destination for StandardStreams {
    fn write_all(&mut self, stream: Stream, bytes: &[u8]) -> io::Result<()> {
        match stream {
            Stream::Stdout => write_all(io::stdout().as_fd(), bytes),
            Stream::Stderr => write_all(io::stderr().as_fd(), bytes),
        }
    }

    fn seek(&mut self, stream: Stream, to: SeekFrom) -> io::Result<u64> {
        let descriptor = match stream {
            Stream::Stdout => io::stdout().as_fd().try_clone_to_owned(),
            Stream::Stderr => io::stderr().as_fd().try_clone_to_owned(),
        };
        File::from(descriptor?).seek(to)
    }
}

/// Unlike the standard library's, it also works on a non-blocking descriptor.
pub(crate) fn write_all(descriptor: BorrowedFd, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        let write = || rustix::io::write(descriptor, bytes);
        bytes = &bytes[when_ready(descriptor, PollFlags::OUT, write)? as usize..];
    }
    Ok(())
}

/// Retries after a signal, and waits where a parent has made the descriptor non-blocking.
pub(crate) fn when_ready(
    file: impl AsFd,
    event: PollFlags,
    mut attempt: impl FnMut() -> Result<usize, Errno>,
) -> io::Result<u64> {
    loop {
        match attempt() {
            Err(Errno::AGAIN) => drop(poll(&mut [PollFd::new(&file, event)], None)),
            Err(Errno::INTR) => {}
            result => return Ok(result? as u64),
        }
    }
}

/// The `errno` to give the device for an error.
pub(crate) fn errno(error: &io::Error) -> Errno {
    Errno::from_io_error(error).unwrap_or(Errno::IO)
}
