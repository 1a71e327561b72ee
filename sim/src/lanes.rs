//! What an instruction sees: the lanes that run it, their registers, and memory.

use crate::config::{Config, Progress, Stats};
use crate::contention::Contention;
use crate::memory::{DeviceMemory, LocalMemory, SharedMemory, WeakMemory};
use crate::op::{Guard, Slot};
use crate::vector::Vectors;

pub const WARP_SIZE: usize = 32;

/// The lanes of a mask, lowest first.
#[inline]
pub fn lanes_of(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| mask.trailing_zeros() as usize % WARP_SIZE);
        mask &= mask.wrapping_sub(1);
        lane
    })
}

/// The lowest lane of a mask that is not empty.
pub fn first_lane(mask: u32) -> usize {
    mask.trailing_zeros() as usize
}

/// The coordinates of the `index`th point of a grid, with x changing fastest.
pub fn coordinates(index: u64, extents: [u32; 3]) -> [u32; 3] {
    let [x, y, _] = extents.map(u64::from);
    [index % x, index / x % y, index / x / y].map(|coordinate| coordinate as u32)
}

/// The state that all threads share.
pub struct Chip {
    pub config: Config,
    pub memory: DeviceMemory,
    /// Only under the `random` schedule. Without it, memory is sequentially consistent.
    pub weak: Option<Box<WeakMemory>>,
    pub stats: Stats,
    pub activity: Activity,
    pub contention: Contention,
    pub grid: GridShape,
    /// The latest time that any warp has reached, in cycles.
    pub clock: u64,
    /// The kernel's parameter space.
    pub params: Vec<u8>,
    pub watcher: Option<Box<dyn FnMut(Progress) + Send>>,
}

impl Chip {
    /// Says whether every load must be fresh from now on.
    pub fn settle_memory(&mut self, is_settled: bool) {
        if let Some(weak) = &mut self.weak {
            weak.is_settled = is_settled;
        }
    }
}

#[derive(Clone, Copy, Default)]
pub struct GridShape {
    pub blocks: [u32; 3],
    pub threads: [u32; 3],
    pub dynamic_shared: u32,
    pub stack: u64,
    /// How many launches came before this one.
    pub serial: u64,
}

/// What tells a thread that works from one that waits.
#[derive(Default)]
pub struct Activity {
    /// Counts what another thread could notice: stores that change memory, and exits.
    pub changes: u64,
    /// Counts reads of what changes by itself: host memory and clocks.
    pub outside_reads: u64,
    /// Set when the running lanes have polled an address again and nothing has changed.
    pub spinning: bool,
    /// Set when the running lanes wait for memory, so that other warps run.
    pub stalled: bool,
    /// Recent polls: the line of the PTX, the address and `changes` at the time.
    polls: [(u32, u64, u64); 4],
}

impl Activity {
    pub fn forget_polls(&mut self) {
        self.spinning = false;
        self.polls = Default::default();
    }

    /// Notes a volatile or atomic read by the instruction at a line of the PTX.
    pub fn poll(&mut self, line: u32, address: u64) {
        let poll = (line, address, self.changes);
        if self.polls.contains(&poll) {
            self.spinning = true;
        } else {
            self.polls.rotate_right(1);
            self.polls[0] = poll;
        }
    }
}

/// Where a warp sits on the chip.
#[derive(Clone, Copy)]
pub struct Seat {
    /// The block's index in the grid.
    pub block: u64,
    /// The warp's index in its block.
    pub warp: u32,
    /// The index of the block's place among the resident ones.
    pub berth: u32,
}

/// A view of one warp, with some of its lanes active in one frame.
///
/// Registers form a stack of rows with a column for each lane. A lane touches only its own column,
/// so lanes in different functions can use the same rows.
pub struct Lanes<'a> {
    pub mask: u32,
    /// The index in `registers` of the frame's first row.
    pub base: usize,
    /// The number of columns, which is less than 32 in a block's last warp.
    pub width: usize,
    /// Present if the warp has all 32 columns and the host has the instructions.
    pub vectors: Option<Vectors>,
    pub registers: &'a mut Vec<u64>,
    pub constants: &'a [[u64; WARP_SIZE]],
    pub locals: &'a mut [LocalMemory],
    pub shared: &'a mut SharedMemory,
    pub chip: &'a mut Chip,
    pub seat: Seat,
    /// The warp's own time, in cycles.
    pub clock: u64,
}

impl Lanes<'_> {
    #[inline(always)]
    pub fn get(&self, slot: Slot, lane: usize) -> u64 {
        if slot.is_constant() {
            self.constants[slot.index()][0]
        } else {
            self.registers[self.base + slot.index() * self.width + lane]
        }
    }

    #[inline(always)]
    pub fn set(&mut self, slot: Slot, lane: usize, value: u64) {
        self.registers[self.base + slot.index() * self.width + lane] = value;
    }

    /// Sets the first slot to `f` of the others, in each active lane.
    #[inline(always)]
    pub fn map<const N: usize>(&mut self, slots: &[Slot], f: impl Fn([u64; N]) -> u64) {
        let output = slots[0];
        let inputs: [Slot; N] = std::array::from_fn(|index| slots[index + 1]);
        if let Some(vectors) = self.vectors_for(self.mask) {
            vectors.map(self, output, inputs, f);
        } else {
            for lane in lanes_of(self.mask) {
                let value = f(std::array::from_fn(|index| self.get(inputs[index], lane)));
                self.set(output, lane, value);
            }
        }
    }

    /// The lanes of `mask` that a guard lets through.
    #[inline]
    pub fn passing(&self, guard: Guard, mask: u32) -> u32 {
        let set = if let Some(vectors) = self.vectors_for(mask) {
            vectors.ballot(self.row(guard.predicate))
        } else {
            lanes_of(mask).fold(0, |set, lane| {
                set | (self.get(guard.predicate, lane) as u32 & 1) << lane
            })
        };
        mask & if guard.negated { !set } else { set }
    }

    /// The lanes of `mask` that hold the same value as its first lane, and that value.
    pub fn agreeing(&self, slot: Slot, mask: u32) -> (u32, u64) {
        let value = self.get(slot, first_lane(mask));
        let same = lanes_of(mask).fold(0, |same, lane| {
            same | u32::from(self.get(slot, lane) == value) << lane
        });
        (same, value)
    }
}
