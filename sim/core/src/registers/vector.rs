//! Work on whole rows, with the host's widest instructions.
#![allow(unsafe_code)]

#[cfg(target_arch = "x86_64")]
use std::arch::is_x86_feature_detected as has;
use std::array;

use super::{Registers, Row, Values};
use crate::mask::{CHUNK, Mask, chunk_of};

type Chunk = [u64; CHUNK];

/// Proof that this host can run the code below, and that a warp's rows are whole chunks.
#[derive(Clone, Copy)]
pub struct Vectors(());

impl Vectors {
    pub fn detect(width: usize) -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if !(has!("avx2") && has!("fma") && has!("popcnt")) {
            return None;
        }
        width.is_multiple_of(CHUNK).then_some(Self(()))
    }

    /// Runs a closure that is compiled for these instructions, if it is `#[inline(always)]`.
    #[inline(always)]
    pub fn run<T>(self, work: impl FnOnce() -> T) -> T {
        // SAFETY: as in `map_chunk`.
        unsafe { run(work) }
    }

    /// It stays out of line, so that a few lanes do not pay for its frame.
    #[inline(never)]
    pub fn map<const N: usize>(
        self,
        registers: &mut Registers,
        operands: &[Row],
        f: &impl Fn([u64; N]) -> u64,
    ) {
        if registers.width == CHUNK {
            return self.map_chunk(registers, operands, f, 0, 1);
        }
        self.map_chunks(registers, operands, f);
    }

    #[inline(never)]
    fn map_chunks<const N: usize>(
        self,
        registers: &mut Registers,
        operands: &[Row],
        f: &impl Fn([u64; N]) -> u64,
    ) {
        let count = registers.width / CHUNK;
        for chunk in 0..count {
            if chunk_of(registers.mask, chunk) != 0 {
                self.map_chunk(registers, operands, f, chunk, count);
            }
        }
    }

    /// Works on one of the `count` chunks of each row.
    #[inline(always)]
    fn map_chunk<const N: usize>(
        self,
        registers: &mut Registers,
        operands: &[Row],
        f: &impl Fn([u64; N]) -> u64,
        chunk: usize,
        count: usize,
    ) {
        let (inputs, mask) = (&operands[1..=N], chunk_of(registers.mask, chunk));
        let (constants, first) = (
            registers.constants.as_chunks().0,
            registers.base / CHUNK + chunk,
        );
        let position = |row: Row| first + row.index() * count;
        let (chunks, mut rows) = (registers.values.as_chunks_mut().0, [&[0; CHUNK]; N]);
        let constant = |row: Row| row.is_constant().then(|| &constants[row.index() / CHUNK]);
        if mask != u32::MAX || inputs.contains(&operands[0]) {
            for (row, &input) in rows.iter_mut().zip(inputs) {
                *row = constant(input).unwrap_or_else(|| &chunks[position(input)]);
            }
            let mut values = [0; CHUNK];
            // SAFETY: `self` exists only if `detect` found the features.
            return unsafe {
                fill(&mut values, rows, f);
                blend(mask, &mut chunks[position(operands[0])], &values)
            };
        }
        let (below, rest) = chunks.split_at_mut(position(operands[0]));
        let (output, above) = rest.split_at_mut(1);
        for (row, &input) in rows.iter_mut().zip(inputs) {
            *row = match constant(input) {
                Some(constant) => constant,
                None if position(input) < below.len() => &below[position(input)],
                None => &above[position(input) - below.len() - 1],
            };
        }
        // SAFETY: as above.
        unsafe { fill(&mut output[0], rows, f) }
    }

    #[inline]
    pub fn set_row(self, registers: &mut Registers, output: Row, values: &Values) {
        let (mut mask, start) = (registers.mask, registers.start(output));
        let row = &mut registers.values[start..start + registers.width];
        for (old, new) in row.as_chunks_mut().0.iter_mut().zip(values.as_chunks().0) {
            // SAFETY: as in `map_chunk`.
            unsafe { blend(mask as u32, old, new) };
            mask >>= CHUNK;
        }
    }

    #[inline]
    pub fn count(self, mask: Mask) -> u32 {
        // SAFETY: as in `map_chunk`.
        unsafe { count(mask) }
    }

    /// Each lane's bit of a mask.
    #[inline(always)]
    pub fn spread(self, bits: Mask) -> Values {
        self.run(
            #[inline(always)]
            || {
                let mut values = [0; _];
                for (lane, value) in values.iter_mut().enumerate() {
                    *value = bits >> lane & 1;
                }
                values
            },
        )
    }

    /// The lanes whose values have this bit.
    #[inline]
    pub fn ballot(self, predicates: &[u64], bit: u8) -> Mask {
        // SAFETY: as in `map_chunk`.
        let of_chunk = |chunk| unsafe { ballot(chunk, bit) };
        match predicates.as_chunks().0 {
            [only] => of_chunk(only),
            chunks => (chunks.iter()).rfold(0, |set, chunk| set << CHUNK | of_chunk(chunk)),
        }
    }
}

// Each loop is a function of its own, because LLVM vectorises it only when the chunks are arguments,
// which cannot overlap. Each needs the features that `Vectors::detect` looks for.

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
#[inline(never)]
unsafe fn fill<const N: usize>(
    values: &mut Chunk,
    rows: [&Chunk; N],
    f: &impl Fn([u64; N]) -> u64,
) {
    for (lane, value) in values.iter_mut().enumerate() {
        *value = (*f)(array::from_fn(|index| rows[index][lane]));
    }
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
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
unsafe fn ballot(predicates: &Chunk, bit: u8) -> Mask {
    (0..CHUNK).fold(0, |set, lane| set | (predicates[lane] >> bit & 1) << lane)
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma,popcnt"))]
#[inline(never)]
unsafe fn run<T>(work: impl FnOnce() -> T) -> T {
    work()
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "popcnt"))]
unsafe fn count(mask: Mask) -> u32 {
    mask.count_ones()
}
