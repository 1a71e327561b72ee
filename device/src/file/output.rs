//! Writing to a stream.

use super::memory::transfer;
use super::stream::{Buffering, HEADROOM, Stream};
use super::table;
use crate::arch::Group;
use crate::errno::{self, EBADF};
use crate::link_time;
use crate::rpc::staging::{Direction, Job};
use crate::string::copy::copy_short;

impl Stream {
    /// Leaves the buffer empty and ready for output.
    #[inline(never)]
    fn start_writing(&mut self) -> Option<()> {
        self.prepare(self.mode.writes())?;
        self.sync()?;
        (self.next, self.end, self.limit) = (HEADROOM, 0, HEADROOM + self.capacity());
        Some(())
    }

    #[inline]
    fn room(&self) -> usize {
        self.limit.saturating_sub(self.next) as usize
    }

    /// Buffers `bytes`, or gives the job that writes them if they are too many.
    #[inline]
    fn accept(&mut self, bytes: &[u8]) -> Option<Job> {
        if bytes.len() > self.room() {
            self.start_writing()?;
        }
        // SAFETY: a job that writes only reads its range, and otherwise the buffer has room.
        unsafe {
            if bytes.len() > self.room() {
                return Some(Job::new(
                    self.handle,
                    Direction::Write,
                    bytes.as_ptr().cast_mut(),
                    bytes.len(),
                ));
            }
            copy_short(
                self.buffer.wrapping_add(self.next as usize),
                bytes.as_ptr(),
                bytes.len(),
            );
        }
        self.next += bytes.len() as u32;
        Some(Job::NONE)
    }

    /// Whether a call that has written `bytes` must end with a flush.
    #[inline]
    fn needs_flush(&self, bytes: &[u8]) -> bool {
        match self.buffering {
            Buffering::Full => false,
            Buffering::Line => bytes.iter().any(|byte| matches!(byte, b'\n')),
            Buffering::None => true,
        }
    }

    #[inline]
    pub fn put(&mut self, byte: u8) -> Option<()> {
        if self.room() == 0 {
            self.start_writing()?;
        }
        // SAFETY: the buffer has room.
        unsafe { self.buffer.add(self.next as usize).write(byte) };
        self.next += 1;
        if self.needs_flush(&[byte]) {
            self.flush()
        } else {
            Some(())
        }
    }
}

/// Makes a call on a stream that is not posted. A program that opens no file has none that can be
/// written, and so does without the code.
#[inline(always)]
pub fn buffered<T>(call: impl FnOnce() -> Option<T>) -> Option<T> {
    if link_time::files::is_used() {
        call()
    } else {
        errno::report(Err(EBADF))
    }
}

/// `fwrite`. Returns how many bytes were taken.
#[inline(never)]
pub fn write(handle: u32, bytes: &[u8]) -> usize {
    let mut taken = 0;
    table::in_turns(handle, true, |group, stream| {
        taken += write_turn(group, stream, bytes)
    });
    taken
}

/// Collective: writes for each lane that has a stream, with the help of those that have none.
#[inline]
fn write_turn(group: Group, mut stream: Option<&mut Stream>, bytes: &[u8]) -> usize {
    let accepted = stream.as_mut().and_then(|stream| stream.accept(bytes));
    let (taken, mut job) = match accepted {
        Some(job) if job.is_done() => (bytes.len(), job),
        other => (0, other.unwrap_or(Job::NONE)),
    };
    if !group.all(job.is_done()) {
        transfer(group, &mut job);
    }
    let Some(stream) = stream else { return 0 };
    stream.record_outcome(&job);
    if stream.needs_flush(bytes) && stream.flush().is_none() {
        job.moved
    } else {
        taken + job.moved
    }
}

/// Writes the pieces of one `fprintf`.
pub struct Writer<'a> {
    stream: &'a mut Stream,
    needs_flush: bool,
    failed: bool,
}

impl Writer<'_> {
    /// Lets `body` write, and then flushes if the stream's buffering asks for it. Gives `body`'s
    /// result, unless a write has failed.
    #[inline(always)]
    pub fn with<T>(stream: &mut Stream, body: impl FnOnce(&mut Writer) -> Option<T>) -> Option<T> {
        if stream.room() == 0 {
            stream.start_writing()?;
        }
        let mut writer = Writer {
            stream,
            needs_flush: false,
            failed: false,
        };
        let result = body(&mut writer);
        if writer.needs_flush {
            writer.stream.flush()?;
        }
        if writer.failed { None } else { result }
    }

    #[inline(never)]
    pub fn write(&mut self, bytes: &[u8]) {
        if self.failed {
            return;
        }
        self.needs_flush |= self.stream.needs_flush(bytes);
        let outcome = self.stream.accept(bytes).and_then(|mut job| {
            if !job.is_done() {
                transfer(self.stream.request_group(), &mut job);
            }
            self.stream.record_outcome(&job)
        });
        self.failed = outcome.is_none();
    }

    #[inline]
    pub fn fill(&mut self, byte: u8, mut count: usize) {
        let words = [u64::from_ne_bytes([byte; 8]); 2];
        let run = bytemuck::bytes_of(&words);
        while count != 0 && !self.failed {
            self.write(&run[..count.min(run.len())]);
            count = count.saturating_sub(run.len());
        }
    }
}
