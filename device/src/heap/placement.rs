//! Chooses where a group's large blocks go. The choice is only a hint: each lane then claims its
//! own granules.
//!
//! A group that is alone gets the first hole that fits. Groups that come together would all choose
//! that one, so a long hole is handed out through a *cursor*, which one atomic add moves on. While
//! others use the cursor, a group looks for a shorter hole from a random place below it.

use super::bound::ANY;
use super::holes::{Layout, NO_HOLE};
use super::memory::{GRANULES, Heap};
use super::spread::{hash, scale, this_warp};
use crate::arch::{self, Rmw};

/// A hole is long if this much of it is left after one block.
const LONG: u32 = 4 * GRANULES;
/// How many random places a group tries before it searches.
const PROBES: u32 = 8;
/// How far it then searches, if the cursor has room.
const NEARBY: u32 = 16 * GRANULES;
/// From this round on, a group assumes that many others want the same holes.
const FIRST_CONTENDED_ROUND: u32 = 2;
/// From this round on, a group prefers the cursor to the holes below it.
const FIRST_CURSOR_ROUND: u32 = 3;
/// A request fails after this many searches, even if other threads keep making and taking room.
const MOST_SEARCHES: u32 = 8;
/// After this many places from the cursor that were not free, it takes no more.
const MOST_CURSOR_MISSES: u32 = 2;

/// One group's tries at placing its blocks, packed to take one register.
#[derive(Clone, Copy)]
pub(super) struct Attempt(u32);

impl Attempt {
    pub const FIRST: Self = Self(0);
    const FROM_CURSOR: u32 = 1 << 8;
    const SEARCH: u32 = 1 << 12;
    const ROUND: u32 = 1 << 16;

    /// The next try, for the lanes that `places` did not serve.
    #[inline]
    pub fn after(self, places: Places) -> Self {
        Self(
            self.0
                .wrapping_add(Self::ROUND + u32::from(places.is_from_cursor()) * Self::FROM_CURSOR),
        )
    }

    #[inline]
    pub fn for_blocks(self, count: u32) -> Self {
        Self(self.0 | count)
    }

    #[inline]
    pub fn is_contended(self) -> bool {
        self.round() >= FIRST_CONTENDED_ROUND
    }

    /// A number that differs between lanes and between rounds.
    #[inline]
    fn random(self) -> u32 {
        hash(this_warp() ^ hash(self.0 | arch::lane_id() << 24))
    }

    /// How many blocks to skip. Each order of magnitude is as likely, and later rounds have more.
    #[inline]
    fn random_blocks(self) -> u32 {
        let bits = scale(self.random(), (self.round() + 4).min(10)) + 3;
        self.random() % (1 << bits)
    }

    #[inline]
    fn count(self) -> u32 {
        self.0 % Self::FROM_CURSOR
    }

    #[inline]
    fn cursor_misses(self) -> u32 {
        self.0 % Self::SEARCH / Self::FROM_CURSOR
    }

    #[inline]
    fn searches(self) -> u32 {
        self.0 % Self::ROUND / Self::SEARCH
    }

    #[inline]
    fn round(self) -> u32 {
        self.0 / Self::ROUND
    }
}

/// Places for adjacent blocks, packed to be broadcast.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Places(pub u32);

impl Places {
    pub const NONE: Self = Self(0);
    const NOTHING_FOUND: Self = Self(1 << 8);
    const FROM_CURSOR: u32 = 1 << 7;

    #[inline]
    fn new(start: u32, blocks: u32) -> Self {
        Self(start << 8 | blocks)
    }

    #[inline]
    pub fn start(self) -> u32 {
        self.0 >> 8
    }

    #[inline]
    pub fn blocks(self) -> u32 {
        self.0 % Self::FROM_CURSOR
    }

    /// Whether the group counts as a user of the cursor.
    #[inline]
    pub fn is_from_cursor(self) -> bool {
        self.0 & Self::FROM_CURSOR != 0
    }
}

/// A position, above the number of groups that have taken places and not yet claimed them.
#[derive(Clone, Copy)]
struct Cursor(u64);

impl Cursor {
    const USER_BITS: u32 = 24;

    /// What one group adds to it.
    #[inline]
    fn step(length: u32) -> u64 {
        u64::from(length) << Self::USER_BITS | 1
    }

    #[inline]
    fn position(self) -> u32 {
        (self.0 >> Self::USER_BITS).min(ANY.into()) as u32
    }

    #[inline]
    fn is_busy(self) -> bool {
        !self.0.is_multiple_of(1 << Self::USER_BITS)
    }
}

/// What is known of the holes below the cursor.
#[derive(Clone, Copy)]
struct HoleHint(u64);

impl HoleHint {
    #[inline]
    fn new(too_long: u32, stable_below: u32) -> Self {
        Self(u64::from(too_long) << 32 | u64::from(stable_below))
    }

    /// A length that none of them has.
    #[inline]
    fn too_long(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// Above this, what looks like a hole may be a place that a user of the cursor is about to claim.
    #[inline]
    fn stable_below(self) -> u32 {
        self.0 as u32
    }
}

impl Heap<'_> {
    /// Places that look free, or [`Places::NONE`] if the heap has none.
    #[inline(never)]
    pub(super) fn choose_places(self, layout: Layout, mut attempt: Attempt) -> Places {
        while attempt.searches() < MOST_SEARCHES && self.may_have_hole(layout.length()) {
            match self.search_once(layout, attempt) {
                Places::NOTHING_FOUND => attempt.0 += Attempt::SEARCH,
                Places::NONE => {}
                places => return places,
            }
        }
        Places::NONE
    }

    /// [`Places::NONE`] if another group was quicker. It is not inlined, since the values that the
    /// caller's loop would keep for it would set the registers of every kernel that allocates.
    #[inline(never)]
    fn search_once(self, layout: Layout, attempt: Attempt) -> Places {
        let cursor = Cursor(self.large_cursor().load());
        let is_open =
            attempt.cursor_misses() < MOST_CURSOR_MISSES && self.has_room_at(cursor, layout);
        let is_alone = !cursor.is_busy() && attempt.round() == 0;
        let hint = HoleHint(self.hole_hint().load());
        let prefers_cursor = attempt.round() >= FIRST_CURSOR_ROUND;
        if is_open && (layout.length() >= hint.too_long() || prefers_cursor) {
            return self.take_from_cursor(layout, attempt.count());
        }
        // Under contention, a group that can fall back on the cursor looks only below it, and not
        // for long.
        let is_short_search = is_open && !is_alone;
        let (mut from, mut limit) = (0, self.granule_count());
        if is_short_search {
            limit = hint.stable_below().min(cursor.position());
        }
        if !is_alone && limit != 0 {
            from = self.probe(layout, attempt, limit);
        }
        if is_short_search {
            limit = limit.min(from + NEARBY);
        }
        let mut start = self.find_hole(layout, from, limit);
        if start == NO_HOLE && from != 0 && !is_short_search {
            (start, from) = (self.find_hole(layout, 0, limit), 0);
        }
        if start == NO_HOLE {
            if is_short_search {
                return self.take_from_cursor(layout, attempt.count());
            }
            return Places::NOTHING_FOUND;
        }
        if start != from && attempt.is_contended() {
            // Every contending group may have come to this hole, if all the holes lie together.
            let further = start + attempt.random_blocks() * layout.length().min(ANY >> 8);
            let other = self.find_hole(layout, further, limit);
            start = if other == NO_HOLE { start } else { other };
        }
        let may_move = !cursor.is_busy() && !is_short_search && from == 0;
        self.place_in_hole(layout, attempt.count(), start, may_move.then_some(cursor))
    }

    /// Ends a group's use of the cursor, once its lanes have claimed their places.
    #[inline]
    pub(super) fn leave_cursor(self) {
        self.large_cursor().fetch(Rmw::Add, u64::MAX);
    }

    /// Notes that a block that ended at `end` was freed.
    #[inline]
    pub(super) fn hint_at_hole(self, end: u32) {
        let hint = HoleHint::new(ANY, end).0;
        if self.hole_hint().load() < hint {
            self.hole_hint().fetch(Rmw::Max, hint);
        }
    }

    #[inline]
    fn has_room_at(self, cursor: Cursor, layout: Layout) -> bool {
        let (start, end) = (cursor.position(), cursor.position() + layout.length());
        // A busy cursor has moved on by the time that its place could be looked at.
        end <= self.granule_count()
            && self.aligned(start, layout) == start
            && (cursor.is_busy() || self.free_until(start, end) == end)
    }

    #[inline]
    fn take_from_cursor(self, layout: Layout, count: u32) -> Places {
        let step = Cursor::step(layout.length() * count);
        let start = Cursor(self.large_cursor().fetch(Rmw::Add, step)).position();
        let is_aligned = self.aligned(start, layout) == start;
        Places::new(
            start,
            Places::FROM_CURSOR | if is_aligned { count } else { 0 },
        )
    }

    /// Tries a few random places, which spreads contending groups over the holes in proportion to
    /// their lengths. It returns one where a block fits, or else the last.
    #[inline(never)]
    fn probe(self, layout: Layout, attempt: Attempt, limit: u32) -> u32 {
        let wanted = (layout.length() * attempt.count()).clamp(1, ANY >> 2);
        // Blocks stay low in a heap that is mostly free, so that a long hole remains.
        let used = (self.used_segments().load() as u32).min(self.0.segment_count) * GRANULES;
        let round = attempt.round().min(12);
        let range = (used + used / 4 * round).max(wanted << round).min(limit);
        let places = range / wanted;
        let mut random = attempt.random();
        let mut origin = 0;
        for _ in 0..PROBES {
            arch::keep_loop_rolled();
            random = hash(random ^ 1);
            // Equal groups choose the same places or ones that do not overlap.
            origin = scale(random, places) * wanted;
            if self.free_until(origin, origin + 1) != origin {
                // A gap that is too short for such a block is not left before it.
                let start = self.free_since(origin, layout.length());
                let start = self.aligned(
                    if origin - start < layout.length() {
                        start
                    } else {
                        origin
                    },
                    layout,
                );
                if self.free_until(start, start + layout.length()) == start + layout.length() {
                    return start;
                }
            }
        }
        origin
    }

    /// Places blocks in the hole at `start`. If it is long, it also moves an `idle` cursor there,
    /// or returns [`Places::NONE`] if another group was quicker.
    #[inline(never)]
    fn place_in_hole(self, layout: Layout, count: u32, start: u32, idle: Option<Cursor>) -> Places {
        let end = start + layout.length();
        let reach = if count == 1 && idle.is_none() {
            0
        } else {
            LONG
        };
        let rest = self.free_until(end, end + reach) - end;
        // The lanes find out in parallel how far a long hole goes.
        let blocks = if rest == LONG {
            count
        } else {
            (1 + rest / layout.length().max(1)).min(count)
        };
        let Some(seen) = idle.filter(|_| rest == LONG) else {
            return Places::new(start, blocks);
        };
        if self.large_cursor().load() != seen.0 {
            return Places::NONE;
        }
        // First, since the groups that lose the race below read it at once.
        self.hole_hint()
            .store(HoleHint::new(layout.length(), start).0);
        let moved = Cursor::step(start + blocks * layout.length());
        if self.large_cursor().compare_swap(seen.0, moved) == seen.0 {
            Places::new(start, Places::FROM_CURSOR | blocks)
        } else {
            Places::NONE
        }
    }
}
