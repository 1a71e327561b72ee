//! Work on whole rows, with the host's widest instructions.
#![allow(unsafe_code)]

use std::array;

use super::{Registers, Row, Values};
use crate::mask::{Mask, low_lanes};

/// Rows are cut into chunks of this many lanes, so that each loop has a fixed length and is unrolled.
/// A warp of either size is a whole number of them.
const CHUNK: usize = u32::BITS as usize;
type Chunk = [u64; CHUNK];

/// With fewer active lanes than this, visiting each is quicker.
const DENSE: u32 = 10;

/// Proof that this host can run the code below. It holds all the lanes of the warp.
#[derive(Clone, Copy)]
pub struct Vectors(Mask);

impl Vectors {
    pub fn detect(width: usize) -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if !(is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")) {
            return None;
        }
        width.is_multiple_of(CHUNK).then(|| Self(low_lanes(width)))
    }

    #[inline(always)]
    pub fn pay_for(self, mask: Mask) -> bool {
        mask == self.0 || mask & mask.wrapping_sub(1) != 0 && mask.count_ones() >= DENSE
    }

    #[inline(always)]
    pub fn map<const N: usize>(
        self,
        registers: &mut Registers,
        output: Row,
        inputs: [Row; N],
        f: impl Fn([u64; N]) -> u64,
    ) {
        // SAFETY: `self` exists only if `detect` found the features.
        unsafe { map(registers, output, inputs, f) }
    }

    #[inline]
    pub fn set_row(self, registers: &mut Registers, output: Row, values: &Values) {
        let chunks = &values.as_chunks().0[..registers.width / CHUNK];
        for (index, values) in chunks.iter().enumerate() {
            let (mask, old) = destination(registers, output, index * CHUNK);
            // SAFETY: as in `map`.
            unsafe { blend(mask, old, values) }
        }
    }

    /// The lanes in which a predicate is true.
    #[inline]
    pub fn ballot(self, predicates: &[u64]) -> Mask {
        // SAFETY: as in `map`.
        let of_chunk = |chunk| unsafe { ballot(chunk) };
        let chunks = predicates.as_chunks().0.iter();
        chunks.rfold(0, |set, chunk| set << CHUNK | of_chunk(chunk))
    }
}

/// The active lanes of the chunk that starts at lane `first`, and that chunk of `output`.
#[inline(always)]
fn destination<'a>(
    registers: &'a mut Registers,
    output: Row,
    first: usize,
) -> (u32, &'a mut Chunk) {
    let (mask, start) = (registers.mask >> first, registers.start(output) + first);
    let chunk = registers.values[start..start + CHUNK].as_mut_array();
    (mask as u32, chunk.expect("it has a chunk's length"))
}

#[inline(always)]
fn compute<const N: usize>(
    registers: &Registers,
    inputs: [Row; N],
    first: usize,
    f: impl Fn([u64; N]) -> u64,
) -> Chunk {
    let rows: [_; N] = array::from_fn(|index| registers.part(inputs[index], first, CHUNK));
    let mut values = [0; CHUNK];
    for (lane, value) in values.iter_mut().enumerate() {
        *value = f(array::from_fn(|index| rows[index][lane]));
    }
    values
}

// Each function below needs the features that `Vectors::detect` looks for.

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
#[inline(never)]
unsafe fn map<const N: usize>(
    registers: &mut Registers,
    output: Row,
    inputs: [Row; N],
    f: impl Fn([u64; N]) -> u64,
) {
    for first in (0..registers.width / CHUNK).map(|index| index * CHUNK) {
        let values = compute(registers, inputs, first, &f);
        match destination(registers, output, first) {
            (u32::MAX, old) => *old = values,
            // SAFETY: it needs the same features.
            (mask, old) => unsafe { blend(mask, old, &{ values }) },
        }
    }
}

/// It stays out of line, because LLVM vectorises it only when the chunks are arguments, which
/// cannot overlap.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
#[inline(never)]
unsafe fn blend(mask: u32, old: &mut Chunk, new: &Chunk) {
    if mask == u32::MAX {
        *old = *new;
        return;
    }
    for (lane, (old, new)) in old.iter_mut().zip(new).enumerate() {
        *old ^= (*old ^ new) & (u64::from(mask) >> lane & 1).wrapping_neg();
    }
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
unsafe fn ballot(predicates: &Chunk) -> Mask {
    (0..CHUNK).fold(0, |set, lane| set | (predicates[lane] & 1) << lane)
}
