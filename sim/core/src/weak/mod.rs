//! Weak memory, as NVIDIA's memory model allows it. Only the `random` schedule has it.
//! Under the others this only follows what orders threads, for the race check.
//!
//! | Module | Job |
//! |---|---|
//! | `causality` | Which accesses are ordered before which |
//! | `patterns`, `sync`, `exchanges` | What releases, acquires, fences, barriers and shuffles add to that order |
//! | `history` | Stale loads and overtaken stores in device memory |
//! | `bus` | The same for host memory |
//! | `races`, `deferred`, `shared_races` | Unordered accesses that conflict |
//! | `copies`, `waits` | Accesses that come before the wait for an asynchronous copy |
//! | `blocks` | What these keep for each block and thread |
//! | `access` | One op's way through all of these |
//!
//! Every table has a fixed size. What falls out of one counts as seen by every thread, so a limit
//! can only make the model stronger than the real one.

mod access;
mod blocks;
mod bus;
mod causality;
mod copies;
mod deferred;
mod exchanges;
mod history;
mod patterns;
mod races;
mod recent;
mod shared_races;
mod sync;
mod waits;

pub use access::WeakAccess;
pub use copies::{Conflict, End, Piece, Queue};

use crate::config::{Config, Schedule};
use crate::grid::{Grid, WarpPosition};
use crate::mask::WarpSize;
use crate::memory::{Access, Space};
use blocks::Blocks;
use bus::Bus;
use causality::{Causality, View};
use history::History;
use patterns::{Message, Patterns};
use races::GlobalRaces;

/// A plain store that no fence sends to the host is held for up to this many instructions.
const LONGEST_HOLD: u64 = 1 << 20;
/// A strong one is sent after about this many turns, or when any warp waits.
const STRONG_HOLD_TURNS: u32 = 8;

#[derive(Default)]
pub struct WeakMemory {
    /// Whether the schedule has weak memory, and whether the launch has. If not, memory is sequentially
    /// consistent. That of waves always is, since machine code does not show its fences.
    may_reorder: bool,
    reorders: bool,
    checks_shared_races: bool,
    /// Whether what orders threads matters yet. For races it does once shared memory has been used.
    follows_order: bool,
    causality: Causality,
    history: History,
    bus: Bus,
    /// Only if they are looked for.
    global_races: Option<GlobalRaces>,
    warp_size: WarpSize,
    blocks: Blocks,
    /// All that came before the latest sequentially consistent fence of the device's scope or wider.
    fence_order: View,
    /// The messages of all strong stores to host memory or, for one block, to global memory.
    host_message: Message,
    /// A time, and the view of all that the host did before it.
    host_past: (u64, View),
    /// Each launch seeds it.
    rng: fastrand::Rng,
    /// Instructions until the held stores are sent.
    hold: u64,
    /// While this is set, every load is fresh and every store is the last.
    pub is_strict: bool,
}

impl WeakMemory {
    /// None if a chip needs none.
    pub fn for_config(config: &Config) -> Option<Box<Self>> {
        let (reorders, checks_shared_races) =
            (config.schedule == Schedule::Random, config.checks.races);
        let checks_global_races = reorders && config.checks_all_races;
        (reorders || checks_shared_races).then(|| {
            Box::new(Self {
                may_reorder: reorders,
                checks_shared_races,
                global_races: checks_global_races.then(GlobalRaces::default),
                ..Self::default()
            })
        })
    }

    /// One that looks for races in a single block, and goes with it from core to core.
    ///
    /// It cannot see what other blocks pass on. So it takes each strong read of global memory to
    /// observe all the block's strong writes there. That can hide a race, but not invent one.
    pub fn for_block(grid: &Grid) -> Box<Self> {
        let mut memory = Box::new(Self {
            checks_shared_races: true,
            history: History::small(),
            ..Self::default()
        });
        memory.blocks.is_single = true;
        memory.start_launch(0, grid);
        memory.start_block(0, grid.warps_per_block());
        memory
    }

    /// Whether it must see an access that reaches this space.
    #[inline(always)]
    pub fn follows(&self, access: &Access, space: Space) -> bool {
        match space {
            Space::Local | Space::Param | Space::Const => false,
            Space::Shared => true,
            _ => self.reorders || self.follows_order && access.order.scope.is_some(),
        }
    }

    /// A warp's threads, and the order that they add to.
    #[inline(always)]
    fn threads(&mut self, position: WarpPosition) -> (&mut [Patterns], &mut Causality) {
        let warp = &mut self.blocks[position.block_slot].warps[position.warp];
        (warp.lanes(self.warp_size), &mut self.causality)
    }

    #[inline(always)]
    fn view(&self, position: WarpPosition, lane: usize) -> View {
        self.blocks[position.block_slot].warps[position.warp].view(lane)
    }

    /// Every thread of a launch sees all that came before it.
    pub fn start_launch(&mut self, seed: u64, grid: &Grid) {
        self.reorders = self.may_reorder && !grid.has_waves;
        self.causality.is_lockstep = grid.has_waves;
        self.causality.order_everything();
        self.history.clear();
        self.global_races.iter_mut().for_each(GlobalRaces::clear);
        (self.host_message, self.host_past) = Default::default();
        self.rng.seed(!seed);
        (self.warp_size, self.is_strict) = (grid.warp_size, false);
        self.follows_order = self.reorders;
        self.send_to_host();
    }

    pub fn start_block(&mut self, slot: usize, warps: usize) {
        self.blocks.start(slot, warps);
    }

    /// Lets time pass for the stores that the host cannot see yet.
    #[inline]
    pub fn end_turn(&mut self, instructions: u64, waited: bool) {
        if self.bus.holds_strong_stores() && (waited || self.rng.u32(..STRONG_HOLD_TURNS) == 0) {
            self.bus.send_strong(self.causality.now(), self.rng.bool());
        }
        match self.hold.checked_sub(instructions) {
            Some(left) => self.hold = left,
            None => self.send_to_host(),
        }
    }

    /// Sends every held store.
    pub fn send_to_host(&mut self) {
        self.bus.send_all(self.causality.now());
        self.hold = self.rng.u64(..LONGEST_HOLD);
    }

    /// If the kernel `crashed`, each plain store that the host has not got may be lost.
    pub fn end_launch(&mut self, crashed: bool) {
        let now = self.causality.now();
        self.bus.send_or_lose(now, || crashed && self.rng.bool());
        self.blocks.clear();
    }
}
