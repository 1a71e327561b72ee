//! What warps that share words of global memory cost each other, on a chip that has a latency.
//!
//! Without it a warp runs thousands of instructions in one turn, so it seldom loses a race. With it
//! every other warp gets to run between a load and the compare-and-swap that relies on it.

use std::collections::HashMap;

use crate::lanes::Lanes;

/// How long an atomic operation keeps the next one on its word waiting.
const CYCLES_PER_ATOMIC: u64 = 4;

/// The words of global memory that atomic operations have been applied to.
#[derive(Default)]
pub struct Contention(HashMap<u64, Word>);

#[derive(Default)]
struct Word {
    atomics: u64,
    /// The cycle at which the last of them ends.
    busy_until: u64,
}

impl Lanes<'_> {
    /// Charges the warp for a trip to the memory that all multiprocessors share, and ends its turn.
    #[inline]
    pub fn wait_for_memory(&mut self) {
        let latency = self.chip.config.memory_latency;
        self.clock += u64::from(latency);
        self.chip.activity.stalled = latency != 0;
    }

    /// Queues one lane's atomic operation behind the others on its word.
    #[inline]
    pub fn queue_atomic(&mut self, address: u64) {
        if self.chip.config.memory_latency != 0 {
            let word = self.chip.contention.0.entry(address).or_default();
            word.atomics += 1;
            word.busy_until = word.busy_until.max(self.clock) + CYCLES_PER_ATOMIC;
            self.clock = word.busy_until - CYCLES_PER_ATOMIC;
            let most = &mut self.chip.stats.busiest_word_atomics;
            *most = word.atomics.max(*most);
        }
    }
}
