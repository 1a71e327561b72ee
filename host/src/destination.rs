//! A program's two streams, and where their text goes.

use std::io;
use std::os::fd::{AsFd, BorrowedFd};
use std::panic::{AssertUnwindSafe, catch_unwind};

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

    /// Whether the text goes unchanged to this process's `stdout` and `stderr`. Only then can a
    /// program seek in those, or ask what they are.
    fn is_standard(&self) -> bool {
        false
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

    fn is_standard(&self) -> bool {
        true
    }
}

/// A destination may be a user's code, and its panic must not leave anyone waiting for ever.
pub(crate) fn deliver(to: &mut impl Destination, stream: Stream, bytes: &[u8]) -> io::Result<()> {
    catch_unwind(AssertUnwindSafe(|| to.write_all(stream, bytes)))
        .unwrap_or_else(|_| Err(io::Error::other("the function that takes it has panicked")))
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
