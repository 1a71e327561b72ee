//! Finding a slab when the one that a warp tries first is full. One lane does this for its group.
//!
//! The order is: a slab with much room, a vacant segment, and last [any room](super::room). Warps
//! of one stream choose alike, so that a crowd of them starts one slab and not one each. Only warps
//! that keep finding their choice filled by others fan out.

use gpuc_proto::heap::Class;

use super::memory::{Heap, Segment};
use super::slab::{Grant, Request};
use super::spread::{scale, scatter, stream, this_warp};
use super::state::{State, roomy_limit};
use crate::arch::{self, Group, Rmw};

/// A request fails once others have beaten it to the last room this often.
const MOST_SCRAMBLES: u32 = 64;
/// From this many full slabs on, a group no longer follows its stream.
const CROWDED: u32 = 2;

/// What has gone wrong so far for one group, packed to take one register.
#[derive(Clone, Copy, Default)]
struct Setbacks(u32);

impl Setbacks {
    const MOST: u32 = 15;
    const BEATEN: u32 = 1 << 4;
    const SCRAMBLE: u32 = 1 << 8;

    /// How often others filled the chosen slab, or the logarithm to base 4 of their crowd if more.
    #[inline]
    fn crowded(self) -> u32 {
        self.0 % Self::BEATEN
    }

    /// How often another class got the chosen segment.
    #[inline]
    fn beaten(self) -> u32 {
        self.0 % Self::SCRAMBLE / Self::BEATEN
    }

    /// How often the summaries led nowhere.
    #[inline]
    fn scrambles(self) -> u32 {
        self.0 / Self::SCRAMBLE
    }

    /// Counts a slab that others filled, by asking for `demand` times what it holds.
    #[inline]
    fn after_crowd(self, demand: u32) -> Self {
        let crowded = (self.crowded() + 1).max((demand | 1).ilog2() / 2 + 1);
        Self(self.0 - self.crowded() + crowded.min(Self::MOST))
    }

    #[inline]
    fn after_defeat(self) -> Self {
        Self(self.0 + u32::from(self.beaten() < Self::MOST) * Self::BEATEN)
    }
}

/// How a try at making a slab ended.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Forming {
    Done,
    /// The segment was not vacant.
    Needless,
    /// Another lane is forming a slab there, which is worth waiting for.
    Joined,
    Lost,
}

// Every kernel that allocates needs the registers of the deepest chain of calls. So `search` calls
// each step itself, and the steps stay out of line, where their constants are not live in the others.
impl Heap<'_> {
    /// Collective, for lanes that all pass one class: the address of a block, or 0.
    #[inline]
    pub(super) fn allocate_in_slab(self, mut waiting: Group, class: Class) -> u64 {
        let mut setbacks = Setbacks::default();
        loop {
            let mut grant = Grant::NONE;
            if waiting.is_leader() {
                grant = self.search(Request::new(class, waiting.size()), setbacks);
            }
            let rank = waiting.rank();
            let grant = Grant {
                summary: waiting.broadcast(grant.summary),
                first: waiting.broadcast(grant.first),
            };
            if grant.is_none() {
                return 0;
            }
            let served = rank < grant.count();
            let (finishing, rest) = (waiting.ballot(served), waiting.ballot(!served));
            if served {
                let index = if grant.first & Grant::RECYCLED == 0 {
                    grant.first + rank
                } else {
                    self.collect(finishing, grant, class)
                };
                // Passes on what the leader has acquired, also in `collect`.
                finishing.sync();
                return self.start_of(grant.segment()) + u64::from(index * class.bytes());
            }
            (waiting, setbacks) = (rest, Setbacks(grant.crowded()));
        }
    }

    /// Reserves at least one block of `request`, unless the heap has no room for it.
    #[inline]
    fn search(self, request: Request, mut setbacks: Setbacks) -> Grant {
        loop {
            let mut segment = self.choose(request, setbacks);
            if segment == Segment::NONE && setbacks.scrambles() < MOST_SCRAMBLES {
                setbacks.0 += Setbacks::SCRAMBLE;
                segment = self.choose_last_room(request, setbacks);
            }
            if segment == Segment::NONE {
                return Grant::NONE;
            }
            let outcome = self.form(segment, request);
            if outcome != Forming::Lost {
                let grant = self.take(segment, request);
                // The lane that forms a slab strikes it off, so that all those it beat need not. But
                // that lane may be of this wave, and so not running.
                if outcome != Forming::Joined || grant.is_none() && self.state(segment).is_forming()
                {
                    self.strike_off(segment);
                }
                if !grant.is_none() {
                    // Groups that have fanned out would only displace each other's slabs.
                    if outcome != Forming::Done && setbacks.crowded() < CROWDED {
                        self.point_stream(segment, request);
                    }
                    return grant.after(setbacks.crowded());
                }
            }
            setbacks = self.pass_over(segment, request.class(), setbacks);
        }
    }

    /// A segment that looks as if it has room for `request`, or one that a summary lists in error.
    #[inline(never)]
    fn choose(self, request: Request, setbacks: Setbacks) -> Segment {
        let follows_stream = setbacks.crowded() < CROWDED;
        loop {
            let hinted = Segment(self.hint_for(request).load());
            let (state, recycles) = (self.state(hinted), !self.is_nearly_empty());
            let is_fit = recycles || self.is_fresh(state, request.class());
            if follows_stream && is_fit && self.has_room(state, request) {
                return hinted;
            }
            if recycles {
                let roomy = self.pick_roomy(request, setbacks);
                if roomy != Segment::NONE {
                    return roomy;
                }
            }
            let vacant = self.pick_vacant(request, setbacks);
            if vacant == Segment::NONE
                || !follows_stream
                || Segment(self.hint_for(request).load()) == hinted
            {
                return vacant;
            }
        }
    }

    /// Keeps a segment that has let a search down from being chosen again.
    #[inline(never)]
    fn pass_over(self, segment: Segment, class: Class, setbacks: Setbacks) -> Setbacks {
        self.roomy(class).remove(segment);
        let state = self.state(segment);
        if state.class() == class {
            setbacks.after_crowd(state.cursor() / self.capacity(class).max(1))
        } else {
            setbacks.after_defeat()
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
        state.is_forming() || state.cursor() < self.capacity(class)
    }

    #[inline]
    fn is_roomy(self, segment: Segment, request: Request) -> bool {
        let state = self.state(segment);
        self.has_room(state, request) && state.live() <= roomy_limit(self.capacity(request.class()))
    }

    #[inline(never)]
    fn pick_roomy(self, request: Request, setbacks: Setbacks) -> Segment {
        let (roomy, random) = (
            self.roomy(request.class()),
            scatter(this_warp() ^ setbacks.0),
        );
        while let Some((segment, distance)) = roomy.pick(scale(random, self.0.segment_count.div_ceil(64)), random)
            // The larger the crowd, the smaller the share of it that any one slab should draw.
            && distance <= 255 >> (2 * setbacks.crowded()).min(8)
        {
            if self.is_roomy(segment, request) {
                return segment;
            }
            roomy.remove(segment);
        }
        Segment::NONE
    }

    /// Each setback widens the choice, so a crowd of any size spreads out in a few rounds, and few
    /// warps keep their slabs together at the top of the heap.
    #[inline(never)]
    fn pick_vacant(self, request: Request, setbacks: Setbacks) -> Segment {
        let (crowded, beaten) = (setbacks.crowded(), setbacks.beaten());
        let kind = request.class().0 * 2 + u32::from(request.is_whole_warp());
        let variant = this_warp() & ((1 << (2 * crowded).min(12)) - 1);
        let key = scatter(kind << 12 | variant);
        let doublings = crowded.max((2 * crowded).saturating_sub(2)) + beaten.min(4 + beaten / 4);
        let span = ((self.0.streams * 4) << doublings.min(12))
            .min(self.0.segment_count.next_power_of_two());
        // Streams lie four apart at first, and then also in different leaves.
        let place = key.wrapping_add(stream(self) * 68) & (span - 1);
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
    fn strike_off(self, segment: Segment) {
        if self.vacant().remove(segment) {
            self.count_as_held(1);
            if self.state(segment).is_vacant() {
                self.list_as_vacant(segment);
            }
        }
    }

    #[cold]
    #[inline(never)]
    fn choose_last_room(self, request: Request, setbacks: Setbacks) -> Segment {
        // Each warp starts elsewhere, and elsewhere again once it has used up what it found.
        let origin = this_warp() ^ scatter(self.hint_for(request).load() << 16 | setbacks.0);
        (self.find_room(request.class(), origin >> 1)).unwrap_or(Segment::NONE)
    }

    /// Makes an empty slab of `segment` if it is vacant.
    #[inline(never)]
    fn form(self, segment: Segment, request: Request) -> Forming {
        let forming = State::forming(request.class(), request.is_whole_warp());
        let word = self.state_word(segment);
        let seen = State(word.load());
        let is_new = seen.class() == request.class() && seen.cursor() == 0;
        if seen.is_forming() {
            return Forming::Joined;
        }
        if !seen.is_vacant() || is_new {
            return Forming::Needless;
        }
        let found = State(word.compare_swap(seen.0, forming.0));
        if found != seen {
            let is_alike = found.class() == request.class()
                && found.is_for_whole_warps() == request.is_whole_warp();
            return if is_alike {
                Forming::Joined
            } else {
                Forming::Lost
            };
        }
        // At once, so that the stream's other warps wait for this slab and do not form their own.
        let displaced = Segment(self.hint_for(request).fetch(Rmw::Swap, segment.0));
        // Acquires from the last fence of each free in the segment, so their writes come first.
        word.load_acquire();
        self.clear_ledger(segment, self.capacity(request.class()));
        // Releases the bitmap to `State::reserve`.
        arch::fence_device();
        word.fetch(Rmw::And, State::OPEN);
        self.displace(displaced, segment, request);
        Forming::Done
    }

    #[inline(never)]
    fn point_stream(self, segment: Segment, request: Request) {
        let hint = self.hint_for(request);
        if hint.load() != segment.0 {
            self.displace(Segment(hint.fetch(Rmw::Swap, segment.0)), segment, request);
        }
    }

    /// Frees list a slab only as it becomes roomy, and one that a stream has left for `segment` may
    /// never have been fuller.
    #[inline]
    fn displace(self, displaced: Segment, segment: Segment, request: Request) {
        if displaced != segment && self.is_roomy(displaced, request) {
            self.roomy(request.class()).insert(displaced);
        }
    }
}
