//! What an op runs on: the active lanes of a warp, their registers, and memory.

use crate::config::Config;
use crate::error::{Site, ThreadId};
use crate::grid::{Grid, WarpPosition, coordinates};
use crate::memory::{Space, Spaces};
use crate::registers::{Registers, Row};
use crate::worker::Worker;

/// A warp during its turn.
pub struct Lanes<'a> {
    pub registers: Registers<'a>,
    pub spaces: Spaces<'a>,
    pub grid: &'a Grid,
    pub worker: &'a mut Worker,
    pub position: WarpPosition,
    /// The id of the module, and the address of the op while one on memory runs.
    pub module: u32,
    pub pc: u32,
    /// The warp's own time, in cycles.
    pub clock: u64,
    pub activity: Activity,
}

/// What tells a warp that works from one that waits.
#[derive(Default)]
pub struct Activity {
    /// Counts what another thread could notice: stores that change memory, and exits.
    pub changes: u64,
    /// Whether it has read something that changes by itself: host memory or a clock.
    pub read_outside: bool,
    /// Whether the running lanes have polled an address again and nothing has changed.
    pub is_spinning: bool,
    /// Whether the running lanes wait for memory, so that other warps run.
    pub is_stalled: bool,
    /// Recent polls: the op's line, the address and `changes` at the time.
    polls: [(u32, u64, u64); 4],
}

impl Activity {
    pub fn forget_polls(&mut self) {
        self.is_spinning = false;
        self.polls = Default::default();
    }
}

impl Lanes<'_> {
    /// Notes a strong read, by which the lanes may be waiting for another thread.
    pub fn note_poll(&mut self, line: u32, space: Space, address: u64) {
        let (activity, (space, _)) = (&mut self.activity, space.resolve(address));
        let poll = (line, address, activity.changes);
        if space == Space::Local {
            return;
        } else if activity.polls.contains(&poll) {
            activity.is_spinning = true;
        } else {
            let [first, second, third, _] = activity.polls;
            activity.polls = [poll, first, second, third];
        }
        if space != Space::Shared {
            self.wait_for_memory();
        }
    }

    /// Charges the warp for a trip to the memory that all multiprocessors share, and ends its turn.
    ///
    /// Without a latency a warp runs thousands of instructions in one turn, so it seldom loses a
    /// race. With one, every other warp runs between a load and the compare-and-swap that relies on it.
    #[inline]
    pub fn wait_for_memory(&mut self) {
        let latency = self.worker.config.memory_latency;
        self.clock += u64::from(latency);
        self.activity.is_stalled = latency != 0;
    }

    pub fn thread_id(&self, lane: usize) -> ThreadId {
        let thread = Thread { lanes: self, lane };
        ThreadId {
            block: thread.block(),
            thread: thread.coordinates(),
        }
    }

    pub fn site(&self, lane: usize) -> Site {
        Site {
            module: self.module,
            stack: self.registers.call_stack(self.pc, lane).collect(),
        }
    }

    /// The index of the frame's first object in a lane's local memory.
    #[inline]
    pub fn first_object(&self, lane: usize) -> usize {
        (self.registers.get(Row::STACK, lane) >> 32) as usize
    }
}

/// What an op can ask about the thread that runs it.
#[derive(Clone, Copy)]
pub struct Thread<'a> {
    pub(crate) lanes: &'a Lanes<'a>,
    pub lane: usize,
}

impl<'a> Thread<'a> {
    #[inline]
    pub fn grid(self) -> &'a Grid {
        self.lanes.grid
    }

    pub fn config(self) -> &'a Config {
        &self.lanes.worker.config
    }

    /// Its coordinates in its block.
    #[inline]
    pub fn coordinates(self) -> [u32; 3] {
        let index = (self.grid()).thread_index(self.lanes.position.warp, self.lane);
        coordinates(index, self.grid().threads)
    }

    /// Its warp's index in its block.
    pub fn warp(self) -> usize {
        self.lanes.position.warp
    }

    /// Its block's coordinates in the grid.
    #[inline]
    pub fn block(self) -> [u32; 3] {
        coordinates(self.lanes.position.block, self.grid().blocks)
    }

    /// Its multiprocessor, and its warp's number there.
    pub fn multiprocessor_and_warp(self) -> (usize, usize) {
        let (position, count) = (self.lanes.position, self.config().multiprocessors as usize);
        let first_warp = position.block_slot / count * self.grid().warps_per_block();
        (position.block_slot % count, first_warp + position.warp)
    }

    /// Its warp's own time.
    pub fn cycles(self) -> u64 {
        self.lanes.clock
    }

    /// The local address of the frame's variable with this index.
    #[inline]
    pub fn local_address(self, variable: usize) -> u64 {
        let object = self.lanes.first_object(self.lane) + variable;
        self.lanes.spaces.locals[self.lane].address_of(object)
    }

    /// A local address above all that is on its stack.
    pub fn stack_top(self) -> u64 {
        self.lanes.spaces.locals[self.lane].top()
    }

    /// The space that a generic address points into.
    pub fn space_of(self, address: u64) -> Space {
        match Space::Generic.resolve(address).0 {
            Space::Generic if self.lanes.spaces.global.is_const(address) => Space::Const,
            Space::Generic => Space::Global,
            space => space,
        }
    }
}
