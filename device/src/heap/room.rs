//! The exhaustive search for a small block. It shows in two loads that a full heap has no room.
//!
//! Trees of [`Bound`]s list the segments that may have room. The first tree lists each segment that
//! has been vacant since a search last looked at it, and starts with all of them. A search that finds
//! a slab there marks it as watched, and lists it in the tree of its class if it has room. From then
//! on each free lists it there too. So a heap that never fills up pays nothing for the trees.

use gpuc_proto::heap::{Class, HOLE_BOUNDS, ROOM_FAN_OUT};

use super::bound::{Bound, Measure};
use super::memory::{Heap, Segment};
use super::state::State;
use crate::arch::{self, Rmw};

/// The tree of segments that have been vacant. The others have the numbers of their classes.
pub(super) const VACANCIES: Class = Class(0);
/// A search ends after this many walks of both trees, even if others keep making and taking room.
const MOST_WALKS: u32 = 8;
const ALL_CHILDREN: u32 = (1 << ROOM_FAN_OUT) - 1;

/// A bit for each child: a leaf of the root, or a cell of neighbouring segments in a leaf.
struct Children;

impl Measure for Children {
    #[inline]
    fn join(one: u32, other: u32) -> u32 {
        one | other
    }
}

impl<'a> Heap<'a> {
    /// A segment that looks as if it has room for `class`. Searches from different `origin`s tend to
    /// find different ones.
    #[inline]
    pub(super) fn find_room(self, class: Class, origin: u32) -> Option<Segment> {
        for _ in 0..MOST_WALKS {
            let mut is_sure = true;
            // In this order, since segments move from the first tree to the second.
            let mut tree = VACANCIES;
            loop {
                let root = self.root(tree).read();
                if root.value() != 0 {
                    is_sure = false;
                    if let Some(segment) = self.walk(tree, class, origin) {
                        return Some(segment);
                    }
                }
                if tree == class {
                    break;
                }
                tree = class;
                // Acquires from the fence in `lower`. No test fails without this, because another
                // search would have to move the last room between the two loads, and no seed has
                // shown that.
                arch::fence_device();
            }
            if is_sure {
                break;
            }
        }
        None
    }

    /// Looks at what a tree lists, and drops all that it passes over.
    #[inline]
    fn walk(self, tree: Class, class: Class, origin: u32) -> Option<Segment> {
        let root = self.root(tree).read();
        let (version, mut left, mut kept) = (root.start_search(), root.value() & ALL_CHILDREN, 0);
        while left != 0 {
            let leaf = next_child(left, origin);
            let segment = self.walk_leaf(tree, leaf, class, origin / ROOM_FAN_OUT);
            if segment != Segment::NONE {
                return Some(segment);
            }
            left ^= 1 << leaf;
            kept |= u32::from(self.leaf(tree, leaf).read().value() != 0) << leaf;
        }
        self.root(tree).lower(version, kept);
        None
    }

    #[inline(never)]
    fn walk_leaf(self, tree: Class, leaf: u32, class: Class, origin: u32) -> Segment {
        let snapshot = self.leaf(tree, leaf).read();
        let (version, mut left) = (snapshot.start_search(), snapshot.value() & ALL_CHILDREN);
        while left != 0 {
            let (cell, bits) = (next_child(left, origin), self.cell_bits());
            let first = (leaf * ROOM_FAN_OUT + cell) << bits;
            for step in 0..1 << bits {
                arch::keep_loop_rolled();
                let segment = Segment(first + ((origin / ROOM_FAN_OUT + step) & ((1 << bits) - 1)));
                if segment.0 < self.0.segment_count && self.inspect(segment, tree, class) {
                    return segment;
                }
            }
            left ^= 1 << cell;
        }
        self.leaf(tree, leaf).lower(version, 0);
        Segment::NONE
    }

    /// Whether a segment may have room for `class`. If not, `tree` need not list it any more.
    #[inline]
    fn inspect(self, segment: Segment, tree: Class, class: Class) -> bool {
        let mut state = self.state(segment);
        if tree == VACANCIES && !state.is_free_of_slab() && !state.is_watched() {
            state = State(self.state_word(segment).fetch(Rmw::Or, State::WATCHED));
        }
        // A slab that is being initialised is vacant again once it opens.
        if state.is_vacant() || state.is_initialising() && tree == VACANCIES {
            return true;
        }
        if state.class() == State::LARGE || !state.has_free_block(self) {
            return false;
        }
        if state.class() != class && tree == VACANCIES {
            self.list_room(state.class(), segment);
        }
        state.class() == class
    }

    /// Lists a segment in a tree, after the change that gave it room.
    #[cold]
    #[inline(never)]
    pub(super) fn list_room(self, tree: Class, segment: Segment) {
        let cell = segment.0 >> self.cell_bits();
        let (mut node, mut child) = (1 + cell / ROOM_FAN_OUT, cell % ROOM_FAN_OUT);
        loop {
            arch::keep_loop_rolled();
            // Pairs with the fence in `start_search`, for the leaf and then for the root.
            arch::fence_sequential();
            self.node(tree, node).raise(1 << child);
            if node == 0 {
                return;
            }
            (node, child) = (0, node - 1);
        }
    }

    /// The logarithm of the number of segments in a cell.
    #[inline]
    fn cell_bits(self) -> u32 {
        let cells = ROOM_FAN_OUT * ROOM_FAN_OUT;
        u32::BITS - (self.0.segment_count.wrapping_sub(1) / cells).leading_zeros()
    }

    #[inline]
    fn root(self, tree: Class) -> Bound<'a, Children> {
        self.node(tree, 0)
    }

    #[inline]
    fn leaf(self, tree: Class, leaf: u32) -> Bound<'a, Children> {
        self.node(tree, 1 + leaf)
    }

    #[inline]
    fn node(self, tree: Class, node: u32) -> Bound<'a, Children> {
        Bound::at(self, HOLE_BOUNDS + tree.0 * (1 + ROOM_FAN_OUT) + node)
    }
}

/// The first of `children` at or after `start`, going round. There is one.
#[inline]
fn next_child(children: u32, start: u32) -> u32 {
    let start = start % ROOM_FAN_OUT;
    let twice = children << ROOM_FAN_OUT | children;
    (start + (twice >> start).trailing_zeros()) % ROOM_FAN_OUT
}
