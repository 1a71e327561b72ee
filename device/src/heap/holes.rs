//! Finds a *hole*, which is a run of free granules, or shows in one load that there is none.
//!
//! The heap is cut into at most 64 regions. Each has a [`Bound`] on the length of the free runs that
//! start in it, and a root bounds them all. Positions and lengths are in granules.

use core::ops::Range;

use super::bound::{ANY, Bound, Measure};
use super::memory::{GRANULES, Heap, Segment};
use crate::arch;

/// A free measures its hole only this far, so a region's bound for a longer one is [`ANY`].
const REACH: u32 = 16 * GRANULES;

pub(super) const NO_HOLE: u32 = u32::MAX;
const NO_FIT: u32 = 1 << 31;

struct Length;

impl Measure for Length {
    #[inline]
    fn join(one: u32, other: u32) -> u32 {
        one.max(other)
    }
}

/// What a large block needs: a length, and an alignment that divides it.
#[derive(Clone, Copy)]
pub(super) struct Layout(pub u32);

impl Layout {
    #[inline]
    pub fn new(length: u32, alignment: u32) -> Self {
        Self(length << 5 | (alignment.trailing_zeros() % 32))
    }

    #[inline]
    pub fn length(self) -> u32 {
        self.0 >> 5
    }

    #[inline]
    fn alignment(self) -> u32 {
        1 << (self.0 % 32)
    }
}

impl<'a> Heap<'a> {
    /// False if no hole is this long.
    #[inline]
    pub(super) fn may_have_hole(self, length: u32) -> bool {
        self.hole_root().read().value() >= length
    }

    /// The first place for a block that starts in `from..limit`, or [`NO_HOLE`]. It lowers the bounds
    /// of what it passes over.
    #[inline(never)]
    pub(super) fn find_hole(self, layout: Layout, mut from: u32, limit: u32) -> u32 {
        let version = self.hole_root().read().start_search();
        // Only a search of everything can lower the root.
        let is_whole = from == 0 && limit == self.granule_count();
        let mut longest = if is_whole { 0 } else { ANY };
        while from < limit {
            let region = from >> self.region_bits();
            let end = ((region + 1) << self.region_bits()).min(self.granule_count());
            let snapshot = self.hole_bound(region).read();
            if snapshot.value() < layout.length() {
                (longest, from) = (longest.max(snapshot.value()), end);
                continue;
            }
            let version = snapshot.start_search();
            let is_whole_region = from == region << self.region_bits() && end <= limit;
            let found = self.scan(layout, from, limit.min(end));
            if found & NO_FIT == 0 {
                match self.confirm(layout, found) {
                    NO_HOLE => continue,
                    place => return place,
                }
            }
            let (length, bound) = (found ^ NO_FIT, bound_for(found ^ NO_FIT));
            longest = longest.max(length);
            if bound == ANY {
                // This passes over the rest of a long hole, however many regions it covers.
                from = end.max(from + length);
                continue;
            }
            if is_whole_region {
                self.hole_bound(region).lower(version, bound);
            }
            from = end;
        }
        if longest != ANY {
            self.hole_root().lower(version, longest);
        }
        NO_HOLE
    }

    /// The first place for a block in the holes that start in `start..stop`, or else [`NO_FIT`] with
    /// the length of the longest of them. It reads each segment once.
    #[inline(never)]
    fn scan(self, layout: Layout, mut start: u32, stop: u32) -> u32 {
        // The granules from `start` to `end` are free.
        let (mut end, mut longest) = (start, 0);
        while start < stop && end < self.granule_count() {
            let (first, used) = (
                end & !(GRANULES - 1),
                self.unavailable(Segment(end / GRANULES)),
            );
            let mut ahead = u32::MAX << (end % GRANULES);
            loop {
                arch::keep_loop_rolled();
                end = first + (used & ahead).trailing_zeros();
                if end - start > longest || end - start >= layout.length() {
                    longest = longest.max(end - start);
                    let place = self.aligned(start, layout);
                    if place + layout.length() <= end {
                        return place;
                    }
                }
                if used & ahead == 0 {
                    break;
                }
                let free = !used & u32::MAX << (end % GRANULES);
                start = first + free.trailing_zeros();
                (end, ahead) = (start, free | free.wrapping_neg());
                if free == 0 || start >= stop {
                    break;
                }
            }
        }
        NO_FIT | longest
    }

    /// Checks a place at the start of a segment. Returns it, an earlier one, or [`NO_HOLE`] if it
    /// has been taken.
    ///
    /// A search that races with a block's claim or free may see only the block's first segment in
    /// use. A block at that false start of a hole would split the hole for good. The first segment
    /// is claimed last and freed first, so the latest values of the two words show the truth.
    #[inline(never)]
    fn confirm(self, layout: Layout, place: u32) -> u32 {
        if place == 0 || !place.is_multiple_of(GRANULES) {
            return place;
        }
        let latest = |position: u32| {
            // Acquires from the fence in `free_run`. No test fails without this, because the
            // simulator runs atomics in order.
            arch::fence_device();
            let word = self.used_granules(Segment(position / GRANULES));
            // It changes nothing, as an OR of 0 would, but LLVM does not make a load of it.
            word.compare_swap(0, 0) >> (position % GRANULES) & 1 != 0
        };
        // Twice, since a whole free may pass between the two atomics.
        for _ in 0..2 {
            arch::keep_loop_rolled();
            if !latest(place - 1) {
                break;
            }
            if latest(place) {
                return NO_HOLE;
            }
        }
        let gap = place - self.free_since(place, REACH);
        if gap >= REACH {
            return place;
        }
        self.aligned(place - gap % layout.length().max(1), layout)
    }

    /// Raises the bounds for granules that were freed, once [`must_raise_bounds`] has said so.
    ///
    /// [`must_raise_bounds`]: Self::must_raise_bounds
    #[cold]
    #[inline(never)]
    pub(super) fn note_hole(self, freed: Range<u32>) {
        // Of two frees that make one hole, the later in the order of their fences sees all of it.
        let start = self.free_since(freed.start, REACH);
        let bound = bound_for(self.free_until(freed.end, start + REACH) - start);
        for region in start >> self.region_bits()..((freed.end - 1) >> self.region_bits()) + 1 {
            self.hole_bound(region).raise(bound);
        }
        // Pairs with the fence in the root's `start_search`. No test fails without this, because a
        // whole search would have to end between the free's first fence and here, and no seed has
        // shown that.
        arch::fence_sequential();
        self.hole_root().raise(bound);
    }

    /// The first position at or after `start` where a block of this layout may begin.
    #[inline]
    pub(super) fn aligned(self, start: u32, layout: Layout) -> u32 {
        let origin = (self.0.segments >> self.granule_bits()) as u32;
        start + (origin.wrapping_add(start).wrapping_neg() & (layout.alignment() - 1))
    }

    /// Where the free granules from `position` on end, but no further than `limit`, or `position`
    /// if that is more.
    #[inline(never)]
    pub(super) fn free_until(self, mut position: u32, limit: u32) -> u32 {
        let limit = limit.min(self.granule_count());
        while position < limit {
            let offset = position % GRANULES;
            let used = self.unavailable(Segment(position / GRANULES)) >> offset;
            position = limit.min(position + used.trailing_zeros().min(GRANULES - offset));
            if used != 0 {
                break;
            }
        }
        position
    }

    /// Where the free granules before `end` start, or a place at least `reach` before it.
    #[inline]
    pub(super) fn free_since(self, end: u32, reach: u32) -> u32 {
        let mut position = end;
        while position != 0 && end - position < reach {
            let below = (position - 1) % GRANULES + 1;
            let used = self.unavailable(Segment((position - 1) / GRANULES)) << (GRANULES - below);
            position -= used.leading_zeros().min(below);
            if used != 0 {
                break;
            }
        }
        position
    }

    /// A bit for each granule that a large block or a slab covers.
    #[inline]
    fn unavailable(self, segment: Segment) -> u32 {
        let used = self.used_granules(segment).load();
        if used != 0 || self.state(segment).is_free_of_slab() {
            used
        } else {
            u32::MAX
        }
    }

    /// The logarithm of a region's length. There are about as many regions as segments in one.
    #[inline]
    fn region_bits(self) -> u32 {
        let segment_bits = u32::BITS - self.0.segment_count.wrapping_sub(1).leading_zeros();
        segment_bits.div_ceil(2) + GRANULES.ilog2()
    }

    #[inline]
    fn hole_root(self) -> Bound<'a, Length> {
        Bound::at(self, 0)
    }

    #[inline]
    fn hole_bound(self, region: u32) -> Bound<'a, Length> {
        Bound::at(self, 1 + region)
    }
}

#[inline]
fn bound_for(length: u32) -> u32 {
    if length < REACH { length } else { ANY }
}
