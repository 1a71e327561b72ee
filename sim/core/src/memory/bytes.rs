//! Bytes that other threads may use at the same time.
//!
//! Each access is one of the host's atomics, of the size that the device's has. So if device code
//! races with accesses of different sizes, the host's do too. Processors define that, and so does
//! LLVM, though Rust's memory model does not yet.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64};

/// Owns bytes, which are aligned to 8.
#[derive(Default)]
pub struct Buffer {
    words: Vec<AtomicU64>,
    length: u64,
}

impl Buffer {
    #[cold]
    pub fn zeroed(length: u64) -> Self {
        let mut buffer = Self::default();
        buffer.grow(length, || 0);
        buffer
    }

    /// `word` gives each 8 of the new bytes.
    #[inline]
    pub fn grow(&mut self, length: u64, mut word: impl FnMut() -> u64) {
        (self.words).resize_with(length.div_ceil(8) as usize, || word().into());
        self.length = length;
    }

    /// Its whole words of 4 bytes, for a thread that has it to itself.
    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u32] {
        // SAFETY: they lie within the atomics, which are aligned, hold any bits, and stay borrowed.
        unsafe {
            std::slice::from_raw_parts_mut(self.words.as_mut_ptr().cast(), self.length as usize / 4)
        }
    }

    #[inline(always)]
    pub fn bytes(&self) -> Bytes<'_> {
        // SAFETY: `grow` has made that many bytes of atomics, which stay borrowed.
        unsafe { Bytes::from_raw(self.words.as_ptr().cast_mut().cast(), self.length) }
    }
}

/// Borrows bytes, like a slice of atomics of any size.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Bytes<'a> {
    start: *mut u8,
    length: u64,
    owner: PhantomData<&'a Buffer>,
}

// SAFETY: the bytes are only accessed atomically, which any thread may do.
unsafe impl Send for Bytes<'_> {}
// SAFETY: as above.
unsafe impl Sync for Bytes<'_> {}

/// Evaluates `$body` with the bytes, which must be an aligned word, as an atomic of their size.
macro_rules! with_word {
    ($bytes:ident, |$word:ident| $body:expr) => {
        match $bytes.length {
            1 => with_word!($bytes, AtomicU8, $word, $body),
            2 => with_word!($bytes, AtomicU16, $word, $body),
            4 => with_word!($bytes, AtomicU32, $word, $body),
            _ => with_word!($bytes, AtomicU64, $word, $body),
        }
    };
    ($bytes:ident, $atomic:ty, $word:ident, $body:expr) => {{
        let word = $bytes.start.cast::<$atomic>();
        assert!($bytes.length == size_of::<$atomic>() as u64 && word.is_aligned());
        // SAFETY: the bytes are valid by the contract of `from_raw`, and aligned and long enough by
        // the assertion.
        let $word = unsafe { &*word };
        $body
    }};
}

impl Bytes<'_> {
    /// # Safety
    ///
    /// The bytes must be valid for atomic reads and writes whenever they are accessed through this.
    #[inline(always)]
    pub unsafe fn from_raw(start: *mut u8, length: u64) -> Self {
        Self {
            start,
            length,
            owner: PhantomData,
        }
    }

    pub fn host_address(self) -> u64 {
        self.start.addr() as u64
    }

    #[inline(always)]
    pub fn len(self) -> u64 {
        self.length
    }

    #[inline(always)]
    pub fn get(self, offset: u64, length: u64) -> Option<Self> {
        (offset <= self.length.checked_sub(length)?).then(|| Self {
            start: self.start.wrapping_add(offset as usize),
            length,
            ..self
        })
    }

    #[inline(always)]
    pub fn part(self, offset: u64, length: u64) -> Self {
        self.get(offset, length).expect("the range was checked")
    }

    /// The `index`th part of `size` bytes.
    #[inline(always)]
    pub fn element(self, index: usize, size: u64) -> Self {
        self.part(index as u64 * size, size)
    }

    /// # Safety
    ///
    /// `SIZE` bytes at `offset` must lie within these, at a multiple of `SIZE` on the host.
    #[inline(always)]
    pub unsafe fn word_unchecked<const SIZE: u64>(self, offset: u64) -> Self {
        let start = self.start.wrapping_add(offset as usize);
        // SAFETY: the caller's promise.
        unsafe { std::hint::assert_unchecked(start.addr() as u64 & (SIZE - 1) == 0) };
        Self {
            start,
            length: SIZE,
            ..self
        }
    }

    /// Gives `visit` all the bytes in order, as aligned words that are mostly of 8.
    #[inline(always)]
    fn each_word(self, mut visit: impl FnMut(Self)) {
        let head = self.unaligned_head(self.length as usize) as u64;
        let end = head + (self.length - head) / 8 * 8;
        for at in 0..head {
            visit(self.part(at, 1));
        }
        for index in 0..(end - head) / 8 {
            // SAFETY: `head` and `end` are aligned, and within the bytes.
            visit(unsafe { self.word_unchecked::<8>(head + 8 * index) });
        }
        for at in end..self.length {
            visit(self.part(at, 1));
        }
    }

    #[inline]
    pub fn fill(self, byte: u8) {
        self.each_word(|word| word.store(u64::from_ne_bytes([byte; 8])));
    }

    #[inline]
    pub fn is_zero(self) -> bool {
        if self.length == 4 && self.start.addr().is_multiple_of(4) {
            return self.load() == 0;
        }
        let mut all = 0;
        self.each_word(|word| all |= word.load());
        all == 0
    }

    /// Reads an aligned word.
    #[inline(always)]
    pub fn load(self) -> u64 {
        with_word!(self, |word| word.load(Acquire) as _)
    }

    /// Reads the `index`th element of `SIZE` bytes with no atomic, so that a loop can be vectorised.
    ///
    /// # Safety
    ///
    /// It must lie within these bytes, and no other thread may write it meanwhile.
    #[inline(always)]
    pub unsafe fn load_private<const SIZE: u64>(self, index: usize) -> u64 {
        // SAFETY: the caller's promise.
        unsafe {
            let word = self.start.add(index * SIZE as usize);
            match SIZE {
                1 => word.read().into(),
                2 => word.cast::<u16>().read_unaligned().into(),
                4 => word.cast::<u32>().read_unaligned().into(),
                _ => word.cast::<u64>().read_unaligned(),
            }
        }
    }

    /// Writes an aligned word.
    #[inline(always)]
    pub fn store(self, value: u64) {
        with_word!(self, |word| word.store(value as _, Release))
    }

    /// Writes an aligned word, and says whether it held another value.
    #[inline(always)]
    pub fn replace(self, value: u64) -> bool {
        let old = self.load();
        self.store(value);
        (old ^ value) << (64 - 8 * self.length) != 0
    }

    /// Atomically sets an aligned word to `f` of its value, and may call `f` more than once. Returns
    /// the old value, and whether it changed. For 16 bytes, the caller must keep others out.
    #[inline(always)]
    pub fn update(self, mut f: impl FnMut(u128) -> u128) -> (u128, bool) {
        if self.length == 16 {
            let [low, high] = [0, 1].map(|index| self.element(index, 8));
            let old = u128::from(high.load()) << 64 | u128::from(low.load());
            let new = f(old);
            return (
                old,
                low.replace(new as u64) | high.replace((new >> 64) as u64),
            );
        }
        let mut new = 0;
        let old = with_word!(self, |word| {
            u128::from(word.update(AcqRel, Acquire, |old| {
                new = f(old.into());
                new as _
            }))
        });
        (old, old != new)
    }

    /// Copies from the start of these bytes.
    pub fn read(self, into: &mut [u8]) {
        let (head, rest) = into.split_at_mut(self.unaligned_head(into.len()));
        let (words, tail) = rest.as_chunks_mut();
        let mut next = self.cursor();
        head.fill_with(|| next(1).load() as u8);
        words.fill_with(|| next(8).load().to_le_bytes());
        tail.fill_with(|| next(1).load() as u8);
    }

    /// Copies to the start of these bytes.
    pub fn write(self, from: &[u8]) {
        let (head, rest) = from.split_at(self.unaligned_head(from.len()));
        let (words, tail) = rest.as_chunks();
        let mut next = self.cursor();
        head.iter().for_each(|&byte| next(1).store(byte.into()));
        (words.iter()).for_each(|&word| next(8).store(u64::from_le_bytes(word)));
        tail.iter().for_each(|&byte| next(1).store(byte.into()));
    }

    /// How many of the first `length` bytes come before a multiple of 8.
    fn unaligned_head(self, length: usize) -> usize {
        (self.start.addr().wrapping_neg() % 8).min(length)
    }

    /// Gives consecutive parts, each of the size that it is asked for.
    fn cursor(self) -> impl FnMut(u64) -> Self {
        let mut end = 0;
        move |size| {
            end += size;
            self.part(end - size, size)
        }
    }
}
