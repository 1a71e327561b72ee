//! Device bytes, with a shadow that says which of their bits are undefined.

use std::sync::OnceLock;

use super::bytes::{Buffer, Bytes};
use crate::shadow::{Cause, Shadow};

/// Each word of this many bytes has one cause.
const CAUSE_BYTES: u64 = 4;

/// What new bytes hold.
#[derive(Clone, Copy, Default)]
pub struct Fresh {
    /// The seed of their garbage, or None for zeros.
    pub seed: Option<u64>,
    pub is_undefined: bool,
}

impl Fresh {
    pub fn garbage(seed: u64, is_undefined: bool) -> Self {
        Self {
            seed: Some(seed),
            is_undefined,
        }
    }

    /// The same, with garbage that depends on `place` too.
    pub fn at(self, place: u64) -> Self {
        let seed = (self.seed).map(|seed| seed ^ place.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        Self { seed, ..self }
    }
}

/// Every `part` or `word` that its methods take must lie within its own [`bytes`](Self::bytes).
#[derive(Default)]
pub struct Storage {
    contents: Buffer,
    /// A bit for each bit. Without it, all are defined.
    undefined: OnceLock<Buffer>,
    /// Without it, every cause is [`Cause::FRESH`].
    causes: OnceLock<Buffer>,
}

impl Storage {
    #[cold]
    pub fn new(length: u64, fresh: Fresh) -> Self {
        let mut storage = Self::default();
        storage.grow(length, fresh);
        storage
    }

    /// The length so far must be a multiple of 8.
    #[cold]
    pub fn grow(&mut self, length: u64, fresh: Fresh) {
        if fresh.is_undefined {
            self.undefined_or_new();
        }
        match fresh.seed.map(fastrand::Rng::with_seed) {
            Some(mut rng) => self.contents.grow(length, || rng.u64(..)),
            None => self.contents.grow(length, || 0),
        }
        if let Some(undefined) = self.undefined.get_mut() {
            undefined.grow(length, || u64::from(fresh.is_undefined).wrapping_neg());
        }
        if let Some(causes) = self.causes.get_mut() {
            causes.grow(length.next_multiple_of(CAUSE_BYTES), || 0);
        }
    }

    #[inline(always)]
    pub fn bytes(&self) -> Bytes<'_> {
        self.contents.bytes()
    }

    #[inline(always)]
    pub fn words_mut(&mut self) -> &mut [u32] {
        self.contents.words_mut()
    }

    #[inline(always)]
    fn offset_of(&self, part: Bytes) -> u64 {
        part.host_address() - self.bytes().host_address()
    }

    /// The shadow's bits for some bytes, unless the whole storage is defined.
    #[inline(always)]
    pub fn undefined_bits(&self, part: Bytes) -> Option<Bytes<'_>> {
        let undefined = self.undefined.get()?.bytes();
        Some(undefined.part(self.offset_of(part), part.len()))
    }

    fn undefined_or_new(&self) -> Bytes<'_> {
        let new = || Buffer::zeroed(self.bytes().len());
        self.undefined.get_or_init(new).bytes()
    }

    fn causes_or_new(&self) -> Bytes<'_> {
        let new = || Buffer::zeroed(self.bytes().len().next_multiple_of(CAUSE_BYTES));
        self.causes.get_or_init(new).bytes()
    }

    #[inline(always)]
    pub fn shadow(&self, word: Bytes) -> Shadow {
        match self.undefined_bits(word).map_or(0, Bytes::load) {
            0 => Shadow::default(),
            bits => Shadow {
                bits,
                cause: self.cause_at(self.offset_of(word) + u64::from(bits.trailing_zeros() / 8)),
            },
        }
    }

    #[cold]
    fn cause_at(&self, offset: u64) -> Cause {
        let of = |causes: &Buffer| {
            causes
                .bytes()
                .element((offset / CAUSE_BYTES) as usize, 4)
                .load()
        };
        Cause(self.causes.get().map_or(0, of) as u32)
    }

    #[inline(always)]
    pub fn set_shadow(&self, word: Bytes, shadow: Shadow) {
        if shadow.bits << (64 - 8 * word.len()) != 0 {
            self.set_undefined(word, shadow);
        } else if let Some(bits) = self.undefined_bits(word) {
            bits.store(0);
        }
    }

    #[cold]
    fn set_undefined(&self, word: Bytes, shadow: Shadow) {
        let offset = self.offset_of(word);
        (self.undefined_or_new().part(offset, word.len())).store(shadow.bits);
        for at in (offset..offset + word.len()).step_by(CAUSE_BYTES as usize) {
            (self.causes_or_new().element((at / CAUSE_BYTES) as usize, 4))
                .store(shadow.cause.0.into());
        }
    }

    pub fn define(&self, part: Bytes) {
        self.undefined_bits(part).inspect(|bits| bits.fill(0));
    }

    /// Makes bytes as if nothing had written them.
    #[inline]
    pub fn undefine(&self, part: Bytes) {
        let offset = self.offset_of(part);
        (self.undefined_or_new().part(offset, part.len())).fill(u8::MAX);
        if let Some(causes) = self.causes.get() {
            let start = offset / CAUSE_BYTES * CAUSE_BYTES;
            let end = (offset + part.len()).next_multiple_of(CAUSE_BYTES);
            causes.bytes().part(start, end - start).fill(0);
        }
    }
}

/// Bytes at consecutive addresses, which need no check but of their bounds.
#[derive(Clone, Copy)]
pub struct Span<'a> {
    /// The address of the first.
    pub start: u64,
    pub bytes: Bytes<'a>,
    /// What they are part of, if they can be undefined.
    pub storage: Option<&'a Storage>,
}

impl<'a> Span<'a> {
    #[inline(always)]
    pub fn of(start: u64, storage: &'a Storage) -> Self {
        Self {
            start,
            bytes: storage.bytes(),
            storage: Some(storage),
        }
    }

    #[inline(always)]
    pub fn plain(bytes: Bytes<'a>) -> Self {
        Self {
            start: 0,
            bytes,
            storage: None,
        }
    }

    #[inline(always)]
    pub fn holds(self, address: u64) -> bool {
        address.wrapping_sub(self.start) < self.bytes.len()
    }

    /// Its part in a range that it overlaps, as if that range began at `to`.
    pub fn moved(self, range: std::ops::Range<u64>, to: u64) -> Self {
        let start = range.start.max(self.start);
        let end = range.end.min(self.start + self.bytes.len());
        Self {
            start: to + (start - range.start),
            bytes: self.bytes.part(start - self.start, end - start),
            ..self
        }
    }

    /// The shadow's bits for it, unless all are defined.
    #[inline(always)]
    pub fn undefined_bits(self) -> Option<Bytes<'a>> {
        self.storage?.undefined_bits(self.bytes)
    }
}
