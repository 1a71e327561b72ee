//! Blocks too large for a slab: runs of granules, which may cross segments.
//!
//! A lane owns the granules whose bits it has set. One lane of a group chooses
//! [places](super::placement) for all, each lane claims its own, and any that loses a race gives back
//! what it got and tries again. No lane waits for another.

use core::num::NonZero;
use core::ops::Range;

use super::holes::Layout;
use super::memory::{GRANULES, Heap, Segment};
use super::placement::{Attempt, Places};
use super::state::State;
use crate::arch::{self, Group, Rmw};

impl Heap<'_> {
    /// Collective: the address of a block, or 0. `bytes` is a multiple of `alignment`.
    #[inline]
    pub(super) fn allocate_large(self, lanes: Group, bytes: u64, alignment: u64) -> u64 {
        let length = self.granules_for(bytes);
        let alignment = (alignment >> self.granule_bits()).clamp(1, length.max(1).into());
        let layout = Layout::new(length, alignment as u32);
        let waiting = lanes.matching(layout.0);
        if length > self.granule_count() {
            return 0;
        }
        self.place(waiting, layout)
    }

    /// Collective, for lanes that all pass one layout.
    #[inline(never)]
    fn place(self, mut waiting: Group, layout: Layout) -> u64 {
        let mut attempt = Attempt::FIRST;
        loop {
            let mut places = Places::NONE;
            if waiting.is_leader() {
                places = self.choose_places(layout, attempt.for_blocks(waiting.size()));
            }
            let places = Places(waiting.broadcast(places.0));
            if places == Places::NONE {
                return 0;
            }
            let start = places.start() + waiting.rank() * layout.length();
            let has_won =
                waiting.rank() < places.blocks() && self.claim(start..start + layout.length());
            let losers = waiting.ballot(!has_won);
            if places.is_from_cursor() && waiting.is_leader() {
                self.leave_cursor();
            }
            if has_won {
                self.set_length(start, layout.length());
                return self.0.segments + (u64::from(start) << self.granule_bits());
            }
            attempt = attempt.after(places);
            // Where the holes are short, each lane is quicker to look for its own.
            let splits = attempt.is_contended() && places.blocks() < losers.size() / 4;
            waiting = if splits { Group::alone() } else { losers };
        }
    }

    /// How many granules hold `bytes`, or one more than the heap has if that is less.
    #[inline]
    fn granules_for(self, bytes: u64) -> u32 {
        let granules = (bytes.saturating_sub(1) >> self.granule_bits()) + 1;
        granules.min(u64::from(self.granule_count()) + 1) as u32
    }

    /// Takes all of `run`, or none of it if any is taken.
    ///
    /// It goes from the end, so that a search never sees a hole that starts inside a block.
    #[inline(never)]
    fn claim(self, run: Range<u32>) -> bool {
        if run.end > self.granule_count() {
            return false;
        }
        let mut claimed = run.end;
        while claimed != run.start {
            let start = run.start.max((claimed - 1) / GRANULES * GRANULES);
            if !self.claim_part(Segment(start / GRANULES), mask_of(start, claimed - start)) {
                if claimed != run.end {
                    self.free_run(claimed..run.end);
                }
                return false;
            }
            claimed = start;
        }
        // Acquires from the fence in `free_run`, and from the last fence of each free in a slab.
        arch::fence_device();
        true
    }

    /// The same for the granules in `mask`.
    #[inline]
    fn claim_part(self, segment: Segment, mask: u32) -> bool {
        if self.used_granules(segment).load() & mask != 0 {
            return false;
        }
        let Some(pinned) = self.pin(segment, mask.count_ones()) else {
            return false;
        };
        let mut won = 0;
        if pinned.class() == State::LARGE {
            won = mask & !self.used_granules(segment).fetch(Rmw::Or, mask);
        }
        if won == mask {
            self.count_as_used(self.vacant().remove(segment).into());
            return true;
        }
        self.used_granules(segment).fetch(Rmw::And, !won);
        self.release(segment, mask.count_ones());
        // A search may have taken them to be in use.
        if won != 0 && self.must_raise_bounds() {
            let first = segment.0 * GRANULES;
            self.note_hole(first + mask.trailing_zeros()..first + GRANULES - mask.leading_zeros());
        }
        false
    }

    /// Counts `granules` as live in a segment that is vacant or holds large blocks. The state that
    /// it returns is a slab's if one was initialised there just before.
    #[inline]
    fn pin(self, segment: Segment, granules: u32) -> Option<State> {
        let mut state = self.state(segment);
        while state.class() != State::LARGE {
            if !state.is_vacant() {
                return None;
            }
            let pinned = State::large(granules);
            let found = State(self.state_word(segment).compare_swap(state.0, pinned.0));
            if found == state {
                return Some(pinned);
            }
            state = found;
        }
        let step = State::step(granules, 0);
        Some(State(self.state_word(segment).fetch(Rmw::Add, step)))
    }

    #[inline]
    fn set_length(self, start: u32, length: u32) {
        self.metadata(Segment(start / GRANULES), start % GRANULES)
            .store(length);
    }

    /// The granules of the large block at `offset` in `segment`.
    #[inline]
    pub(super) fn large_run(self, segment: Segment, offset: u32) -> Range<u32> {
        let index = offset >> self.granule_bits();
        let start = segment.0 * GRANULES + index;
        start..start + self.metadata(segment, index).load()
    }

    /// The first large block that starts in `segment` at or after `offset`, which is not inside one.
    #[inline]
    pub(super) fn next_large_block(self, segment: Segment, offset: u32) -> Option<Range<u64>> {
        let bits = self.granule_bits();
        let used = self.used_granules(segment).load() & u32::MAX << (offset >> bits);
        let offset = NonZero::new(used)?.trailing_zeros() << bits;
        let start = self.start_of(segment) + u64::from(offset);
        let granules = self.large_run(segment, offset).len().max(1);
        Some(start..start + ((granules as u64) << bits))
    }

    /// Changes the length of a large block without moving it, if what follows it allows that.
    #[inline(never)]
    pub(super) fn resize_large(self, segment: Segment, offset: u32, bytes: u64) -> bool {
        let old = self.large_run(segment, offset);
        let end = old.start + self.granules_for(bytes);
        if end > old.end && !(self.free_until(old.end, end) == end && self.claim(old.end..end)) {
            return false;
        }
        self.set_length(old.start, end - old.start);
        if end < old.end {
            self.free_large(end..old.end);
        }
        true
    }

    /// Frees a block, or the end of one.
    #[inline]
    pub(super) fn free_large(self, run: Range<u32>) {
        self.hint_at_hole(run.end);
        self.free_run(run);
    }

    #[inline(never)]
    fn free_run(self, run: Range<u32>) {
        let mut start = run.start;
        while start != run.end {
            // Releases the block's contents to the fence in `claim` and to the next slab here, and
            // its earlier segments to the fence in `confirm`.
            arch::fence_device();
            let count = (run.end - start).min(GRANULES - start % GRANULES);
            let segment = Segment(start / GRANULES);
            self.used_granules(segment)
                .fetch(Rmw::And, !mask_of(start, count));
            start += count;
            self.release(segment, count);
        }
        if self.must_raise_bounds() {
            self.note_hole(run);
        }
    }
}

/// The bits of `count` granules from `start` on, which are all in one segment.
#[inline]
fn mask_of(start: u32, count: u32) -> u32 {
    u32::MAX >> (GRANULES - count) << (start % GRANULES)
}
