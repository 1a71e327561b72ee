//! The slow path for small blocks: finds a slab when the one that a warp tries first is full. One
//! lane does this for its group.
//!
//! It tries a *partial* slab, which is at least a quarter free, then a vacant segment, and last
//! [any room](super::room). Warps of one shard choose alike, so that together they start one slab
//! and not one each. Only warps that keep finding their choice filled by others fan out.

use gpuc_proto::heap::Class;

use super::memory::{Heap, Segment};
use super::slab::{Request, Reservation};
use super::spread::{hash, scale, shard, this_warp};
use super::state::{State, partial_limit};
use crate::arch::{self, Group, Rmw};

/// A request fails after this many exhaustive searches whose room other threads took first.
const MOST_FULL_SEARCHES: u32 = 64;
/// From this many full slabs on, a group no longer follows its shard.
const HIGH_CONTENTION: u32 = 2;

/// Why one group has had to try again so far, packed to take one register.
#[derive(Clone, Copy, Default)]
struct Retries(u32);

impl Retries {
    const MOST: u32 = 15;
    const LOST_RACE: u32 = 1 << 4;
    const FULL_SEARCH: u32 = 1 << 8;

    /// How often others filled the chosen slab, or the logarithm to base 4 of their demand if that
    /// is more.
    #[inline]
    fn contention(self) -> u32 {
        self.0 % Self::LOST_RACE
    }

    /// How often another class got the chosen segment.
    #[inline]
    fn lost_races(self) -> u32 {
        self.0 % Self::FULL_SEARCH / Self::LOST_RACE
    }

    /// How often the summaries listed no room.
    #[inline]
    fn full_searches(self) -> u32 {
        self.0 / Self::FULL_SEARCH
    }

    /// Counts a slab that others filled, by asking for `demand` times what it holds.
    #[inline]
    fn after_contention(self, demand: u32) -> Self {
        let contention = (self.contention() + 1).max((demand | 1).ilog2() / 2 + 1);
        Self(self.0 - self.contention() + contention.min(Self::MOST))
    }

    #[inline]
    fn after_lost_race(self) -> Self {
        Self(self.0 + u32::from(self.lost_races() < Self::MOST) * Self::LOST_RACE)
    }
}

/// How an attempt to initialise a slab ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Init {
    Done,
    /// The segment was not vacant.
    NotNeeded,
    /// Another lane is initialising a slab there, which is worth waiting for.
    InProgress,
    LostRace,
}

// Every kernel that allocates needs the registers of the most demanding of these functions. So the
// steps stay out of line, where one's values are not live in the others.
impl Heap<'_> {
    /// Collective, for lanes that all pass one class: the address of a block, or 0.
    #[inline]
    pub(super) fn allocate_in_slab(self, mut waiting: Group, class: Class) -> u64 {
        let mut retries = Retries::default();
        loop {
            let mut reservation = Reservation::NONE;
            if waiting.is_leader() {
                reservation = self.search(Request::new(class, waiting.size()), retries);
            }
            let rank = waiting.rank();
            let reservation = Reservation {
                summary: waiting.broadcast(reservation.summary),
                first: waiting.broadcast(reservation.first),
            };
            if reservation.is_none() {
                return 0;
            }
            let served = rank < reservation.count();
            let (finishing, rest) = (waiting.ballot(served), waiting.ballot(!served));
            if served {
                let index = if reservation.first & Reservation::RECYCLED == 0 {
                    reservation.first + rank
                } else {
                    self.take_freed_blocks(finishing, reservation, class)
                };
                // Passes on what the leader has acquired, also in `take_freed_blocks`.
                finishing.sync();
                return self.start_of(reservation.segment()) + u64::from(index * class.bytes());
            }
            (waiting, retries) = (rest, Retries(reservation.contention()));
        }
    }

    /// Reserves at least one block of `request`, unless the heap has no room for it.
    #[inline(never)]
    fn search(self, request: Request, mut retries: Retries) -> Reservation {
        loop {
            let mut segment = self.choose(request, retries);
            if segment == Segment::NONE && retries.full_searches() < MOST_FULL_SEARCHES {
                retries.0 += Retries::FULL_SEARCH;
                segment = self.search_everywhere(request, retries);
            }
            if segment == Segment::NONE {
                return Reservation::NONE;
            }
            let outcome = self.init_slab(segment, request);
            if outcome != Init::LostRace {
                let reservation = self.take(segment, request);
                // The lane that initialises a slab marks it as used, so that those that lost the
                // race need not. But that lane may be of this wave, and so not running.
                if outcome != Init::InProgress
                    || reservation.is_none() && self.state(segment).is_initialising()
                {
                    self.mark_used(segment);
                }
                if !reservation.is_none() {
                    // Groups that have fanned out would only overwrite each other's hints.
                    if outcome != Init::Done && retries.contention() < HIGH_CONTENTION {
                        self.set_hint(segment, request);
                    }
                    return reservation.after(retries.contention());
                }
            }
            retries = self.skip_segment(segment, request.class(), retries);
        }
    }

    /// A segment that looks as if it has room for `request`, or one that a summary lists in error.
    #[inline(never)]
    fn choose(self, request: Request, retries: Retries) -> Segment {
        let follows_shard = retries.contention() < HIGH_CONTENTION;
        loop {
            let hinted = Segment(self.hint_for(request).load());
            let (state, recycles) = (self.state(hinted), !self.is_nearly_empty());
            let is_usable = recycles || self.is_fresh(state, request.class());
            if follows_shard && is_usable && self.has_room(state, request) {
                return hinted;
            }
            if recycles {
                let partial = self.pick_partial(request, retries);
                if partial != Segment::NONE {
                    return partial;
                }
            }
            let vacant = self.pick_vacant(request, retries);
            if vacant == Segment::NONE
                || !follows_shard
                || Segment(self.hint_for(request).load()) == hinted
            {
                return vacant;
            }
        }
    }

    /// Keeps a segment that had no room after all from being chosen again.
    #[inline(never)]
    fn skip_segment(self, segment: Segment, class: Class, retries: Retries) -> Retries {
        self.partial(class).remove(segment);
        let state = self.state(segment);
        if state.class() == class {
            retries.after_contention(state.cursor() / self.capacity(class).max(1))
        } else {
            retries.after_lost_race()
        }
    }

    /// Whether this is a slab in use that has, or is about to have, a block for `request`.
    #[inline]
    fn has_room(self, state: State, request: Request) -> bool {
        // A slab that has just opened is vacant, but its cursor tells it from one that emptied.
        state.class() == request.class()
            && (!state.is_vacant() || state.cursor() == 0)
            && state.live() < self.capacity(request.class())
    }

    /// Whether a slab has blocks that were never handed out.
    #[inline]
    fn is_fresh(self, state: State, class: Class) -> bool {
        state.is_initialising() || state.cursor() < self.capacity(class)
    }

    #[inline]
    fn is_partial(self, segment: Segment, request: Request) -> bool {
        let state = self.state(segment);
        self.has_room(state, request)
            && state.live() <= partial_limit(self.capacity(request.class()))
    }

    #[inline(never)]
    fn pick_partial(self, request: Request, retries: Retries) -> Segment {
        let (partial, random) = (self.partial(request.class()), hash(this_warp() ^ retries.0));
        while let Some((segment, distance)) = partial.pick(scale(random, self.0.segment_count.div_ceil(64)), random)
            // The more warps contend, the smaller the share of them that any one slab should get.
            && distance <= 255 >> (2 * retries.contention()).min(8)
        {
            if self.is_partial(segment, request) {
                return segment;
            }
            partial.remove(segment);
        }
        Segment::NONE
    }

    /// Each retry widens the choice. So any number of warps spread out in a few rounds, while a few
    /// warps keep their slabs together at the top of the heap.
    #[inline(never)]
    fn pick_vacant(self, request: Request, retries: Retries) -> Segment {
        let (contention, lost_races) = (retries.contention(), retries.lost_races());
        let kind = request.class().0 * 2 + u32::from(request.is_whole_warp());
        let variant = this_warp() & ((1 << (2 * contention).min(12)) - 1);
        let key = hash(kind << 12 | variant);
        let doublings =
            contention.max((2 * contention).saturating_sub(2)) + lost_races.min(4 + lost_races / 4);
        let span = ((self.0.shards * 4) << doublings.min(12))
            .min(self.0.segment_count.next_power_of_two());
        // Shards lie four apart at first, and then also in different leaves.
        let place = key.wrapping_add(shard(self) * 68) & (span - 1);
        let mut hop = place / 64;
        while let Some((segment, distance)) = self.vacant().pick(hop, place) {
            if distance < 4 || span <= 64 || hop > place / 64 {
                return segment;
            }
            hop += 1;
        }
        Segment::NONE
    }

    /// Takes a segment that is in use out of the vacant ones.
    #[inline(never)]
    fn mark_used(self, segment: Segment) {
        if self.vacant().remove(segment) {
            self.count_as_used(1);
            if self.state(segment).is_vacant() {
                self.list_as_vacant(segment);
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn search_everywhere(self, request: Request, retries: Retries) -> Segment {
        // Each warp starts elsewhere, and elsewhere again once it has used up what it found.
        let origin = this_warp() ^ hash(self.hint_for(request).load() << 16 | retries.0);
        (self.find_room(request.class(), origin >> 1)).unwrap_or(Segment::NONE)
    }

    /// Makes an empty slab of `segment` if it is vacant.
    #[inline(never)]
    fn init_slab(self, segment: Segment, request: Request) -> Init {
        let initialising = State::initialising(request.class(), request.is_whole_warp());
        let word = self.state_word(segment);
        let seen = State(word.load());
        let is_new = seen.class() == request.class() && seen.cursor() == 0;
        if seen.is_initialising() {
            return Init::InProgress;
        }
        if !seen.is_vacant() || is_new {
            return Init::NotNeeded;
        }
        let found = State(word.compare_swap(seen.0, initialising.0));
        if found != seen {
            let is_alike = found.class() == request.class()
                && found.is_for_whole_warps() == request.is_whole_warp();
            return if is_alike {
                Init::InProgress
            } else {
                Init::LostRace
            };
        }
        // At once, so that the shard's other warps wait for this slab and do not start their own.
        let replaced = Segment(self.hint_for(request).fetch(Rmw::Swap, segment.0));
        // Acquires from the last fence of each free in the segment, so their writes come first.
        word.load_acquire();
        self.clear_bitmap(segment, self.capacity(request.class()));
        // Releases the bitmap to `State::reserve`.
        arch::fence_device();
        word.fetch(Rmw::And, State::OPEN);
        self.list_replaced(replaced, segment, request);
        Init::Done
    }

    #[inline(never)]
    fn set_hint(self, segment: Segment, request: Request) {
        let hint = self.hint_for(request);
        if hint.load() != segment.0 {
            self.list_replaced(Segment(hint.fetch(Rmw::Swap, segment.0)), segment, request);
        }
    }

    /// Frees list a slab only as it becomes partial, and one that a shard has left for `segment`
    /// may never have been fuller.
    #[inline]
    fn list_replaced(self, replaced: Segment, segment: Segment, request: Request) {
        if replaced != segment && self.is_partial(replaced, request) {
            self.partial(request.class()).insert(replaced);
        }
    }
}
