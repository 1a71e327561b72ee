//! Blocks of one class, cut from one segment.
//!
//! A new slab hands its blocks out in order, for one atomic add a warp. Freed blocks are noted in
//! its bitmap. Once every block has been out, the add only reserves a number of those, and the
//! lanes then collect them from the bitmap.

use core::ops::Range;

use gpuc_proto::heap::Class;

use super::memory::{Heap, Segment, blocks_in};
use super::spread::{hash, shard};
use super::state::State;
use crate::arch::{self, Atomic32, Group, Rmw};

/// What the lanes of a group ask for together, packed to take one register.
#[derive(Clone, Copy)]
pub(super) struct Request(u32);

impl Request {
    #[inline]
    pub fn new(class: Class, count: u32) -> Self {
        Self(class.0 << 8 | count)
    }

    #[inline]
    pub fn class(self) -> Class {
        Class(self.0 >> 8)
    }

    #[inline]
    pub fn count(self) -> u32 {
        self.0 & 0xff
    }

    /// Whole warps have slabs of their own, so that their blocks fill words of the bitmap.
    #[inline]
    pub fn is_whole_warp(self) -> bool {
        self.0.is_multiple_of(32)
    }
}

/// Blocks of one slab that a leader has reserved, packed to be broadcast.
#[derive(Clone, Copy)]
pub(super) struct Reservation {
    /// From the lowest bit: how many (8 bits), the segment (16), and the search's contention.
    pub summary: u32,
    /// The index of the first block; or [`Self::RECYCLED`], and a number to start looking from.
    pub first: u32,
}

impl Reservation {
    pub const RECYCLED: u32 = 1 << 31;

    pub const NONE: Self = Self {
        summary: 0,
        first: 0,
    };

    #[inline]
    pub fn is_none(self) -> bool {
        self.count() == 0
    }

    #[inline]
    pub fn count(self) -> u32 {
        self.summary & 0xff
    }

    #[inline]
    pub fn segment(self) -> Segment {
        Segment(self.summary >> 8 & 0xffff)
    }

    #[inline]
    pub fn contention(self) -> u32 {
        self.summary >> 24
    }

    /// Notes the search's contention, for the lanes that this reservation leaves waiting.
    #[inline]
    pub fn after(self, contention: u32) -> Self {
        Self {
            summary: self.summary | contention << 24,
            ..self
        }
    }
}

impl<'a> Heap<'a> {
    #[inline]
    pub(super) fn hint_for(self, request: Request) -> &'a Atomic32 {
        self.hint(request.class(), shard(self), request.is_whole_warp())
    }

    /// Reserves what it can of `request`, if `segment` is or is becoming a slab of its class.
    #[inline(never)]
    pub(super) fn take(self, segment: Segment, request: Request) -> Reservation {
        let seen = State::load_initialised(self.state_word(segment));
        if !seen.is_open_for(request.class()) {
            return Reservation::NONE;
        }
        let capacity = self.capacity(request.class());
        let in_order = seen.cursor() < capacity;
        let used = |state: State| {
            if in_order {
                state.cursor()
            } else {
                state.live()
            }
        };
        let asked = request.count().min(capacity.saturating_sub(used(seen)));
        if asked == 0 {
            return Reservation::NONE;
        }
        let advance = if in_order { asked } else { 0 };
        let old = State::reserve(self.state_word(segment), asked, advance);
        let unchanged = old.is_open_for(request.class()) && (in_order || old.cursor() >= capacity);
        let room = capacity.saturating_sub(used(old));
        let count = if unchanged { asked.min(room) } else { 0 };
        if count != asked {
            let skipped = if unchanged { 0 } else { advance };
            self.undo_reserve(segment, old, asked - count, skipped);
        }
        Reservation {
            summary: segment.0 << 8 | count,
            first: used(old) | if in_order { 0 } else { Reservation::RECYCLED },
        }
    }

    /// Undoes `excess` of an add that found the state `old`. If the segment had changed class, the
    /// add may have moved another slab's cursor over `skipped` blocks, which are freed here.
    #[cold]
    #[inline(never)]
    pub(super) fn undo_reserve(self, segment: Segment, old: State, excess: u32, skipped: u32) {
        if skipped != 0 && !old.is_initialising() && old.class() != State::LARGE {
            let capacity = self.capacity(old.class());
            for index in old.cursor()..capacity.min(old.cursor() + skipped) {
                self.metadata(segment, index / 32)
                    .fetch(Rmw::Or, 1 << (index % 32));
            }
        }
        // As in `free_in_slab`.
        arch::fence_device();
        self.release(segment, excess);
    }

    /// Collective: the index of a freed block for each lane. They are reserved, so the bitmap holds
    /// enough, though other warps may get to any one of them first.
    #[inline(never)]
    pub(super) fn take_freed_blocks(
        self,
        mut waiting: Group,
        reservation: Reservation,
        class: Class,
    ) -> u32 {
        let segment = reservation.segment();
        let words = self.capacity(class).div_ceil(32).max(1);
        let thread = arch::block_id()[0] << 10 | arch::thread_id()[0];
        let mut start = waiting.broadcast(hash(reservation.first ^ thread << 8) >> 1);
        // Passes on the cleared bitmap, which the leader has acquired with the reservation.
        waiting.sync();
        loop {
            let rank = waiting.rank();
            let bits = self.metadata(segment, (start + rank) % words).load();
            let finders = waiting.ballot(bits != 0);
            if finders.is_empty() {
                start = (start + waiting.size()) % words;
                continue;
            }
            start = waiting.shuffle(start + rank, finders.leader()) % words;
            let wanted = lowest_set_bits(waiting.shuffle(bits, finders.leader()), waiting.size());
            let mut won = 0;
            if rank == 0 {
                won = self.take_bits(segment, start, wanted);
            }
            let won = waiting.broadcast(won);
            let served = rank < won.count_ones();
            waiting = waiting.ballot(!served);
            if served {
                return start * 32 + nth_set_bit(won, rank);
            }
            start += 1;
        }
    }

    /// Clears the `wanted` bits in a word of the bitmap, and returns those that were set.
    #[inline]
    pub(super) fn take_bits(self, segment: Segment, word: u32, wanted: u32) -> u32 {
        let word = self.metadata(segment, word);
        let won = word.fetch(Rmw::And, !wanted) & wanted;
        // Acquires from the first fence in `free_in_slab`.
        word.load_acquire();
        won
    }

    /// The first block in use that starts at or after `offset`, in a slab with this `state`.
    #[inline]
    pub(super) fn next_slab_block(
        self,
        segment: Segment,
        state: State,
        offset: u32,
    ) -> Option<Range<u64>> {
        let class = state.class();
        let handed_out = state.cursor().min(self.capacity(class));
        let index = (blocks_in(offset + class.bytes() - 1, class)..handed_out)
            .find(|index| self.metadata(segment, index / 32).load() >> (index % 32) & 1 == 0)?;
        let start = self.start_of(segment) + u64::from(index * class.bytes());
        Some(start..start + u64::from(class.bytes()))
    }

    /// Collective: each lane frees the block at `offset` in a slab of `class`.
    #[inline]
    pub(super) fn free_in_slab(self, group: Group, segment: Segment, offset: u32, class: Class) {
        let index = blocks_in(offset, class);
        let sharing_word = group.matching(self.metadata_offset(segment, index / 32));
        let sharing_slab = group.matching(segment.0);
        // The descriptor is read before the fences, which empty the cache that holds it.
        let (word, state) = (self.metadata(segment, index / 32), self.state_word(segment));
        let capacity = self.capacity(class);
        // Releases the block's contents to its next owner. A leader's fence releases another lane's
        // stores only if a sync has put them before it.
        group.sync();
        arch::fence_device();
        if sharing_word.size() == 32 {
            if sharing_word.is_leader() {
                word.store(u32::MAX);
            }
        } else {
            let bits = union(sharing_word, index % 32);
            if sharing_word.is_leader() {
                word.fetch(Rmw::Or, bits);
            }
        }
        // Once `live` is 0 the bitmap may be cleared for another use, so the bits must be in it.
        group.sync();
        arch::fence_device();
        if sharing_slab.is_leader() {
            self.release_at(state, segment, sharing_slab.size(), Some(capacity));
        }
    }
}

/// Collective, for under 32 lanes: a word with each lane's `bit` set.
#[inline]
fn union(group: Group, bit: u32) -> u32 {
    let first = group.broadcast(bit);
    if group.all(bit == first + group.rank()) {
        return ((1 << group.size()) - 1) << first;
    }
    (group.lanes()).fold(0, |bits, lane| bits | 1 << group.shuffle(bit, lane))
}

/// The position of the set bit that has `n` set bits below it.
#[inline]
fn nth_set_bit(bits: u32, n: u32) -> u32 {
    if bits == u32::MAX {
        return n;
    }
    let mut position = 0;
    for width in [16, 8, 4, 2, 1] {
        if (bits & ((1 << (position + width)) - 1)).count_ones() <= n {
            position += width;
        }
    }
    position
}

/// At most `count` of the set bits.
#[inline]
fn lowest_set_bits(bits: u32, count: u32) -> u32 {
    if bits.count_ones() <= count {
        bits
    } else {
        bits & ((1 << nth_set_bit(bits, count)) - 1)
    }
}
