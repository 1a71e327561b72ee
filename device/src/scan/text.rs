//! Where `%c`, `%s` and `%[` put their characters.

#![allow(unsafe_code)]

use core::ptr::null_mut;

use gpuc_proto::format::Conversions;

use crate::allocator::{free, realloc};
use crate::errno::{EILSEQ, ENOMEM};
use crate::link_time;
use crate::utf8::{self, State};

/// The caller's array, a growing block for `%m`, or nothing for `%*`.
pub struct Text {
    start: *mut u8,
    used: usize,
    /// The size of the block, if it is ours.
    capacity: Option<usize>,
    wide: bool,
    decoder: State,
}

#[inline(always)]
fn may_allocate() -> bool {
    link_time::conversions().has(Conversions::SCAN_ALLOCATION)
}

impl Text {
    /// # Safety
    /// `array` is null, or has room for all that will be pushed.
    pub unsafe fn new(array: *mut u8, allocates: bool, wide: bool) -> Self {
        let allocates = allocates && !array.is_null();
        Self {
            start: if allocates { null_mut() } else { array },
            used: 0,
            capacity: allocates.then_some(0),
            wide,
            decoder: State::default(),
        }
    }

    /// Whether the bytes so far end inside a character.
    pub fn is_unfinished(&self) -> bool {
        !self.decoder.is_initial()
    }

    /// Adds a byte, or with `from_wide` a wide character. The error is an `errno`.
    #[inline(never)]
    pub fn push(&mut self, symbol: u32, from_wide: bool) -> Result<(), i32> {
        match (from_wide, self.wide) {
            (false, false) => self.store(symbol as u8),
            (true, true) => self.store(symbol),
            (true, false) => utf8::encode(symbol)?.try_for_each(|byte| self.store(byte)),
            (false, true) => self
                .decoder
                .feed(symbol as u8)?
                .map_or(Ok(()), |wide| self.store(wide)),
        }
    }

    fn store<T>(&mut self, unit: T) -> Result<(), i32> {
        if may_allocate() && self.capacity == Some(self.used) {
            self.grow()?;
        }
        if !self.start.is_null() {
            // SAFETY: the block has grown, or the promise made to `new` holds.
            unsafe { self.start.add(self.used).cast::<T>().write(unit) };
            self.used += size_of::<T>();
        }
        Ok(())
    }

    #[inline(never)]
    fn grow(&mut self) -> Result<(), i32> {
        let capacity = (2 * self.used).max(32);
        // SAFETY: the block is ours, or null.
        let block = unsafe { realloc(self.start.cast(), capacity) };
        if block.is_null() {
            return Err(ENOMEM);
        }
        (self.start, self.capacity) = (block.cast(), Some(capacity));
        Ok(())
    }

    /// Ends the text, and gives up the block if there is one.
    pub fn finish(mut self, terminate: bool) -> Result<Option<*mut u8>, i32> {
        if self.is_unfinished() {
            return Err(EILSEQ);
        }
        if terminate {
            self.push(0, self.wide)?;
        }
        Ok(self.capacity.take().map(|_| self.start))
    }
}

impl Drop for Text {
    fn drop(&mut self) {
        if may_allocate() && self.capacity.is_some() {
            // SAFETY: the block is still ours.
            unsafe { free(self.start.cast()) };
        }
    }
}
