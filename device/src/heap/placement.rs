//! Chooses where a group's large blocks go. It is all advice: each lane then claims its own granules.
//!
//! A group that is alone gets the first hole that fits. Groups that come together would all choose
//! that one, so a long hole is handed out through a *cursor*, which one atomic add moves on. While
//! others use the cursor, a group looks for a shorter hole from a random place below it.

use super::bound::ANY;
use super::holes::{NO_HOLE, Shape};
use super::memory::{GRANULES, Heap};
use super::spread::{scale, scatter, this_warp};
use crate::arch::{self, Rmw};

/// A hole is long if this much of it is left after one block.
const LONG: u32 = 4 * GRANULES;
/// How many random places a group tries before it searches.
const PROBES: u32 = 8;
/// How far it then searches, if the cursor has room.
const NEARBY: u32 = 16 * GRANULES;
/// From this round on, a group takes it that a crowd wants the same holes.
const FIRST_CROWDED_ROUND: u32 = 2;
/// From this round on, a group prefers the cursor to the holes below it.
const FIRST_HURRIED_ROUND: u32 = 3;
/// A request fails after this many searches, even if other threads keep making and taking room.
const MOST_SEARCHES: u32 = 8;
/// After this many places from the cursor that were not free, it takes no more.
const MOST_TICKETS: u32 = 2;

/// One group's tries at placing its blocks, packed to take one register.
#[derive(Clone, Copy)]
pub(super) struct Attempt(u32);

impl Attempt {
    pub const FIRST: Self = Self(0);
    const TICKET: u32 = 1 << 8;
    const SEARCH: u32 = 1 << 12;
    const ROUND: u32 = 1 << 16;

    /// The next try, for the lanes that `offer` did not serve.
    #[inline]
    pub fn after(self, offer: Offer) -> Self {
        Self(
            self.0
                .wrapping_add(Self::ROUND + u32::from(offer.is_ticket()) * Self::TICKET),
        )
    }

    #[inline]
    pub fn for_blocks(self, count: u32) -> Self {
        Self(self.0 | count)
    }

    #[inline]
    pub fn is_crowded(self) -> bool {
        self.round() >= FIRST_CROWDED_ROUND
    }

    /// A number that differs between lanes and between rounds.
    #[inline]
    fn random(self) -> u32 {
        scatter(this_warp() ^ scatter(self.0 | arch::lane_id() << 24))
    }

    /// How many blocks to go on by. Each order of magnitude is as likely, and later rounds have more.
    #[inline]
    fn random_blocks(self) -> u32 {
        let bits = scale(self.random(), (self.round() + 4).min(10)) + 3;
        self.random() % (1 << bits)
    }

    #[inline]
    fn count(self) -> u32 {
        self.0 % Self::TICKET
    }

    #[inline]
    fn tickets(self) -> u32 {
        self.0 % Self::SEARCH / Self::TICKET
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

/// Places for blocks side by side, packed to be broadcast.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Offer(pub u32);

impl Offer {
    pub const NONE: Self = Self(0);
    const TICKET: u32 = 1 << 7;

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
        self.0 % Self::TICKET
    }

    /// Whether the group counts as a user of the cursor.
    #[inline]
    pub fn is_ticket(self) -> bool {
        self.0 & Self::TICKET != 0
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
struct Advice(u64);

impl Advice {
    #[inline]
    fn new(too_long: u32, settled: u32) -> Self {
        Self(u64::from(too_long) << 32 | u64::from(settled))
    }

    /// A length that none of them has.
    #[inline]
    fn too_long(self) -> u32 {
        (self.0 >> 32) as u32
    }

    /// Above this, what looks like a hole may be a place that a user of the cursor is about to claim.
    #[inline]
    fn settled(self) -> u32 {
        self.0 as u32
    }
}

impl Heap<'_> {
    /// Places that look free, or [`Offer::NONE`] if the heap has none.
    #[inline(never)]
    pub(super) fn offer(self, shape: Shape, mut attempt: Attempt) -> Offer {
        while attempt.searches() < MOST_SEARCHES && self.may_have_hole(shape.length()) {
            let cursor = Cursor(self.large_cursor().load());
            let is_open = attempt.tickets() < MOST_TICKETS && self.has_room_at(cursor, shape);
            let is_alone = !cursor.is_busy() && attempt.round() == 0;
            let advice = Advice(self.large_advice().load());
            let is_hurried = attempt.round() >= FIRST_HURRIED_ROUND;
            if is_open && (shape.length() >= advice.too_long() || is_hurried) {
                return self.take_ticket(shape, attempt.count());
            }
            // A crowd that can fall back on the cursor looks only below it, and not for long.
            let is_brief = is_open && !is_alone;
            let (mut from, mut limit) = (0, self.granule_count());
            if is_brief {
                limit = advice.settled().min(cursor.position());
            }
            if !is_alone && limit != 0 {
                from = self.probe(shape, attempt, limit);
            }
            if is_brief {
                limit = limit.min(from + NEARBY);
            }
            let mut start = self.find_hole(shape, from, limit);
            if start == NO_HOLE && from != 0 && !is_brief {
                (start, from) = (self.find_hole(shape, 0, limit), 0);
            }
            if start == NO_HOLE {
                if is_brief {
                    return self.take_ticket(shape, attempt.count());
                }
                attempt.0 += Attempt::SEARCH;
                continue;
            }
            if start != from && attempt.is_crowded() {
                // The whole crowd may have come to this hole, if all the holes lie together.
                let further = start + attempt.random_blocks() * shape.length().min(ANY >> 8);
                let other = self.find_hole(shape, further, limit);
                start = if other == NO_HOLE { start } else { other };
            }
            let may_move = !cursor.is_busy() && !is_brief && from == 0;
            let offer = self.offer_hole(shape, attempt.count(), start, may_move.then_some(cursor));
            if offer != Offer::NONE {
                return offer;
            }
        }
        Offer::NONE
    }

    /// Ends a group's use of the cursor, once its lanes have claimed their places.
    #[inline]
    pub(super) fn leave_cursor(self) {
        self.large_cursor().fetch(Rmw::Add, u64::MAX);
    }

    /// Notes that a block that ended at `end` was freed.
    #[inline]
    pub(super) fn advise_of_hole(self, end: u32) {
        let advice = Advice::new(ANY, end).0;
        if self.large_advice().load() < advice {
            self.large_advice().fetch(Rmw::Max, advice);
        }
    }

    #[inline]
    fn has_room_at(self, cursor: Cursor, shape: Shape) -> bool {
        let (start, end) = (cursor.position(), cursor.position() + shape.length());
        // A busy cursor has moved on by the time that its place could be looked at.
        end <= self.granule_count()
            && self.aligned(start, shape) == start
            && (cursor.is_busy() || self.free_until(start, end) == end)
    }

    #[inline]
    fn take_ticket(self, shape: Shape, count: u32) -> Offer {
        let step = Cursor::step(shape.length() * count);
        let start = Cursor(self.large_cursor().fetch(Rmw::Add, step)).position();
        let is_aligned = self.aligned(start, shape) == start;
        Offer::new(start, Offer::TICKET | if is_aligned { count } else { 0 })
    }

    /// Tries a few random places, which spreads a crowd over the holes by their lengths. It returns
    /// one where a block fits, or else the last.
    #[inline(never)]
    fn probe(self, shape: Shape, attempt: Attempt, limit: u32) -> u32 {
        let wanted = (shape.length() * attempt.count()).clamp(1, ANY >> 2);
        // Blocks stay low in a heap that is mostly free, so that a long hole remains.
        let held = (self.held_segments().load() as u32).min(self.0.segment_count) * GRANULES;
        let round = attempt.round().min(12);
        let range = (held + held / 4 * round).max(wanted << round).min(limit);
        let places = range / wanted;
        let mut random = attempt.random();
        let mut origin = 0;
        for _ in 0..PROBES {
            arch::keep_loop_rolled();
            random = scatter(random ^ 1);
            // Equal groups choose the same places or ones that do not overlap.
            origin = scale(random, places) * wanted;
            if self.free_until(origin, origin + 1) != origin {
                // A gap that is too short for such a block is not left before it.
                let start = self.free_since(origin, shape.length());
                let start = self.aligned(
                    if origin - start < shape.length() {
                        start
                    } else {
                        origin
                    },
                    shape,
                );
                if self.free_until(start, start + shape.length()) == start + shape.length() {
                    return start;
                }
            }
        }
        origin
    }

    /// Offers the hole at `start`. If it is long, it also moves an `idle` cursor there, or returns
    /// [`Offer::NONE`] if another group was quicker.
    #[inline(never)]
    fn offer_hole(self, shape: Shape, count: u32, start: u32, idle: Option<Cursor>) -> Offer {
        let end = start + shape.length();
        let reach = if count == 1 && idle.is_none() {
            0
        } else {
            LONG
        };
        let rest = self.free_until(end, end + reach) - end;
        // The lanes find out side by side how far a long hole goes.
        let blocks = if rest == LONG {
            count
        } else {
            (1 + rest / shape.length().max(1)).min(count)
        };
        let Some(seen) = idle.filter(|_| rest == LONG) else {
            return Offer::new(start, blocks);
        };
        if self.large_cursor().load() != seen.0 {
            return Offer::NONE;
        }
        // First, since the groups that lose the race below read it at once.
        self.large_advice()
            .store(Advice::new(shape.length(), start).0);
        let moved = Cursor::step(start + blocks * shape.length());
        if self.large_cursor().compare_swap(seen.0, moved) == seen.0 {
            Offer::new(start, Offer::TICKET | blocks)
        } else {
            Offer::NONE
        }
    }
}
