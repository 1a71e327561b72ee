//! Sets of segments that lead a search to room in two loads.
//!
//! They are only hints. A thread checks a member's state before it relies on it, and no request
//! fails because of what they say, so races here need no fences.

use gpuc_proto::heap::Class;

use super::memory::{Heap, Segment};
use crate::arch::{Atomic64, Rmw};

/// A bit for each segment, in leaves of 64, under a root with a bit for each leaf that has any.
/// The first bit is the last segment: slabs fill the heap from its end, away from large blocks.
#[derive(Clone, Copy)]
pub(super) struct Summary<'a> {
    heap: Heap<'a>,
    number: u32,
}

impl<'a> Heap<'a> {
    /// Segments that hold nothing.
    #[inline]
    pub(super) fn vacant(self) -> Summary<'a> {
        Summary {
            heap: self,
            number: 0,
        }
    }

    /// Slabs of `class` that are at least a quarter free.
    #[inline]
    pub(super) fn partial(self, class: Class) -> Summary<'a> {
        Summary {
            heap: self,
            number: class.0,
        }
    }

    #[inline]
    pub(super) fn list_as_vacant(self, segment: Segment) {
        if self.vacant().insert(segment) {
            self.used_segments().fetch(Rmw::Add, u64::MAX);
        }
    }

    /// Whether so little of the heap is used that a new slab, which is quicker to take blocks from,
    /// is better than the freed blocks of an old one.
    #[inline]
    pub(super) fn is_nearly_empty(self) -> bool {
        (self.used_segments().load() as i32) < (self.0.segment_count / 16) as i32
    }

    /// Counts segments that the caller has removed from the vacant ones.
    #[inline]
    pub(super) fn count_as_used(self, segments: u32) {
        if segments != 0 {
            let added = u64::from(segments);
            let used = self.used_segments().fetch(Rmw::Add, added);
            // A racing `list_as_vacant` can take the count below zero for a moment.
            let used = used.wrapping_add(added).cast_signed().max(0);
            self.peak_segments().fetch(Rmw::Max, used.cast_unsigned());
        }
    }
}

impl<'a> Summary<'a> {
    /// Returns whether the segment was missing.
    #[inline]
    pub fn insert(self, segment: Segment) -> bool {
        let (leaf, bit) = self.position(segment);
        if self.leaf(leaf).load() & bit != 0 {
            return false;
        }
        let old = self.leaf(leaf).fetch(Rmw::Or, bit);
        if old == 0 {
            self.root().fetch(Rmw::Or, 1 << leaf);
        }
        old & bit == 0
    }

    /// Returns whether the segment was there.
    #[inline]
    pub fn remove(self, segment: Segment) -> bool {
        let (leaf, bit) = self.position(segment);
        if self.leaf(leaf).load() & bit == 0 {
            return false;
        }
        let old = self.leaf(leaf).fetch(Rmw::And, !bit);
        if old == bit {
            self.prune(leaf);
        }
        old & bit != 0
    }

    /// Whether there is a member in an earlier leaf than this segment's.
    #[inline]
    pub fn has_any_before(self, segment: Segment) -> bool {
        let (leaf, _) = self.position(segment);
        leaf != 0 && self.root().load() << (64 - leaf) != 0
    }

    /// A member: in the leaf that is `hop` past the first, the one at or after bit `start`. It also
    /// returns how far after, by which contending warps can avoid all choosing the last members of
    /// a leaf.
    #[inline]
    pub fn pick(self, hop: u32, start: u32) -> Option<(Segment, u32)> {
        loop {
            let root = self.root().load();
            if root == 0 {
                return None;
            }
            let leaf = next_set_bit(root, root.trailing_zeros() + hop);
            let members = self.leaf(leaf).load();
            if members != 0 {
                let bit = next_set_bit(members, start);
                let segment = Segment(self.heap.0.segment_count - 1 - (leaf * 64 + bit));
                return Some((segment, bit.wrapping_sub(start) % 64));
            }
            self.prune(leaf);
        }
    }

    /// Takes a leaf that was seen empty out of the root.
    #[inline]
    fn prune(self, leaf: u32) {
        let old = self.root().fetch(Rmw::And, !(1 << leaf));
        if old >> leaf & 1 != 0 && self.leaf(leaf).load() != 0 {
            self.root().fetch(Rmw::Or, 1 << leaf);
        }
    }

    #[inline]
    fn position(self, segment: Segment) -> (u32, u64) {
        let position = self.heap.0.segment_count - 1 - segment.0;
        (position / 64, 1 << (position % 64))
    }

    #[inline]
    fn root(self) -> &'a Atomic64 {
        self.heap.summary_word(self.number, 0)
    }

    #[inline]
    fn leaf(self, leaf: u32) -> &'a Atomic64 {
        self.heap.summary_word(self.number, 1 + leaf)
    }
}

/// The first set bit at or after `start`, going round. `bits` is not zero.
#[inline]
fn next_set_bit(bits: u64, start: u32) -> u32 {
    (start + bits.rotate_right(start % 64).trailing_zeros()) % 64
}
