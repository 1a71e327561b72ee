//! The heap behind the vendor's own `malloc`.

use std::collections::{BTreeMap, BTreeSet};

use gpuc_sim::Fill;

use crate::memory::DeviceMemory;

const ALIGNMENT: u64 = 16;

#[derive(Default)]
pub struct Heap {
    /// The address and the size.
    extent: Option<(u64, u64)>,
    is_used: bool,
    /// The size at each address.
    blocks: BTreeMap<u64, u64>,
    holes: BTreeMap<u64, u64>,
    /// The holes again, each as its size and its address.
    by_size: BTreeSet<(u64, u64)>,
}

impl Heap {
    /// One in memory that the caller has allocated.
    pub fn within(start: u64, bytes: u64) -> Self {
        let mut heap = Self::default();
        heap.add_hole(start, bytes);
        heap
    }

    /// Its size is then fixed.
    pub fn is_used(&self) -> bool {
        self.is_used
    }

    /// For before each launch.
    pub(crate) fn prepare(&mut self, memory: &DeviceMemory, bytes: u64) {
        if self.is_used || self.extent.is_some_and(|it| it.1 == bytes) {
            return;
        }
        if let Some((start, _)) = std::mem::take(self).extent {
            let _ = memory.change(|it| it.free(start));
        }
        if let Ok(start) = memory.change(|it| it.alloc(bytes, Fill::Garbage)) {
            self.extent = Some((start, bytes));
            self.add_hole(start, bytes);
        }
    }

    fn add_hole(&mut self, start: u64, bytes: u64) {
        if bytes != 0 {
            self.holes.insert(start, bytes);
            self.by_size.insert((bytes, start));
        }
    }

    /// Returns its size, which is zero if no hole starts there.
    fn take_hole(&mut self, start: u64) -> u64 {
        let bytes = self.holes.remove(&start).unwrap_or(0);
        self.by_size.remove(&(bytes, start));
        bytes
    }

    pub fn allocate(&mut self, bytes: u64) -> Option<u64> {
        self.is_used = true;
        let bytes = bytes.max(1).checked_next_multiple_of(ALIGNMENT)?;
        let start = self.by_size.range((bytes, 0)..).next()?.1;
        let left = self.take_hole(start) - bytes;
        self.add_hole(start + bytes, left);
        self.blocks.insert(start, bytes);
        Some(start)
    }

    /// Returns whether a block started there.
    pub fn free(&mut self, address: u64) -> bool {
        let Some(bytes) = self.blocks.remove(&address) else {
            return false;
        };
        let below = self.holes.range(..address).next_back();
        let start = (below.filter(|it| it.0 + it.1 == address)).map_or(address, |it| *it.0);
        let merged = self.take_hole(start) + bytes + self.take_hole(address + bytes);
        self.add_hole(start, merged);
        true
    }
}
