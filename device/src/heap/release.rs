//! The last step of every free: updates the segment's count, and the indexes that searches use.

use super::memory::{GRANULES, Heap, Segment};
use super::room::VACANCIES;
use super::state::{State, partial_limit};
use crate::arch::{Atomic64, Rmw};

impl Heap<'_> {
    /// Lowers a segment's `live`, and lets searches know of the room that this makes.
    #[inline(never)]
    pub(super) fn release(self, segment: Segment, count: u32) {
        self.release_at(self.state_word(segment), segment, count, None);
    }

    /// The same, for a caller that has the segment's `word`, and perhaps the slab's capacity.
    #[inline(always)]
    pub(super) fn release_at(
        self,
        word: &Atomic64,
        segment: Segment,
        count: u32,
        capacity: Option<u32>,
    ) {
        let old = State(word.fetch(Rmw::Add, State::step(count, 0).wrapping_neg()));
        let (before, after) = (old.live(), old.live() - count);
        let is_slab = capacity.is_some() || old.class() != State::LARGE;
        let capacity = || capacity.unwrap_or_else(|| self.capacity(old.class()));
        if after == 0 {
            self.list_as_vacant(segment);
            // A slab that is still fresh is seldom listed, and a search drops it if it is.
            if is_slab && old.cursor() >= capacity() {
                self.partial(old.class()).remove(segment);
            }
            if self.must_raise_bounds() {
                self.list_room(VACANCIES, segment);
                if is_slab {
                    self.note_hole(segment.0 * GRANULES..(segment.0 + 1) * GRANULES);
                }
            }
        } else if is_slab {
            let limit = partial_limit(capacity());
            if before > limit && after <= limit {
                self.partial(old.class()).insert(segment);
            }
            if old.is_watched() {
                self.list_room(old.class(), segment);
            }
        }
    }
}
