//! The stacks of a wave's lanes. As on the chips they are interleaved, so that one word of each makes a row.
//!
//! Its code lays them out, so they have no objects, and only an end.

use std::hash::{Hash, Hasher};

use super::bytes::Bytes;
use super::describe_miss;
use super::storage::{Fresh, Storage};
use crate::mask::{Mask, lanes_of};

pub const WORD: u64 = 4;

/// What is known about a row without its shadow. A lane that is in neither set has a defined word.
#[derive(Clone, Copy)]
struct Known {
    /// Nothing has written these since their frame began.
    fresh: Mask,
    /// Only for these is the shadow up to date.
    shadowed: Mask,
}

pub struct WaveStack {
    /// Grows as it is touched. A new frame finds what earlier ones left, as on a chip.
    contents: Storage,
    rows: Vec<Known>,
    /// The rows from this one on are fresh.
    touched: usize,
    lanes: u64,
    /// Of each lane's.
    size: u64,
    fresh: Fresh,
}

impl WaveStack {
    pub fn new(lanes: usize, size: u64, fresh: Fresh) -> Self {
        Self {
            contents: Storage::default(),
            rows: Vec::new(),
            touched: 0,
            lanes: lanes as u64,
            // A chip gives whole words.
            size: size.next_multiple_of(WORD),
            fresh,
        }
    }

    pub fn touched_bytes(&self) -> u64 {
        self.contents.bytes().len()
    }

    fn unwritten(&self) -> Known {
        let fresh = Mask::from(self.fresh.is_undefined).wrapping_neg();
        Known { fresh, shadowed: 0 }
    }

    /// Makes every lane's stack as if nothing had written it from `address` on.
    #[inline]
    pub fn discard_from(&mut self, address: u64) {
        let (first, unwritten) = (address.div_ceil(WORD) as usize, self.unwritten());
        if first < self.touched {
            self.rows[first..self.touched].fill(unwritten);
            self.touched = first;
        }
    }

    /// The index of the row that holds an address, if the stack reaches `bytes` beyond it.
    #[inline(always)]
    pub fn reach(&mut self, address: u64, bytes: u64) -> Option<usize> {
        let end = address.checked_add(bytes).filter(|&end| end <= self.size)?;
        self.touched = self.touched.max(end.div_ceil(WORD) as usize);
        if self.rows.len() < self.touched {
            self.grow();
        }
        Some((address / WORD) as usize)
    }

    #[cold]
    fn grow(&mut self) {
        let garbage = Fresh {
            is_undefined: false,
            ..self.fresh.at(self.touched_bytes())
        };
        self.rows
            .resize(self.touched.next_multiple_of(8), self.unwritten());
        (self.contents).grow(self.rows.len() as u64 * self.lanes * WORD, garbage);
    }

    #[inline(always)]
    fn cell(&self, row: usize, lane: usize) -> Bytes<'_> {
        (self.contents.bytes()).element(row * self.lanes as usize + lane, WORD)
    }

    /// The words of a row that has been reached.
    #[inline(always)]
    pub fn row(&mut self, row: usize) -> &mut [u32] {
        &mut self.contents.words_mut()[row * self.lanes as usize..][..self.lanes as usize]
    }

    /// Those of `lanes` whose word in a row is not wholly defined.
    #[inline(always)]
    pub fn undefined_lanes(&mut self, row: usize, lanes: Mask) -> Mask {
        for lane in lanes_of(self.rows[row].shadowed & lanes) {
            if self.contents.shadow(self.cell(row, lane)).is_defined() {
                self.rows[row].shadowed &= !(1 << lane);
            }
        }
        (self.rows[row].fresh | self.rows[row].shadowed) & lanes
    }

    #[inline(always)]
    pub fn define(&mut self, row: usize, lanes: Mask) {
        self.rows[row].fresh &= !lanes;
        self.rows[row].shadowed &= !lanes;
    }

    /// Some bytes of a lane's, with their shadow, if one word holds them all.
    #[inline]
    pub fn bytes(
        &mut self,
        lane: usize,
        address: u64,
        bytes: u64,
    ) -> Option<(Bytes<'_>, &Storage)> {
        let (row, bit) = (self.reach(address, bytes)?, 1 << lane);
        let known = self.rows[row];
        self.rows[row] = Known {
            fresh: known.fresh & !bit,
            shadowed: known.shadowed | bit,
        };
        let word = self.cell(row, lane);
        if known.fresh & bit != 0 {
            self.contents.undefine(word);
        } else if known.shadowed & bit == 0 {
            self.contents.set_shadow(word, Default::default());
        }
        Some((word.get(address % WORD, bytes)?, &self.contents))
    }

    /// Visits a range of a lane's in pieces, if the stack holds it.
    pub fn visit(
        &mut self,
        lane: usize,
        address: u64,
        bytes: u64,
        mut visit: impl FnMut(&Storage, Bytes),
    ) {
        let (mut at, end) = (
            address,
            self.reach(address, bytes).map_or(0, |_| address + bytes),
        );
        while at < end {
            let length = (WORD - at % WORD).min(end - at);
            let (piece, storage) = self.bytes(lane, at, length).expect("the range was reached");
            visit(storage, piece);
            at += length;
        }
    }

    /// Says why an access is invalid.
    pub fn explain(&self, address: u64) -> String {
        describe_miss(address, 0, self.size, "this thread's stack")
    }
}

/// Covers everything that can affect the wave's future.
impl Hash for WaveStack {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let mut bytes = vec![0; self.touched_bytes() as usize];
        self.contents.bytes().read(&mut bytes);
        bytes.hash(hasher);
    }
}
