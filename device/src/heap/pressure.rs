//! Deciding that the heap has no room, truly and only once.
//!
//! A search of every segment is slow, and room can open behind it. So from the first search that
//! fails, whatever makes room counts itself in `openings`. A search holds if that count stood
//! still, and its verdict serves every later request until the count moves.

use core::ops::RangeInclusive;

use super::memory::Heap;
use crate::arch::{self, Rmw};

/// A request fails after this many searches, even if other threads keep making and taking room.
const MOST_SEARCHES: u32 = 16;
/// The low bits of a refusal hold the least amount that it applies to, and the rest `openings`.
const AMOUNT_BITS: u32 = 20;

impl Heap<'_> {
    /// To be called after the change of state that made room.
    #[inline]
    pub(super) fn note_opening(self) {
        // Pairs with the fence in `search_until_sure`: either this sees that counting has begun, or
        // that search sees the change. It also releases the change along with the count.
        arch::fence_sequential();
        if self.openings().load() != 0 {
            self.openings().fetch(Rmw::Add, 1);
        }
    }

    /// Whether a search for `amount` or less has failed, and no room was made since.
    #[inline]
    pub(super) fn is_refused(self, kind: u32, amount: u32) -> bool {
        let refusal = self.refusal(kind).load();
        refusal != 0
            && refusal >> AMOUNT_BITS == self.openings().load()
            && refusal % (1 << AMOUNT_BITS) <= amount.into()
    }

    /// Runs `search`, which looks everywhere for room of a `kind`, until its failure is sure. It
    /// needs at least the first of `amounts`, and cannot miss room for the last.
    #[inline]
    pub(super) fn search_until_sure<T>(
        self,
        kind: u32,
        amounts: RangeInclusive<u32>,
        mut search: impl FnMut() -> Option<T>,
    ) -> Option<T> {
        for _ in 0..MOST_SEARCHES {
            if self.is_refused(kind, *amounts.start()) {
                break;
            }
            let openings = self.openings().load();
            if openings != 0 {
                // The search must see every change that was counted, or was made before counting.
                arch::fence_sequential();
            }
            if let Some(found) = search() {
                return Some(found);
            }
            if openings == 0 {
                self.openings().fetch(Rmw::Max, 1);
            } else {
                let refusal = openings << AMOUNT_BITS | u64::from(*amounts.end());
                self.refusal(kind).store(refusal);
                if self.openings().load() == openings {
                    break;
                }
            }
        }
        None
    }
}
