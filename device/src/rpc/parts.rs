//! Messages that are made of words, strings and buffers. One copy of the code posts them all.

use core::marker::PhantomData;

use gpuc_proto::message::{NULL_TEXT, Opcode};

use super::{Client, Message, SharedText};
use crate::arch::{self, Group};

/// Some bytes of a message, which zeros fill up to a whole number of words.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    start: *const u8,
    /// Those to read, and the `last`.
    len: usize,
    /// A byte that follows those in memory.
    last: Option<u8>,
    borrowed: PhantomData<&'a [u8]>,
}

impl<'a> Part<'a> {
    #[inline]
    pub fn bytes(bytes: &'a [u8], last: Option<u8>) -> Self {
        Self {
            start: bytes.as_ptr(),
            len: bytes.len() + usize::from(last.is_some()),
            last,
            borrowed: PhantomData,
        }
    }

    #[inline]
    pub fn words(words: &'a [u64]) -> Self {
        Self::bytes(bytemuck::cast_slice(words), None)
    }

    /// A *text*.
    ///
    /// # Safety
    /// `text` is null, or a C string that outlives the part.
    #[inline]
    pub unsafe fn text(text: *const u8) -> Self {
        if text.is_null() {
            return Self::words(&[NULL_TEXT]);
        }
        // SAFETY: the caller's promise.
        Self::bytes(
            unsafe { core::slice::from_raw_parts(text, length(text)) },
            Some(0),
        )
    }

    /// The word that starts at byte `at`.
    #[inline(always)]
    fn word(&self, at: usize) -> u64 {
        let (start, left) = (self.start.wrapping_add(at), self.len - at);
        let own = left - usize::from(self.last.is_some());
        if own >= 8 && start.cast::<u64>().is_aligned() {
            // SAFETY: the word is aligned, and inside the part.
            return unsafe { arch::load_word(start.cast()) };
        }
        let mut word = self.last.map_or(0, u64::from);
        for index in (0..own.min(8) as u32).rev() {
            arch::keep_loop_rolled();
            // SAFETY: the byte is inside the part.
            word = word << 8 | u64::from(unsafe { start.add(index as usize).read() });
        }
        word
    }
}

#[inline(never)]
unsafe fn length(text: *const u8) -> usize {
    let mut length = 0;
    // SAFETY: the caller passes a C string.
    while unsafe { text.add(length).read() } != 0 {
        arch::keep_loop_rolled();
        length += 1;
    }
    length
}

#[derive(Clone)]
struct Words<'a> {
    parts: &'a [Part<'a>],
    /// The next byte of the first part.
    at: usize,
}

impl Iterator for Words<'_> {
    type Item = u64;

    #[inline(always)]
    fn next(&mut self) -> Option<u64> {
        loop {
            arch::keep_loop_rolled();
            let (part, rest) = self.parts.split_first()?;
            if self.at < part.len {
                self.at += 8;
                return Some(part.word(self.at - 8));
            }
            (self.parts, self.at) = (rest, 0);
        }
    }

    #[inline(always)]
    fn count(self) -> usize {
        let words = |part: &Part| {
            arch::keep_loop_rolled();
            part.len.div_ceil(8)
        };
        self.parts.iter().map(words).sum::<usize>() - self.at / 8
    }
}

impl Client<'_> {
    /// Collective: [posts](Self::post) each lane's parts.
    #[inline(never)]
    pub fn send(self, group: Group, opcode: Opcode, detail: u32, parts: &[Part]) -> u64 {
        let message = Message {
            opcode,
            detail,
            words: Words { parts, at: 0 },
        };
        self.post(group, SharedText::NONE, message)
    }

    /// Posts `bytes` after their length, together with whichever lanes are here.
    #[inline]
    pub fn send_bytes(self, opcode: Opcode, detail: u32, bytes: &[u8], last: Option<u8>) {
        let bytes = Part::bytes(bytes, last);
        let length = [bytes.len as u64];
        self.send(
            Group::active(),
            opcode,
            detail,
            &[Part::words(&length), bytes],
        );
    }
}
