//! Where a warp's registers are kept.

use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

/// Aligned to the host's cache lines, since a vector access that crosses two is slow.
#[derive(Clone, Copy, Hash, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u64; 8]);

/// The values of all rows of all frames. They start as zeros.
#[derive(Default, Hash)]
pub struct RegisterFile {
    lines: Vec<Line>,
    /// How many values any frame has needed so far.
    pub used: usize,
}

impl RegisterFile {
    #[inline]
    pub fn reserve(&mut self, values: usize) {
        if self.used < values {
            self.used = values;
            self.lines.resize(values.div_ceil(8), Line::zeroed());
        }
    }
}

impl Deref for RegisterFile {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        bytemuck::cast_slice(&self.lines)
    }
}

impl DerefMut for RegisterFile {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.lines)
    }
}
