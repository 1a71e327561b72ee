//! The fast path: the slab that a warp tries first has a contiguous run of blocks for all its
//! lanes.

use gpuc_proto::heap::Class;

use super::memory::{Heap, Segment};
use super::spread::{hash, shard};
use super::state::State;
use crate::arch::{self, Group, Rmw};

/// How many words of a bitmap are tried for a run of freed blocks.
const PROBES: u32 = 4;
/// In place of the index of a block.
const NO_RUN: u32 = u32::MAX;

impl Heap<'_> {
    /// Collective, for lanes that all pass one class and its `bytes`: a block for each, or 0 for all.
    #[inline]
    pub(super) fn allocate_contiguous(self, group: Group, class: Class, bytes: u32) -> u64 {
        let count = group.size();
        // The descriptor is read before the acquire, which empties the cache that holds it.
        let (segments, segment_bytes) = (self.0.segments, self.0.segment_bytes);
        let (rank, mut segment, mut first) = (group.rank(), 0, NO_RUN);
        if rank == 0 {
            segment = self
                .hint(class, shard(self), count.is_multiple_of(32))
                .load();
            let capacity = segment_bytes / bytes.max(1);
            first = (self.take_run(Segment(segment), class, count, capacity)).unwrap_or(NO_RUN);
        }
        let (segment, first) = (group.broadcast(segment), group.broadcast(first));
        // Passes on what the leader has acquired.
        group.sync();
        if first == NO_RUN {
            return 0;
        }
        let start = segments + u64::from(segment) * u64::from(segment_bytes);
        start + u64::from(first + rank) * u64::from(bytes)
    }

    /// The index of the first block.
    #[inline]
    fn take_run(self, segment: Segment, class: Class, count: u32, capacity: u32) -> Option<u32> {
        let fits = |state: State| state.is_open_for(class) && state.cursor() + count <= capacity;
        let word = self.state_word(segment);
        let seen = State::load_initialised(word);
        if !fits(seen) {
            return self.take_freed_run(segment, seen, class, count, capacity);
        }
        // An empty slab among vacant segments is better left to large blocks.
        if seen.live() == 0 && self.vacant().has_any_before(segment) {
            return None;
        }
        let old = State::reserve(word, count, count);
        if !fits(old) {
            self.undo_reserve(segment, old, count, count);
            return None;
        }
        Some(old.cursor())
    }

    #[inline]
    fn take_freed_run(
        self,
        segment: Segment,
        seen: State,
        class: Class,
        count: u32,
        capacity: u32,
    ) -> Option<u32> {
        let fits = |state: State| {
            state.is_open_for(class)
                && state.cursor() >= capacity
                && state.live() + count <= capacity
        };
        // An empty slab is better initialised again.
        if !fits(seen) || seen.live() == 0 || count > 32 || self.is_nearly_empty() {
            return None;
        }
        // A warp that frees and allocates by turns finds its own blocks at the first try.
        let mut word = arch::block_id()[0]
            .wrapping_mul(arch::block_size()[0])
            .wrapping_add(arch::thread_id()[0])
            / 32;
        let mut probes = 0;
        let (first, run) = loop {
            word %= capacity.div_ceil(32).max(1);
            let bits = self.metadata(segment, word).peek();
            let first = (bits | 1 << 31).trailing_zeros();
            let run = u32::MAX >> (32 - count) << first;
            if (bits & run).count_ones() == count {
                break (first, run);
            }
            probes += 1;
            if probes == PROBES {
                return None;
            }
            word += hash(seen.live() + probes) >> 8;
        };
        let old = State::reserve(self.state_word(segment), count, 0);
        if fits(old) {
            let won = self.take_bits(segment, word, run);
            if won == run {
                return Some(word * 32 + first);
            }
            self.metadata(segment, word).fetch(Rmw::Or, won);
        }
        self.undo_reserve(segment, old, count, 0);
        None
    }
}
