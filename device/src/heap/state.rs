//! The one word that says what a segment holds.

use gpuc_proto::heap::Class;

use super::memory::{Heap, Segment};
use crate::arch::{self, Atomic64};

/// From the lowest bit: a class (8 bits), three flags, `live` (26) and `cursor` (27).
///
/// A segment changes class only by a compare-and-swap while it is vacant. So a thread that has
/// added to `live` knows that the class in the old value stays until it subtracts again.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct State(pub u64);

const CLASS_MASK: u64 = 0xff;
const FOR_WHOLE_WARPS: u64 = 1 << 8;
const INITIALISING: u64 = 1 << 9;
const LIVE_SHIFT: u32 = 11;
const CURSOR_SHIFT: u32 = 37;
const LIVE_MASK: u64 = (1 << CURSOR_SHIFT) - (1 << LIVE_SHIFT);

/// Each poll is a trip to the memory that all warps share, so these take some hundreds of
/// microseconds.
const MOST_POLLS: u32 = 1024;

impl State {
    /// The class of a segment that holds large blocks.
    pub const LARGE: Class = Class(CLASS_MASK as u32);

    /// Set in a slab whose frees must [list it](super::room).
    pub const WATCHED: u64 = 1 << 10;

    /// ANDed into the state of a slab that has been initialised, to open it. It also undoes what
    /// was added to the cursor meanwhile.
    pub const OPEN: u64 = LIVE_MASK | Self::WATCHED | FOR_WHOLE_WARPS | CLASS_MASK;

    /// A slab whose bitmap is being cleared.
    #[inline]
    pub fn initialising(class: Class, for_whole_warps: bool) -> Self {
        Self(u64::from(class.0) | INITIALISING | (u64::from(for_whole_warps) * FOR_WHOLE_WARPS))
    }

    #[inline]
    pub fn large(granules: u32) -> Self {
        Self(u64::from(Self::LARGE.0) + Self::step(granules, 0))
    }

    /// What to add to a state to raise its counts.
    #[inline]
    pub fn step(live: u32, cursor: u32) -> u64 {
        u64::from(live) << LIVE_SHIFT | u64::from(cursor) << CURSOR_SHIFT
    }

    /// Loads a segment's word, and waits a while if a slab is being initialised there.
    ///
    /// Waiting only saves memory and time. It is bounded because the lane that initialises the slab
    /// may be of the same wave, and so not running. It does not sleep, because callers have warp
    /// collectives in their loops.
    #[inline]
    pub fn load_initialised(word: &Atomic64) -> Self {
        let (mut state, mut polls) = (Self(word.load()), 0);
        while state.is_initialising() && polls < MOST_POLLS {
            arch::keep_loop_rolled();
            (state, polls) = (Self(word.load()), polls + 1);
        }
        state
    }

    /// Raises the counts in a segment's word, and returns the state from before.
    #[inline]
    pub fn reserve(word: &Atomic64, live: u32, cursor: u32) -> Self {
        // Acquires from the fences in `init_slab` and in the frees of the segment's earlier blocks.
        Self(word.add_acquire(Self::step(live, cursor)))
    }

    #[inline]
    pub fn class(self) -> Class {
        Class((self.0 & CLASS_MASK) as u32)
    }

    /// Whether this is a slab of `class` that blocks can be taken from, if it has room.
    #[inline]
    pub fn is_open_for(self, class: Class) -> bool {
        (self.0 & (CLASS_MASK | INITIALISING)) as u32 == class.0
    }

    #[inline]
    pub fn is_initialising(self) -> bool {
        self.0 & INITIALISING != 0
    }

    #[inline]
    pub fn is_for_whole_warps(self) -> bool {
        self.0 & FOR_WHOLE_WARPS != 0
    }

    #[inline]
    pub fn is_watched(self) -> bool {
        self.0 & Self::WATCHED != 0
    }

    /// Whether this slab has fewer live blocks than it holds.
    #[inline]
    pub fn has_free_block(self, heap: Heap) -> bool {
        u64::from(self.live() + 1) * u64::from(self.class().bytes()) <= heap.0.segment_bytes.into()
    }

    #[inline]
    pub fn is_vacant(self) -> bool {
        self.0 & (LIVE_MASK | INITIALISING) == 0
    }

    #[inline]
    pub fn is_free_of_slab(self) -> bool {
        self.is_vacant() || self.class() == Self::LARGE
    }

    /// Blocks or granules in use, and for a moment also reservations that are about to be undone.
    #[inline]
    pub fn live(self) -> u32 {
        ((self.0 & LIVE_MASK) >> LIVE_SHIFT) as u32
    }

    /// The first block that was never handed out. Racing warps may push it past the end.
    #[inline]
    pub fn cursor(self) -> u32 {
        (self.0 >> CURSOR_SHIFT) as u32
    }
}

/// The most live blocks with which a slab counts as partial, and so is worth reusing.
#[inline]
pub(super) fn partial_limit(capacity: u32) -> u32 {
    capacity - capacity / 4
}

impl Heap<'_> {
    #[inline]
    pub(super) fn state(self, segment: Segment) -> State {
        State(self.state_word(segment).load())
    }
}
