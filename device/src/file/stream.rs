//! A stream's buffer, flags and position.

use core::ptr::null_mut;
use core::slice;

use gpuc_proto::system::{MAX_BUFFER_BYTES, REGULAR, Request, STDIN, open};

use super::memory::{self, transfer};
use super::mode::Mode;
use super::{buffer, host_buffer, orientation};
use crate::arch::Group;
use crate::errno::{self, EBADF, EINVAL, ENOMEM, ESPIPE};
use crate::rpc::staging::{Direction, Job};
use crate::rpc::system::{request, request_among};

pub const SEEK_SET: i32 = 0;
const SEEK_CUR: i32 = 1;

/// Room before the data, for `ungetc`.
pub(super) const HEADROOM: u32 = 16;
const DEFAULT_CAPACITY: u32 = buffer::DEFAULT_BYTES - HEADROOM;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Buffering {
    Full,
    Line,
    None,
}

/// The buffer holds either input, in `next..end`, or output, in `HEADROOM..next`.
///
/// So the host's position is ahead of the stream's by the unread input, or behind it by the output.
pub struct Stream {
    pub(super) buffer: *mut u8,
    pub(super) next: u32,
    /// Zero unless the buffer holds input.
    pub(super) end: u32,
    /// Where output must stop. Zero unless the buffer holds output.
    pub(super) limit: u32,
    /// What `setvbuf` has asked for, or zero.
    wanted_capacity: u32,
    pub(super) handle: u32,
    pub mode: Mode,
    pub(super) buffering: Buffering,
    /// Whether no request for it waits for another process.
    pub regular: bool,
    pub(super) closed: bool,
    pub at_end: bool,
    pub failed: bool,
}

impl Stream {
    /// All zeros, so that the table needs no initialiser.
    pub const STDIN: Self = Self::new(STDIN as u64, Mode(open::READ_ONLY));

    /// `opened` is the host's answer.
    pub const fn new(opened: u64, mode: Mode) -> Self {
        Self {
            buffer: null_mut(),
            next: 0,
            end: 0,
            limit: 0,
            wanted_capacity: 0,
            handle: opened as u32,
            mode,
            buffering: Buffering::Full,
            regular: opened & REGULAR != 0,
            closed: false,
            at_end: false,
            failed: false,
        }
    }

    /// The start of the buffer's input or output.
    ///
    /// # Safety
    /// The stream has a buffer.
    #[inline(always)]
    pub(super) unsafe fn data(&self) -> *mut u8 {
        // SAFETY: every buffer is longer than its headroom.
        unsafe { self.buffer.add(HEADROOM as usize) }
    }

    pub(super) fn capacity(&self) -> u32 {
        self.wanted_capacity.max(DEFAULT_CAPACITY)
    }

    /// The lanes to make a request with. A lane that may wait for ever must not share a request
    /// with one that holds the lock of a regular file.
    #[inline]
    pub(super) fn request_group(&self) -> Group {
        let regular = Group::active().ballot(self.regular);
        if self.regular {
            regular
        } else {
            Group::alone()
        }
    }

    /// Sets the error flag and `errno`.
    #[cold]
    pub(super) fn fail<T>(&mut self, error: i32) -> Option<T> {
        self.failed = true;
        errno::set(error);
        None
    }

    pub(super) fn record_outcome(&mut self, job: &Job) -> Option<()> {
        self.at_end |= job.at_end;
        job.error.map_or(Some(()), |error| self.fail(error))
    }

    /// Allocates the buffer if there is none. It fails unless the stream allows the access.
    #[inline(never)]
    pub(super) fn prepare(&mut self, allowed: bool) -> Option<()> {
        orientation::choose(self.handle, orientation::BYTES);
        if self.closed || !allowed {
            return self.fail(EBADF);
        }
        if self.buffer.is_null() {
            self.buffer = buffer::allocate(self.handle, HEADROOM + self.capacity());
        }
        if self.buffer.is_null() {
            self.fail(ENOMEM)
        } else {
            Some(())
        }
    }

    pub(super) fn unread(&self) -> u32 {
        self.end.saturating_sub(self.next)
    }

    pub(super) fn unwritten(&self) -> u32 {
        if self.limit == 0 {
            0
        } else {
            self.next - HEADROOM
        }
    }

    #[inline(always)]
    fn is_held_by_host(&self) -> bool {
        host_buffer::is_used() && !memory::is_behind(self.handle)
    }

    /// Sends the buffered output to the host. After an error it is lost, as in glibc.
    #[inline(never)]
    pub fn flush(&mut self) -> Option<()> {
        if self.is_held_by_host() {
            return self.flush_host_buffer();
        }
        let len = self.unwritten() as usize;
        self.limit = 0;
        if len == 0 {
            return Some(());
        }
        // SAFETY: the buffer holds that much output.
        let mut job = unsafe { Job::new(self.handle, Direction::Write, self.data(), len) };
        transfer(self.request_group(), &mut job);
        self.record_outcome(&job)
    }

    #[inline]
    fn flush_host_buffer(&mut self) -> Option<()> {
        self.end_call();
        let limit = core::mem::take(&mut self.limit);
        if limit == 0 || limit == HEADROOM + self.capacity() {
            return Some(());
        }
        let numbers = [self.handle.into(), 0, 0];
        request_among(self.request_group(), Request::WriteHeld, numbers)
            .map_or_else(|error| self.fail(error), |_| Some(()))
    }

    /// Every call that may have buffered output ends with this.
    #[inline]
    pub fn end_call(&mut self) {
        if self.is_held_by_host() && self.unwritten() != 0 {
            self.move_to_host_buffer();
        }
    }

    #[inline(never)]
    fn move_to_host_buffer(&mut self) {
        let len = self.unwritten();
        // SAFETY: the buffer holds that much output.
        let bytes = unsafe { slice::from_raw_parts(self.data(), len as usize) };
        host_buffer::append(self.handle, bytes);
        (self.next, self.limit) = (HEADROOM, self.limit - len);
    }

    fn host_seek(&self, offset: i64, whence: i32) -> Result<u64, i32> {
        if memory::is_behind(self.handle) {
            // SAFETY: the stream is open, and locked.
            let memory = (!self.closed).then(|| unsafe { memory::of(self.handle) });
            return memory.ok_or(EBADF)?.seek(offset, whence);
        }
        request(
            Request::Seek,
            [self.handle.into(), offset as u64, whence as u64],
        )
    }

    /// Empties the buffer, and moves the host's position to the stream's. Input that cannot be
    /// read again stays.
    #[inline(never)]
    pub fn sync(&mut self) -> Option<()> {
        self.flush()?;
        if memory::is_behind(self.handle) && !self.closed {
            // SAFETY: the stream is open, and locked.
            unsafe { memory::of(self.handle) }.publish();
        }
        if self.unread() != 0 {
            match self.host_seek(-i64::from(self.unread()), SEEK_CUR) {
                Err(ESPIPE) => return Some(()),
                result => errno::report(result)?,
            };
        }
        self.end = 0;
        Some(())
    }

    pub fn seek(&mut self, offset: i64, whence: i32) -> Option<()> {
        self.flush()?;
        let behind = if whence == SEEK_CUR { self.unread() } else { 0 };
        errno::report(self.host_seek(offset.saturating_sub(behind.into()), whence))?;
        (self.end, self.at_end) = (0, false);
        Some(())
    }

    pub fn tell(&mut self) -> Option<i64> {
        // Appended output has no position until it is written. And the host may have written some
        // of what it holds.
        if self.mode.appends() || self.is_held_by_host() {
            self.flush()?;
        }
        let host = errno::report(self.host_seek(0, SEEK_CUR))? + u64::from(self.unwritten());
        errno::report(host.checked_sub(self.unread().into()).ok_or(EINVAL)).map(u64::cast_signed)
    }

    pub fn set_buffering(&mut self, buffering: Buffering, capacity: usize) -> Option<()> {
        buffer::allow_any_size();
        self.sync()?;
        self.buffering = buffering;
        if self.end == 0 {
            self.release();
            self.wanted_capacity = capacity.min(MAX_BUFFER_BYTES) as u32;
        }
        Some(())
    }

    /// Gives the buffer back to the heap, with whatever it holds.
    #[inline(never)]
    pub fn release(&mut self) {
        // SAFETY: the block is this stream's, or null.
        unsafe { buffer::free(self.buffer) };
        (self.buffer, self.next, self.end, self.limit) = (null_mut(), 0, 0, 0);
    }

    /// Flushes, and ends the stream either way. The host's handle stays open.
    pub fn close(&mut self) -> Option<()> {
        let flushed = if self.closed {
            self.fail(EBADF)
        } else {
            self.flush()
        };
        self.release();
        self.closed = true;
        flushed
    }
}
