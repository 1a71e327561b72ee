//! One thread's stack: the local variables of its live frames, with gaps between them.

use std::ops::Range;

use super::{describe_miss, distance, fill_garbage};

/// The address of the first byte, so that null is not a local address.
const START: u64 = 0x1000;
const GAP: u64 = 64;

pub struct LocalMemory {
    /// Grows as it is touched. A new frame finds what earlier ones left, as on a chip.
    bytes: Vec<u8>,
    /// The live variables and `alloca`s, in order of address.
    objects: Vec<Range<u64>>,
    seed: u64,
}

impl LocalMemory {
    pub fn new(seed: u64) -> Self {
        Self {
            bytes: Vec::new(),
            objects: Vec::new(),
            seed,
        }
    }

    /// Everything that can affect the thread's future.
    pub fn state(&self) -> impl std::hash::Hash {
        (&self.bytes, &self.objects)
    }

    pub fn touched_bytes(&self) -> usize {
        self.bytes.len()
    }

    pub fn object_count(&self) -> usize {
        self.objects.len()
    }

    /// The address of a live object. Any other index gives null.
    pub fn address_of(&self, object: usize) -> u64 {
        self.objects.get(object).map_or(0, |object| object.start)
    }

    /// An address above every live object and at or below every later one.
    pub fn top(&self) -> u64 {
        self.objects.last().map_or(START, |object| object.end + GAP)
    }

    pub fn push(&mut self, bytes: u64, align: u64) -> u64 {
        let start = self.top().next_multiple_of(align.max(16));
        self.objects.push(start..start + bytes);
        start
    }

    pub fn truncate(&mut self, objects: usize) {
        self.objects.truncate(objects);
    }

    /// Ends the last object if it lies at or above `address`, and returns its size.
    pub fn pop_above(&mut self, address: u64) -> Option<u64> {
        self.objects
            .pop_if(|object| object.start >= address)
            .map(|object| object.end - object.start)
    }

    #[inline(always)]
    pub fn bytes(&mut self, address: u64, bytes: u64) -> Option<&mut [u8]> {
        let object = match self.objects.last()? {
            last if last.start <= address => last,
            _ => {
                &self.objects[self
                    .objects
                    .partition_point(|object| object.start <= address)
                    .checked_sub(1)?]
            }
        };
        if address.checked_add(bytes)? > object.end {
            return None;
        }
        let range = (address - START) as usize..(address - START + bytes) as usize;
        if self.bytes.len() < range.end {
            self.grow(range.end);
        }
        Some(&mut self.bytes[range])
    }

    #[cold]
    fn grow(&mut self, length: usize) {
        let old = self.bytes.len();
        self.bytes.resize(length.next_multiple_of(128), 0);
        fill_garbage(&mut self.bytes[old..], self.seed, old as u64);
    }

    /// Says why `bytes` refused an access.
    pub fn explain(&self, address: u64) -> String {
        let away =
            |object: &&Range<u64>| distance(address, object.start, object.end - object.start);
        match self
            .objects
            .iter()
            .min_by_key(away)
            .filter(|object| away(object) < GAP)
        {
            Some(object) => describe_miss(
                address,
                object.start,
                object.end - object.start,
                "a stack frame",
            ),
            None => "outside this thread's live stack frames".into(),
        }
    }
}
