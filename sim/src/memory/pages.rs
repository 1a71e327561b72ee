//! Device bytes that cost nothing until they are touched, and which of them are forbidden.

use std::ops::Range;

use super::fill_garbage;

const PAGE: u64 = 16 << 10;

/// Which bytes of a page device code has forbidden.
#[derive(Clone)]
enum Shadow {
    Uniform(bool),
    /// A bit for each byte.
    Mixed(Box<[u64; PAGE as usize / 64]>),
}

pub struct Pages {
    size: u64,
    /// The seed of the garbage that pages start with, or None for zeros.
    garbage: Option<u64>,
    pages: Vec<Option<Box<[u8]>>>,
    /// Empty until something is forbidden.
    shadows: Vec<Shadow>,
}

/// Cuts a range at multiples of `unit`, into the index of each unit and the range within it.
fn pieces(range: Range<u64>, unit: u64) -> impl Iterator<Item = (usize, Range<u64>)> {
    let units = if range.is_empty() {
        0..0
    } else {
        range.start / unit..range.end.div_ceil(unit)
    };
    units.map(move |index| {
        let start = index * unit;
        (
            index as usize,
            range.start.max(start) - start..range.end.min(start + unit) - start,
        )
    })
}

fn bit_mask(bits: Range<u64>) -> u64 {
    u64::MAX >> (64 - (bits.end - bits.start)) << bits.start
}

impl Pages {
    pub fn new(size: u64, garbage: Option<u64>) -> Self {
        Self {
            size,
            garbage,
            pages: vec![None; size.div_ceil(PAGE) as usize],
            shadows: Vec::new(),
        }
    }

    /// Bytes within one page, as those of every aligned access are.
    #[inline]
    pub fn bytes(&mut self, offset: u64, length: u64) -> &mut [u8] {
        let (size, garbage) = (self.size, self.garbage);
        let index = offset / PAGE;
        let page =
            self.pages[index as usize].get_or_insert_with(|| fresh_page(index, size, garbage));
        &mut page[(offset % PAGE) as usize..][..length as usize]
    }

    /// The page around an offset and where it starts, unless part of it is forbidden.
    #[inline]
    pub fn open_page(&mut self, offset: u64) -> Option<(u64, &mut [u8])> {
        let start = offset / PAGE * PAGE;
        let is_open = matches!(
            self.shadows.get((offset / PAGE) as usize),
            None | Some(Shadow::Uniform(false))
        );
        is_open.then(|| (start, self.bytes(start, (self.size - start).min(PAGE))))
    }

    /// Visits a range page by page, with each piece's position in the range.
    pub fn visit(&mut self, range: Range<u64>, mut visit: impl FnMut(usize, &mut [u8])) {
        for (index, piece) in pieces(range.clone(), PAGE) {
            let offset = index as u64 * PAGE + piece.start;
            visit(
                (offset - range.start) as usize,
                self.bytes(offset, piece.end - piece.start),
            );
        }
    }

    pub fn set_forbidden(&mut self, range: Range<u64>, forbidden: bool) {
        self.shadows
            .resize(self.pages.len(), Shadow::Uniform(false));
        for (index, piece) in pieces(range, PAGE) {
            let shadow = &mut self.shadows[index];
            if piece == (0..PAGE) {
                *shadow = Shadow::Uniform(forbidden);
            } else if let Shadow::Uniform(all) = *shadow
                && all != forbidden
            {
                *shadow = Shadow::Mixed(Box::new([if all { u64::MAX } else { 0 }; _]));
            }
            if let Shadow::Mixed(words) = shadow {
                for (word, bits) in pieces(piece, 64) {
                    let mask = bit_mask(bits);
                    words[word] = if forbidden {
                        words[word] | mask
                    } else {
                        words[word] & !mask
                    };
                }
            }
        }
    }

    /// Whether any byte of an aligned access is forbidden.
    #[inline]
    pub fn is_forbidden(&self, offset: u64, length: u64) -> bool {
        match self.shadows.get((offset / PAGE) as usize) {
            None => false,
            Some(Shadow::Uniform(all)) => *all,
            Some(Shadow::Mixed(words)) => {
                words[(offset % PAGE / 64) as usize] >> (offset % 64) & bit_mask(0..length) != 0
            }
        }
    }
}

#[cold]
fn fresh_page(index: u64, size: u64, garbage: Option<u64>) -> Box<[u8]> {
    let mut page = vec![0; (size - index * PAGE).min(PAGE) as usize].into_boxed_slice();
    if let Some(seed) = garbage {
        fill_garbage(&mut page, seed, index);
    }
    page
}
