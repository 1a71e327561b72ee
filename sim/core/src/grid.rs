//! The shape of a running launch, and a warp's position in it.

use gpuc_chip::{MAX_BLOCK_THREADS, volume};

use crate::config::Config;
use crate::mask::WarpSize;

/// The most warps in a block.
pub const MAX_WARPS: u32 = MAX_BLOCK_THREADS / WarpSize::Lanes32 as u32;
/// The barriers of a block.
pub const BARRIERS: usize = 16;

#[derive(Clone, Copy)]
pub struct Grid {
    pub blocks: [u32; 3],
    pub threads: [u32; 3],
    pub warp_size: WarpSize,
    /// Whether its code is of [`Waves`](crate::wave::Waves).
    pub(crate) has_waves: bool,
    pub dynamic_shared: u32,
    pub stack: u64,
    /// Tells launches apart. It is not zero.
    pub id: u64,
    /// The address through which a cooperative launch synchronises, and otherwise null.
    pub workspace: u64,
}

impl Grid {
    pub(crate) fn block_count(&self) -> u64 {
        volume(self.blocks)
    }

    pub fn threads_per_block(&self) -> usize {
        volume(self.threads) as usize
    }

    pub(crate) fn warps_per_block(&self) -> usize {
        self.threads_per_block().div_ceil(self.warp_size.lanes())
    }

    /// How many blocks the chip holds at once.
    pub(crate) fn block_slots(&self, config: &Config) -> u64 {
        let lanes = self.warps_per_block() * self.warp_size.lanes();
        u64::from(config.multiprocessors) * u64::from(config.resident_blocks(lanes as u32))
    }

    /// The index in its block of a lane's thread.
    #[inline]
    pub(crate) fn thread_index(&self, warp: usize, lane: usize) -> u64 {
        (warp * self.warp_size.lanes() + lane) as u64
    }
}

#[derive(Clone, Copy)]
pub struct WarpPosition {
    /// The block's index in the grid.
    pub block: u64,
    /// The block's index among the resident ones.
    pub block_slot: usize,
    /// The warp's index in its block.
    pub warp: usize,
}

/// The coordinates of the `index`th point of a grid, with x changing fastest.
#[inline]
pub fn coordinates(index: u64, extents: [u32; 3]) -> [u32; 3] {
    match extents.map(u64::from) {
        [_, 1, 1] => [index as u32, 0, 0],
        [x, y, _] => [index % x, index / x % y, index / x / y].map(|it| it as u32),
    }
}
