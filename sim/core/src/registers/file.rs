//! Where a warp's registers are kept.

use std::hash::{Hash, Hasher};
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};

use super::Row;
use super::shadows::Shadows;

/// Aligned to the host's cache lines, since a vector access that crosses two is slow.
#[derive(Clone, Copy, Hash, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line([u64; 8]);

/// The values of all rows of all frames. They start as zeros.
#[derive(Default)]
pub struct RegisterFile {
    lines: Vec<Line>,
    /// How many values any frame has needed so far.
    pub used: usize,
    pub(super) shadows: Shadows,
    /// The address of each call that a wave is in, as it has no frames.
    pub calls: Vec<u32>,
}

/// The call that a frame's link leads back to: its address, and the caller's frame.
pub fn call_site(link: u64) -> (u32, u32) {
    (link as u32, (link >> 32) as u32)
}

impl RegisterFile {
    /// `pc`, then the address of each call that has led a lane to `frame`. Rows have `width` values.
    pub fn call_stack(
        &self,
        width: usize,
        (pc, frame): (u32, u32),
        lane: usize,
    ) -> impl Iterator<Item = u32> {
        let caller = move |&(_, frame): &(u32, u32)| {
            let link = (frame as usize + Row::LINK.index()) * width + lane;
            (frame != 0).then(|| call_site(self[link]))
        };
        let frames = std::iter::successors(Some((pc, frame)), caller).map(|(pc, _)| pc);
        frames.chain(self.calls.iter().rev().copied())
    }

    #[inline]
    pub fn reserve(&mut self, values: usize) {
        if self.used < values {
            self.used = values;
            self.lines.resize(values.div_ceil(8), Line::zeroed());
        }
    }
}

/// Covers the values, which alone decide what the warp does next.
impl Hash for RegisterFile {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.lines.hash(hasher);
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
