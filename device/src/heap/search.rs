//! Finding a slab when the one that a warp tries first is full. One lane does this for its group.
//!
//! The order is: a slab with much room, a vacant segment, and last any slab with any room. Warps
//! of one stream choose alike, so that a crowd of them starts one slab and not one each. Only warps
//! that keep finding their choice filled by others fan out.

use super::memory::{Heap, Segment};
use super::slab::{Grant, Request, scatter, stream};
use super::state::{State, roomy_limit};
use crate::arch::{self, Rmw};

/// How often a lane looks at a slab that another is forming, before it goes elsewhere. Waiting only
/// saves memory, and is bounded because the other may be a stalled lane of the same wave.
const PATIENCE: u32 = 2048;
const NAP_NANOSECONDS: u32 = 100;

impl Heap<'_> {
    /// Reserves at least one block of `request`, unless the heap has no room for it.
    #[inline(never)]
    pub(super) fn search(self, request: Request) -> Grant {
        let warp = scatter(arch::warp_index());
        self.search_summaries(request, warp)
            .or_else(|| {
                self.search_until_sure(request.class.0, 0..=0, || self.search_states(request, warp))
            })
            .unwrap_or(Grant::NONE)
    }

    #[inline]
    fn search_summaries(self, request: Request, warp: u32) -> Option<Grant> {
        let hint = self.hint_for(request);
        let mut tried = None;
        // How often others filled the chosen slab, and how often another class got the segment.
        let (mut crowded, mut beaten) = (0, 0);
        loop {
            let hinted = Segment(hint.load());
            let state = self.state(hinted);
            let untried = tried.replace(hinted) != Some(hinted);
            let segment = if untried && crowded < 2 && self.has_room(state, request) {
                hinted
            } else if let Some(segment) = self.pick_roomy(request, warp) {
                segment
            } else {
                let segment = self.pick_vacant(request, warp, crowded, beaten)?;
                let state = self.state(segment);
                if crowded < 2 && Segment(hint.load()) != hinted {
                    continue;
                }
                let joinable = state.class() == request.class
                    && state.is_for_whole_warps() == request.is_whole_warp()
                    && self.has_room(state, request);
                if !state.is_vacant() && !joinable {
                    self.strike_off(segment);
                    beaten += 1;
                    continue;
                }
                segment
            };
            if let Some(grant) = self.adopt(segment, request) {
                return Some(grant);
            }
            self.roomy(request.class).remove(segment);
            if self.state(segment).class() == request.class {
                crowded += 1;
            } else {
                beaten += 1;
            }
            self.strike_off(segment);
        }
    }

    /// Whether this is a slab in use that has, or is about to have, a block for `request`.
    #[inline]
    fn has_room(self, state: State, request: Request) -> bool {
        // A slab that has just opened is vacant, but its cursor tells it from one that emptied.
        state.class() == request.class
            && (!state.is_vacant() || state.cursor() == 0)
            && state.live() < self.capacity(request.class)
    }

    #[inline]
    fn is_roomy(self, segment: Segment, request: Request) -> bool {
        let state = self.state(segment);
        self.has_room(state, request) && state.live() <= roomy_limit(self.capacity(request.class))
    }

    #[inline]
    fn pick_roomy(self, request: Request, warp: u32) -> Option<Segment> {
        let roomy = self.roomy(request.class);
        loop {
            let segment = roomy.pick(warp >> 26, warp % 64)?;
            if self.is_roomy(segment, request) {
                return Some(segment);
            }
            roomy.remove(segment);
        }
    }

    #[inline]
    fn pick_vacant(
        self,
        request: Request,
        warp: u32,
        crowded: u32,
        beaten: u32,
    ) -> Option<Segment> {
        let streams = self.0.streams;
        let kind = request.class.0 * 2 + u32::from(request.is_whole_warp());
        let variant = warp & ((1 << (2 * crowded).min(8)) - 1);
        let key = scatter(kind << 8 | variant);
        let turn = (stream(self) * 4 + key) & (streams * 4 - 1);
        let reach = (1 << (crowded + beaten).min(4)).min(streams);
        let hop = ((key >> 8) + stream(self)) & (reach - 1);
        self.vacant().pick(hop, turn)
    }

    /// Takes a segment that was seen in use out of the vacant ones.
    #[inline]
    fn strike_off(self, segment: Segment) {
        if self.vacant().remove(segment) {
            self.count_as_held(1);
            if self.state(segment).is_vacant() {
                self.list_as_vacant(segment);
            }
        }
    }

    /// Looks at every segment, starting at a different one in each warp.
    #[inline]
    fn search_states(self, request: Request, warp: u32) -> Option<Grant> {
        let (count, capacity) = (self.0.segment_count, self.capacity(request.class));
        let hinted = Segment(self.hint_for(request).load());
        let mut index = warp.wrapping_add(scatter(hinted.0)) % count.max(1);
        for _ in 0..count {
            let state = self.state(Segment(index));
            if (state.is_vacant() || state.class() == request.class && state.live() < capacity)
                && let Some(grant) = self.adopt(Segment(index), request)
            {
                return Some(grant);
            }
            index = if index == 0 { count } else { index } - 1;
        }
        None
    }

    /// Takes blocks from `segment`, making it a slab if it is vacant, and points the stream at it.
    #[inline(never)]
    fn adopt(self, segment: Segment, request: Request) -> Option<Grant> {
        let mut naps = 0;
        loop {
            let mut state = self.state(segment);
            let is_new = state.class() == request.class && state.cursor() == 0;
            let mut formed = false;
            if state.is_vacant() && !is_new {
                let forming = State::forming(request.class, request.is_whole_warp());
                if self.state_word(segment).compare_swap(state.0, forming.0) != state.0 {
                    continue;
                }
                self.point_stream(segment, request);
                self.form(segment, request);
                (state, formed) = (State(forming.0 & State::OPEN), true);
            }
            if state.class() != request.class || naps == PATIENCE {
                return None;
            }
            if state.is_forming() {
                naps += 1;
                arch::sleep(NAP_NANOSECONDS);
                continue;
            }
            if state.live() >= self.capacity(request.class) {
                return None;
            }
            let grant = self.take(segment, state, request);
            if formed {
                self.note_opening();
                self.strike_off(segment);
            }
            if !grant.is_none() {
                if !formed {
                    self.point_stream(segment, request);
                }
                return Some(grant);
            }
        }
    }

    /// Clears the bitmap of a forming slab, and opens it.
    #[inline]
    fn form(self, segment: Segment, request: Request) {
        let word = self.state_word(segment);
        // Acquires from the last fence of each free in the segment, so their writes come first.
        word.load_acquire();
        self.clear_ledger(segment, self.capacity(request.class));
        // Releases the bitmap to the acquiring load in `take`.
        arch::fence_device();
        word.fetch(Rmw::And, State::OPEN);
    }

    #[inline]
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
