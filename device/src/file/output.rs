//! Writing to a stream.

use super::stream::{Buffering, HEADROOM, Stream};
use super::{held, table};
use crate::arch::Group;
use crate::errno;
use crate::rpc::staging::{Direction, Job, transfer};
use crate::stdio::formatter::{Destination, format_list};
use crate::string::Str;
use crate::string::copy::copy_short;
use crate::varargs::VaList;

impl Stream {
    /// Sends the buffered output to the host. After an error it is lost, as in glibc.
    #[inline(never)]
    pub fn flush(&mut self) -> Option<()> {
        if held::is_used() {
            return self.write_held();
        }
        let len = self.unwritten() as usize;
        self.limit = 0;
        if len == 0 {
            return Some(());
        }
        // SAFETY: the buffer holds that much output.
        let mut job = unsafe {
            Job::new(
                self.handle,
                Direction::Write,
                self.buffer.add(HEADROOM as usize),
                len,
            )
        };
        transfer(self.companions(), &mut job);
        self.note(&job)
    }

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
    fn is_due(&self, bytes: &[u8]) -> bool {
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
        if self.is_due(&[byte]) {
            self.flush()
        } else {
            Some(())
        }
    }
}

/// `fwrite`. Returns how many bytes were taken.
#[inline(never)]
pub fn write(handle: u32, bytes: &[u8]) -> usize {
    let mut taken = 0;
    table::turns(handle, true, |group, stream| {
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
    stream.note(&job);
    if stream.is_due(bytes) && stream.flush().is_none() {
        job.moved
    } else {
        taken + job.moved
    }
}

/// `vfprintf`, formatted here so that it keeps its order with the stream's other output.
///
/// # Safety
/// `list` holds what `format` asks for.
#[inline]
pub unsafe fn print(handle: u32, format: Str, list: VaList, errno: Option<i32>) -> Option<usize> {
    // SAFETY: the caller's promise.
    table::with(handle, move |stream| unsafe {
        stream.print(format, list, errno)
    })
}

impl Stream {
    #[inline(never)]
    unsafe fn print(&mut self, format: Str, list: VaList, errno: Option<i32>) -> Option<usize> {
        if self.room() == 0 {
            self.start_writing()?;
        }
        let mut writer = Writer {
            stream: self,
            due: false,
            failed: false,
        };
        let to = &mut Destination::file(&mut writer);
        // SAFETY: the caller's promise.
        let len = errno::report(unsafe { format_list(format, list, errno, to) });
        if writer.due {
            writer.stream.flush()?;
        }
        len.filter(|_| !writer.failed)
    }
}

/// The pieces of one `fprintf`.
pub struct Writer<'a> {
    stream: &'a mut Stream,
    due: bool,
    failed: bool,
}

impl Writer<'_> {
    #[inline(never)]
    pub fn write(&mut self, bytes: &[u8]) {
        if self.failed {
            return;
        }
        self.due |= self.stream.is_due(bytes);
        let outcome = self.stream.accept(bytes).and_then(|mut job| {
            if !job.is_done() {
                transfer(self.stream.companions(), &mut job);
            }
            self.stream.note(&job)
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
