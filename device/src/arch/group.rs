//! Lanes of one warp that work together.

use super::{Mask, lane_id, target};

/// A set of lanes of one warp.
///
/// The methods that exchange values or wait are *collective*: every lane of the group must call
/// them, in the same order. One that a lane skips hangs the others.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group(Mask);

impl Group {
    /// The lanes that are at this instruction right now. They may have come from different
    /// callers and loop iterations, so nothing they hold is uniform until it has been compared.
    #[inline]
    #[cfg_attr(not(gpu), track_caller)]
    pub fn active() -> Self {
        Self(target::active_mask())
    }

    /// The lanes in `mask`, which must include the caller.
    #[inline]
    pub fn from_mask(mask: Mask) -> Self {
        Self(mask)
    }

    /// The calling lane alone.
    #[inline]
    pub fn alone() -> Self {
        Self(1 << lane_id())
    }

    #[inline]
    pub fn mask(self) -> Mask {
        self.0
    }

    #[inline]
    pub fn size(self) -> u32 {
        self.0.count_ones()
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The lowest lane of a group that is not empty.
    #[inline]
    pub fn leader(self) -> u32 {
        target::lowest_lane(self.0)
    }

    #[inline]
    pub fn is_leader(self) -> bool {
        self.rank() == 0
    }

    /// Each lane's number, lowest first.
    #[inline]
    pub fn lanes(self) -> impl Iterator<Item = u32> {
        let rests = core::iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(target::lowest_lane)
    }

    /// How many of the group's lanes are below the calling one.
    #[inline]
    pub fn rank(self) -> u32 {
        (self.0 & target::lanes_below()).count_ones()
    }

    /// Collective: the lanes that pass `true`.
    #[inline]
    pub fn ballot(self, condition: bool) -> Self {
        Self(target::ballot(self.0, condition))
    }

    /// Collective: whether any lane passes `true`.
    #[inline]
    pub fn any(self, condition: bool) -> bool {
        !self.ballot(condition).is_empty()
    }

    /// Collective: whether every lane passes `true`.
    #[inline]
    pub fn all(self, condition: bool) -> bool {
        self.ballot(condition) == self
    }

    /// Collective: the lanes that pass the same value as the caller.
    #[inline]
    pub fn matching(self, value: u32) -> Self {
        Self(target::match_any(self.0, value))
    }

    /// Collective: the value that `lane`, which must be in the group, passes.
    #[inline]
    pub fn shuffle(self, value: u32, lane: u32) -> u32 {
        target::shuffle(self.0, value, lane)
    }

    /// Collective: the value that `lane`, which must be in the group, passes.
    #[inline]
    pub fn shuffle64(self, value: u64, lane: u32) -> u64 {
        let low = self.shuffle(value as u32, lane);
        u64::from(self.shuffle((value >> 32) as u32, lane)) << 32 | u64::from(low)
    }

    /// Collective: the leader's value.
    #[inline]
    pub fn broadcast(self, value: u32) -> u32 {
        self.shuffle(value, self.leader())
    }

    /// Collective: the leader's value.
    #[inline]
    pub fn broadcast64(self, value: u64) -> u64 {
        self.shuffle64(value, self.leader())
    }

    /// Collective: the largest value. Lanes mostly agree, and then this is a shuffle and a vote.
    #[inline]
    pub fn max(self, value: u32) -> u32 {
        let mut above = self;
        loop {
            let candidate = self.shuffle(value, above.leader());
            above = self.ballot(value > candidate);
            if above.is_empty() {
                return candidate;
            }
        }
    }

    /// Collective: waits for the group, and orders memory among its lanes.
    #[inline]
    pub fn sync(self) {
        target::sync(self.0);
    }
}
