//! Strings as the words of a message.

use core::ptr::null;

use crate::arch;

/// A C string as a *text*.
#[derive(Clone, Copy)]
pub struct TextWords {
    /// Null once the word with the NUL has been given.
    next: *const u8,
    room: u32,
}

impl TextWords {
    /// No words at all.
    pub const DONE: Self = Self {
        next: null(),
        room: 0,
    };

    /// # Safety
    /// `text` is not null, and can be read up to its NUL or for `limit` bytes.
    #[inline]
    pub unsafe fn new(text: *const u8, limit: u32) -> Self {
        Self {
            next: text,
            room: limit,
        }
    }

    #[inline]
    pub fn is_done(self) -> bool {
        self.next.is_null()
    }
}

impl Iterator for TextWords {
    type Item = u64;

    #[inline(always)]
    fn next(&mut self) -> Option<u64> {
        if self.is_done() {
            return None;
        }
        let (mut word, mut shift) = (0, 0u32);
        while shift < u64::BITS {
            arch::keep_loop_rolled();
            let byte = match self.room {
                0 => 0,
                // SAFETY: no NUL has been seen yet, and the limit has not been reached.
                _ => unsafe { self.next.read() },
            };
            if byte == 0 {
                self.next = null();
                break;
            }
            word |= u64::from(byte) << shift;
            (self.next, self.room, shift) = (self.next.wrapping_add(1), self.room - 1, shift + 8);
        }
        Some(word)
    }
}
