//! Reading from a stream.

use core::slice;

use super::memory::transfer;
use super::stream::{Buffering, HEADROOM, Stream};
use super::table;
use crate::arch::Group;
use crate::convert::Source;
use crate::link_time;
use crate::rpc::staging::{Direction, Job};
use crate::string::copy::copy_forward;
use crate::string::scan;

impl Stream {
    pub(super) fn start_reading(&mut self) -> Option<()> {
        link_time::files::mark();
        if self.end == 0 {
            self.flush()?;
            self.prepare(self.mode.reads())?;
            (self.next, self.end) = (HEADROOM, HEADROOM);
        }
        Some(())
    }

    /// The most that may be read ahead.
    fn read_size(&self) -> usize {
        if self.buffering == Buffering::None {
            1
        } else {
            self.capacity() as usize
        }
    }

    /// A job that fills the empty buffer, or reads straight into `direct` if that is no smaller.
    /// It is `NONE` after an error or at the end.
    ///
    /// # Safety
    /// `direct` is a writable range.
    unsafe fn read_job(&mut self, (direct, len): (*mut u8, usize)) -> Job {
        if self.start_reading().is_none() || self.at_end {
            return Job::NONE;
        }
        if !self.regular {
            table::note_waiting(self.handle);
        }
        (self.next, self.end) = (HEADROOM, HEADROOM);
        // SAFETY: the caller's promise, or the buffer's size.
        unsafe {
            if len >= self.read_size() {
                Job::new(self.handle, Direction::Read, direct, len)
            } else {
                Job::new(
                    self.handle,
                    Direction::ReadSome,
                    self.data(),
                    self.read_size(),
                )
            }
        }
    }

    #[inline(never)]
    fn refill(&mut self) -> Option<()> {
        // SAFETY: the range is empty.
        let mut job = unsafe { self.read_job((core::ptr::null_mut(), 0)) };
        transfer(self.request_group(), &mut job);
        self.end += job.moved as u32;
        self.record_outcome(&job).filter(|()| job.moved != 0)
    }

    /// At least one byte of input, or `None` at the end or after an error.
    #[inline]
    fn input(&mut self) -> Option<&[u8]> {
        if self.next >= self.end {
            self.refill()?;
        }
        // SAFETY: that part of the buffer holds input.
        Some(unsafe {
            slice::from_raw_parts(
                self.buffer.add(self.next as usize),
                (self.end - self.next) as usize,
            )
        })
    }

    #[inline]
    pub fn get(&mut self) -> Option<u8> {
        let byte = *self.input()?.first()?;
        self.next += 1;
        Some(byte)
    }

    pub fn unget(&mut self, byte: u8) -> Option<()> {
        self.start_reading()?;
        self.next = self.next.checked_sub(1)?;
        // SAFETY: that is in the buffer, and has been read.
        unsafe { self.buffer.add(self.next as usize).write(byte) };
        self.at_end = false;
        Some(())
    }

    /// Gives `take` the input up to and with `delimiter`, in pieces, but at most `limit` bytes.
    /// Returns how many that were, or `None` if `take` or a read has failed.
    #[inline]
    pub fn read_until(
        &mut self,
        delimiter: u8,
        limit: usize,
        mut take: impl FnMut(usize, &[u8]) -> Result<(), i32>,
    ) -> Option<usize> {
        let mut count = 0;
        while count < limit {
            let Some(input) = self.input() else {
                return self.at_end.then_some(count);
            };
            let room = input.len().min(limit - count);
            // SAFETY: the input has that many bytes.
            let at = unsafe { scan::position(input.as_ptr(), delimiter, false, room) };
            let piece = input.get(..room.min(at + 1))?;
            let len = piece.len();
            take(count, piece).map_or_else(|error| self.fail(error), Some)?;
            self.next += len as u32;
            count += len;
            if at < room {
                break;
            }
        }
        Some(count)
    }
}

/// Collective: `fread` for each lane that has a stream, with the help of those that have none.
///
/// # Safety
/// For a lane with a stream, `to` has room for `len` bytes.
#[inline]
pub unsafe fn read(
    group: Group,
    mut stream: Option<&mut Stream>,
    to: *mut u8,
    len: usize,
) -> usize {
    let mut done = 0;
    loop {
        let mut job = Job::NONE;
        if let Some(stream) = &mut stream {
            let buffered = (stream.unread() as usize).min(len - done);
            // SAFETY: the buffer holds that much input, and the caller's promise covers the rest.
            unsafe {
                if buffered != 0 {
                    copy_forward(
                        to.add(done),
                        stream.buffer.add(stream.next as usize),
                        buffered,
                    );
                }
                stream.next += buffered as u32;
                done += buffered;
                if done < len {
                    job = stream.read_job((to.add(done), len - done));
                }
            }
        }
        if group.all(job.is_done()) {
            return done;
        }
        transfer(group, &mut job);
        stream = stream.and_then(|stream| {
            if len - done >= stream.read_size() {
                done += job.moved;
            } else {
                stream.end += job.moved as u32;
            }
            stream
                .record_outcome(&job)
                .filter(|()| job.moved != 0)
                .map(|()| stream)
        });
    }
}

impl Source for Stream {
    #[inline]
    fn symbol(&mut self) -> Option<u32> {
        self.input()?.first().map(|&byte| byte.into())
    }

    #[inline]
    fn advance(&mut self) {
        self.next += 1;
    }
}
