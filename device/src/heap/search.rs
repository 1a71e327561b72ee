//! Finding a slab when the one that a warp tries first is full. One lane does this for its group.
//!
//! The order is: a slab with much room, a vacant segment, and last any slab with any room. Warps
//! of one stream choose alike, so that a crowd of them starts one slab and not one each. Only warps
//! that keep finding their choice filled by others fan out.

use gpuc_proto::heap::Class;

use super::memory::{Heap, Segment};
use super::slab::{Grant, Request, scatter, stream};
use super::state::{State, roomy_limit};
use crate::arch::{self, Rmw};

/// A request fails once others have beaten it to the last room this often.
const MOST_SCRAMBLES: u32 = 64;

/// What has gone wrong so far in one search.
#[derive(Clone, Copy, Default)]
struct Setbacks {
    /// How often others filled the chosen slab.
    crowded: u32,
    /// How often another class got the chosen segment.
    beaten: u32,
}

/// A number that tells the calling warp from those that run beside it.
#[inline]
fn this_warp() -> u32 {
    scatter(arch::warp_index())
}

// The steps are kept as separate functions, since every kernel that allocates needs the registers
// of the deepest chain of calls, and inlining would keep each step's constants live in the others.
impl Heap<'_> {
    /// Reserves at least one block of `request`, unless the heap has no room for it.
    #[inline(never)]
    pub(super) fn search(self, request: Request) -> Grant {
        let mut setbacks = Setbacks::default();
        let mut scrambles = 0;
        loop {
            let mut chosen = self.choose(request, setbacks);
            if chosen.is_none() && scrambles < MOST_SCRAMBLES {
                chosen = self.choose_last_room(request, scrambles);
                scrambles += 1;
            }
            let Some(segment) = chosen else {
                return Grant::NONE;
            };
            let grant = self.adopt(segment, request);
            if !grant.is_none() {
                return grant;
            }
            setbacks = self.pass_over(segment, request.class, setbacks);
        }
    }

    /// A segment that looks as if it has room for `request`.
    #[inline(never)]
    fn choose(self, request: Request, mut setbacks: Setbacks) -> Option<Segment> {
        let follows_stream = setbacks.crowded < 2;
        loop {
            let hinted = Segment(self.hint_for(request).load());
            let (state, recycles) = (self.state(hinted), !self.is_nearly_empty());
            let is_fit = recycles || self.is_fresh(state, request.class);
            if follows_stream && is_fit && self.has_room(state, request) {
                return Some(hinted);
            }
            if recycles && let Some(segment) = self.pick_roomy(request) {
                return Some(segment);
            }
            let segment = self.pick_vacant(request, setbacks)?;
            let state = self.state(segment);
            if follows_stream && Segment(self.hint_for(request).load()) != hinted {
                continue;
            }
            let joinable = self.is_fresh(state, request.class)
                && state.is_for_whole_warps() == request.is_whole_warp()
                && self.has_room(state, request);
            if state.is_vacant() || joinable {
                return Some(segment);
            }
            self.strike_off(segment);
            setbacks.beaten += 1;
        }
    }

    /// Keeps a segment that has let a search down from being chosen again.
    #[inline(never)]
    fn pass_over(self, segment: Segment, class: Class, mut setbacks: Setbacks) -> Setbacks {
        self.roomy(class).remove(segment);
        if self.state(segment).class() == class {
            setbacks.crowded += 1;
        } else {
            setbacks.beaten += 1;
        }
        self.strike_off(segment);
        setbacks
    }

    /// Whether this is a slab in use that has, or is about to have, a block for `request`.
    #[inline]
    fn has_room(self, state: State, request: Request) -> bool {
        // A slab that has just opened is vacant, but its cursor tells it from one that emptied.
        state.class() == request.class
            && (!state.is_vacant() || state.cursor() == 0)
            && state.live() < self.capacity(request.class)
    }

    /// Whether a slab has blocks that were never handed out.
    #[inline]
    fn is_fresh(self, state: State, class: Class) -> bool {
        state.is_forming() || state.cursor() < self.capacity(class)
    }

    #[inline]
    fn is_roomy(self, segment: Segment, request: Request) -> bool {
        let state = self.state(segment);
        self.has_room(state, request) && state.live() <= roomy_limit(self.capacity(request.class))
    }

    #[inline]
    fn pick_roomy(self, request: Request) -> Option<Segment> {
        let (roomy, warp) = (self.roomy(request.class), this_warp());
        loop {
            let segment = roomy.pick(warp >> 26, warp % 64)?;
            if self.is_roomy(segment, request) {
                return Some(segment);
            }
            roomy.remove(segment);
        }
    }

    #[inline]
    fn pick_vacant(self, request: Request, setbacks: Setbacks) -> Option<Segment> {
        let Setbacks { crowded, beaten } = setbacks;
        let streams = self.0.streams;
        let kind = request.class.0 * 2 + u32::from(request.is_whole_warp());
        let variant = this_warp() & ((1 << (2 * crowded).min(8)) - 1);
        let key = scatter(kind << 8 | variant);
        let turn = (stream(self) * 4 + key) & (streams * 4 - 1);
        let reach = (1 << (crowded + beaten).min(4)).min(streams);
        let hop = ((key >> 8) + stream(self)) & (reach - 1);
        self.vacant().pick(hop, turn)
    }

    /// Takes a segment that was seen in use out of the vacant ones.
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
    fn choose_last_room(self, request: Request, scrambles: u32) -> Option<Segment> {
        // Each warp starts elsewhere, and elsewhere again once it has used up what it found.
        let origin = this_warp() ^ scatter(self.hint_for(request).load() << 8 | scrambles);
        self.find_room(request.class, origin >> 1)
    }

    /// Takes blocks from `segment`, making it a slab if it is vacant, and points the stream at it.
    #[inline(never)]
    fn adopt(self, segment: Segment, request: Request) -> Grant {
        loop {
            let mut state = State::once_formed(self.state_word(segment));
            let is_new = state.class() == request.class && state.cursor() == 0;
            let forms = state.is_vacant() && !is_new;
            if forms {
                if !self.form(segment, state, request) {
                    continue;
                }
                state = State(u64::from(request.class.0));
            }
            if !state.is_open_for(request.class) || state.live() >= self.capacity(request.class) {
                return Grant::NONE;
            }
            let grant = self.take(segment, state, request);
            if forms {
                self.strike_off(segment);
            } else if !grant.is_none() {
                self.point_stream(segment, request);
            }
            if !grant.is_none() {
                return grant;
            }
        }
    }

    /// Makes an empty slab of a segment that was `seen` vacant, unless it has changed since.
    #[inline(never)]
    fn form(self, segment: Segment, seen: State, request: Request) -> bool {
        let forming = State::forming(request.class, request.is_whole_warp());
        let word = self.state_word(segment);
        if word.compare_swap(seen.0, forming.0) != seen.0 {
            return false;
        }
        // At once, so that the stream's other warps wait for this slab and do not form their own.
        self.point_stream(segment, request);
        // Acquires from the last fence of each free in the segment, so their writes come first.
        word.load_acquire();
        self.clear_ledger(segment, self.capacity(request.class));
        // Releases the bitmap to `State::reserve`.
        arch::fence_device();
        word.fetch(Rmw::And, State::OPEN);
        true
    }

    #[inline(never)]
    fn point_stream(self, segment: Segment, request: Request) {
        let hint = self.hint_for(request);
        if hint.load() == segment.0 {
            return;
        }
        let displaced = Segment(hint.fetch(Rmw::Swap, segment.0));
        // Frees list a slab only as it becomes roomy, and this one may never have been fuller.
        if displaced != segment && self.is_roomy(displaced, request) {
            self.roomy(request.class).insert(displaced);
        }
    }
}
