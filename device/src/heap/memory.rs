//! The parts of a heap's memory, as typed words.

#![allow(unsafe_code)]

use core::marker::PhantomData;
use core::mem::offset_of;
use core::ops::{Deref, Range};

use gpuc_proto::heap::{Class, Counters, Descriptor, GRANULE_BITS, STATE_ROWS};

use crate::arch::{Atomic32, Atomic64, HostVisible};
use crate::link_time;

#[cfg_attr(gpu, unsafe(export_name = "__gpuc_heap"))]
pub static HEAP: HostVisible<Descriptor> = HostVisible::new(bytemuck::zeroed());

/// Granules in a segment.
pub(super) const GRANULES: u32 = 1 << GRANULE_BITS;

/// A heap that the host has laid out.
#[derive(Clone, Copy)]
pub struct Heap<'a>(pub(super) Fields<'a>);

/// A reference that the optimiser does not know to be constant. It would load every field ahead of
/// a search's loops, and the registers for that would count against each kernel that allocates.
#[derive(Clone, Copy)]
pub(super) struct Fields<'a>(*const Descriptor, PhantomData<&'a Descriptor>);

impl Deref for Fields<'_> {
    type Target = Descriptor;

    #[inline(always)]
    fn deref(&self) -> &Descriptor {
        // SAFETY: it was made from a reference that lives as long.
        unsafe { &*self.0 }
    }
}

/// The index of a segment, which is below the heap's count of them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Segment(pub u32);

impl Segment {
    /// In place of an `Option`, which a function that is not inlined returns in two registers.
    pub const NONE: Self = Self(u32::MAX);
}

/// Defines a method for each of these fields of [`Counters`].
macro_rules! counters {
    ($($name:ident)*) => {$(
        #[inline]
        pub(super) fn $name(self) -> &'a Atomic64 {
            self.counter(offset_of!(Counters, $name))
        }
    )*};
}

impl<'a> Heap<'a> {
    /// The program's own heap.
    #[inline]
    pub fn attached() -> Self {
        link_time::heap::mark();
        Self::unmarked()
    }

    /// The program's own heap, for code that runs whether or not the program allocates.
    #[inline]
    pub fn if_used() -> Option<Self> {
        link_time::heap::is_used().then(Self::unmarked)
    }

    /// The program's own heap, without telling the linker that the program allocates.
    #[inline]
    pub(super) fn unmarked() -> Self {
        Self::of(HEAP.get())
    }

    /// # Safety
    /// The memory that `descriptor` names has its header written, and outlives the heap.
    pub unsafe fn new(descriptor: &'a Descriptor) -> Self {
        Self::of(descriptor)
    }

    #[inline]
    fn of(descriptor: &'a Descriptor) -> Self {
        Self(Fields(descriptor, PhantomData))
    }

    /// The addresses of all the segments.
    #[inline]
    pub(super) fn extent(self) -> Range<u64> {
        self.0.segments..self.start_of(Segment(self.0.segment_count))
    }

    #[inline]
    pub(super) fn start_of(self, segment: Segment) -> u64 {
        self.0.segments + u64::from(segment.0) * u64::from(self.0.segment_bytes)
    }

    /// The segment of an address in the heap, and the offset within it.
    #[inline]
    pub(super) fn locate(self, address: u64) -> (Segment, u32) {
        let segment = (address - self.0.segments) >> self.0.segment_bits;
        let offset = address as u32 & (self.0.segment_bytes - 1);
        (Segment(segment as u32), offset)
    }

    /// How many blocks a slab holds.
    #[inline]
    pub(super) fn capacity(self, class: Class) -> u32 {
        blocks_in(self.0.segment_bytes, class)
    }

    #[inline]
    pub(super) fn granule_count(self) -> u32 {
        self.0.segment_count * GRANULES
    }

    #[inline]
    pub(super) fn granule_bits(self) -> u32 {
        self.0.segment_bits - GRANULE_BITS
    }

    /// The word that holds a [`State`](super::state::State).
    #[inline]
    pub(super) fn state_word(self, segment: Segment) -> &'a Atomic64 {
        let (row, column) = (segment.0 % STATE_ROWS, segment.0 / STATE_ROWS);
        self.wide(self.0.states, row * self.0.state_row_bytes + column * 8)
    }

    #[inline]
    pub(super) fn hint(self, class: Class, shard: u32, whole_warp: bool) -> &'a Atomic32 {
        let index = (class.0 * self.0.shards + shard) * 2 + u32::from(whole_warp);
        self.narrow(self.0.hints, index * 4)
    }

    /// A word of a segment's metadata. In a slab, the bits of 32 blocks, set for those that were
    /// freed. Among large blocks, the length in granules of the one that starts at granule `index`.
    #[inline]
    pub(super) fn metadata(self, segment: Segment, index: u32) -> &'a Atomic32 {
        self.narrow(self.0.metadata, self.metadata_offset(segment, index))
    }

    /// Tells one word of metadata from every other.
    #[inline]
    pub(super) fn metadata_offset(self, segment: Segment, index: u32) -> u32 {
        segment.0 * self.0.metadata_bytes + index * 4
    }

    /// Clears the bits of `blocks` blocks, in a segment that no other thread is using.
    #[inline]
    pub(super) fn clear_bitmap(self, segment: Segment, blocks: u32) {
        let start = self.0.metadata + u64::from(self.metadata_offset(segment, 0));
        for index in 0..blocks.div_ceil(u128::BITS) {
            // SAFETY: the metadata is aligned to 128 bytes and has a bit for each block of any
            // class.
            unsafe { (start as *mut u128).add(index as usize).write(0) };
        }
    }

    #[inline]
    pub(super) fn used_granules(self, segment: Segment) -> &'a Atomic32 {
        self.narrow(self.0.granules, segment.0 * 4)
    }

    #[inline]
    pub(super) fn summary_word(self, summary: u32, word: u32) -> &'a Atomic64 {
        self.wide(self.0.summaries, summary * self.0.summary_bytes + word * 8)
    }

    #[inline]
    pub(super) fn bound_word(self, number: u32) -> &'a Atomic64 {
        self.wide(self.0.bounds, number * 8)
    }

    counters! {
        failed_requests was_exhausted peak_segments used_segments keeps_bounds large_cursor
        hole_hint
    }

    /// One word of the blocks that are to be reported as leaks.
    #[inline]
    pub(super) fn leak_word(self, index: u32) -> &'a Atomic64 {
        self.counter(offset_of!(Counters, leaks) + index as usize * 8)
    }

    /// The first `count` of them, for the one thread that has written them.
    #[inline]
    pub(super) fn leak_words(self, count: u32) -> &'a [u64] {
        let start = core::ptr::from_ref(self.leak_word(0)).cast();
        // SAFETY: they lie in the counters, and no other thread uses them.
        unsafe { core::slice::from_raw_parts(start, count as usize) }
    }

    #[inline]
    fn counter(self, offset: usize) -> &'a Atomic64 {
        self.wide(self.0.base, offset as u32)
    }

    #[inline]
    fn wide(self, part: u64, offset: u32) -> &'a Atomic64 {
        debug_assert!(part + u64::from(offset) < self.0.metadata);
        // SAFETY: the descriptor gives each part room for every segment and class.
        unsafe { Atomic64::at(part + u64::from(offset)) }
    }

    #[inline]
    fn narrow(self, part: u64, offset: u32) -> &'a Atomic32 {
        debug_assert!(part + u64::from(offset) < self.0.segments);
        // SAFETY: the descriptor gives each part room for every segment and class.
        unsafe { Atomic32::at(part + u64::from(offset)) }
    }
}

/// How many whole blocks of `class` fit in `bytes`.
#[inline]
pub(super) fn blocks_in(bytes: u32, class: Class) -> u32 {
    bytes / class.bytes().max(1)
}
