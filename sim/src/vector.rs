//! Work on all 32 lanes of a row at once, with the host's widest instructions.
#![allow(unsafe_code)]

use crate::lanes::{Lanes, WARP_SIZE};
use crate::op::Slot;

pub type Row = [u64; WARP_SIZE];

/// With fewer active lanes than this, visiting each is quicker.
const DENSE: u32 = 10;

/// Proof that this host can run the code below.
#[derive(Clone, Copy)]
pub struct Vectors(());

impl Vectors {
    pub fn detect() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        if !(is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma")) {
            return None;
        }
        Some(Self(()))
    }

    /// Sets `output` to `f` of `inputs` in the active lanes. `f` also sees the other lanes' values.
    /// It stays out of line, so that a few lanes do not pay for its frame.
    #[inline(never)]
    pub fn map<const N: usize>(
        self,
        lanes: &mut Lanes,
        output: Slot,
        inputs: [Slot; N],
        f: impl Fn([u64; N]) -> u64,
    ) {
        if lanes.mask != u32::MAX || inputs.contains(&output) {
            let mut values = [0; WARP_SIZE];
            // SAFETY: `self` exists only if `detect` found the features.
            unsafe {
                fill(
                    &mut values,
                    std::array::from_fn(|index| lanes.row(inputs[index])),
                    f,
                )
            };
            return self.blend(lanes, output, &values);
        }
        let frame = &mut lanes.registers.as_chunks_mut().0[lanes.base / WARP_SIZE..];
        let (below, rest) = frame.split_at_mut(output.index());
        let (values, above) = rest.split_at_mut(1);
        let rows = std::array::from_fn(|index| match inputs[index].index() {
            constant if inputs[index].is_constant() => &lanes.constants[constant],
            row if row < below.len() => &below[row],
            row => &above[row - below.len() - 1],
        });
        // SAFETY: as above.
        unsafe { fill(&mut values[0], rows, f) }
    }

    /// Copies the active lanes of `values` to `output`.
    #[inline]
    pub fn blend(self, lanes: &mut Lanes, output: Slot, values: &Row) {
        // SAFETY: as in `map`.
        unsafe { blend(lanes.mask, lanes.row_mut(output), values) }
    }

    /// The lanes in which a predicate is true.
    #[inline]
    pub fn ballot(self, predicates: &Row) -> u32 {
        // SAFETY: as in `map`.
        unsafe { ballot(predicates) }
    }
}

// Each loop is a function of its own, because LLVM vectorises it only when the rows are arguments,
// which cannot overlap. Each needs the features that `Vectors::detect` looks for.

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
#[inline(never)]
unsafe fn fill<const N: usize>(values: &mut Row, rows: [&Row; N], f: impl Fn([u64; N]) -> u64) {
    for (lane, value) in values.iter_mut().enumerate() {
        *value = f(std::array::from_fn(|index| rows[index][lane]));
    }
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
unsafe fn blend(mask: u32, row: &mut Row, values: &Row) {
    if mask == u32::MAX {
        *row = *values;
        return;
    }
    for (lane, (old, new)) in row.iter_mut().zip(values).enumerate() {
        *old ^= (*old ^ new) & (u64::from(mask) >> lane & 1).wrapping_neg();
    }
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,fma"))]
unsafe fn ballot(predicates: &Row) -> u32 {
    (0..WARP_SIZE).fold(0, |set, lane| set | (predicates[lane] & 1) << lane) as u32
}

impl Lanes<'_> {
    /// The vector unit, if `mask` has enough lanes to make it worth using.
    #[inline(always)]
    pub fn vectors_for(&self, mask: u32) -> Option<Vectors> {
        self.vectors
            .filter(|_| mask == u32::MAX || mask & (mask - 1) != 0 && mask.count_ones() >= DENSE)
    }

    /// Only for a warp that has `vectors`.
    #[inline(always)]
    pub fn row(&self, slot: Slot) -> &Row {
        if slot.is_constant() {
            return &self.constants[slot.index()];
        }
        &self.registers.as_chunks().0[self.base / WARP_SIZE + slot.index()]
    }

    #[inline(always)]
    fn row_mut(&mut self, slot: Slot) -> &mut Row {
        &mut self.registers.as_chunks_mut().0[self.base / WARP_SIZE + slot.index()]
    }
}
