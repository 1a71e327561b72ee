//! Strings and buffers as the words of a message.

use core::ptr::null;

use crate::arch;

/// The first 8 bytes as a little-endian word, padded with zeros.
#[inline]
pub(super) fn pack(bytes: &[u8]) -> u64 {
    let mut word = 0;
    for index in (0..bytes.len().min(8) as u32).rev() {
        arch::keep_loop_rolled();
        word = word << 8 | u64::from(bytes.get(index as usize).copied().unwrap_or(0));
    }
    word
}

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

/// A buffer with no length in front. Where it is aligned, it is read a word at a time.
#[derive(Clone)]
pub(super) struct BufferWords<'a>(&'a [u8]);

impl<'a> BufferWords<'a> {
    #[inline]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self(bytes)
    }
}

impl Iterator for BufferWords<'_> {
    type Item = u64;

    #[inline(always)]
    fn next(&mut self) -> Option<u64> {
        let start = self.0.as_ptr().cast::<u64>();
        let word = match self.0.len() {
            0 => return None,
            // SAFETY: the word is aligned, and inside the buffer.
            8.. if start.is_aligned() => unsafe { arch::load_word(start) },
            _ => pack(self.0),
        };
        self.0 = self.0.get(8..).unwrap_or_default();
        Some(word)
    }

    #[inline]
    fn count(self) -> usize {
        self.0.len().div_ceil(8)
    }
}

/// One word in front of others. It takes fewer instructions than `once().chain()`.
#[derive(Clone)]
pub struct Prefixed<W> {
    first: Option<u64>,
    rest: W,
}

#[inline(always)]
pub fn prefixed<W>(first: u64, rest: W) -> Prefixed<W> {
    let first = Some(first);
    Prefixed { first, rest }
}

impl<W: Iterator<Item = u64>> Iterator for Prefixed<W> {
    type Item = u64;

    #[inline(always)]
    fn next(&mut self) -> Option<u64> {
        self.first.take().or_else(|| self.rest.next())
    }

    #[inline(always)]
    fn count(self) -> usize {
        usize::from(self.first.is_some()) + self.rest.count()
    }
}
