//! How the host lays a heap out in device memory, and describes it to the program.
//!
//! A heap is at most [`MAX_SEGMENTS`] segments of one size, so its header, which is all that the
//! host writes, is bounded whatever the size of the heap. The rest starts as garbage.
//!
//! ```text
//! | counters | states | granules | summaries | hints | bounds | metadata | segments...
//! |<------------------------ header ------------------------>|
//! ```

use bytemuck::{Pod, Zeroable};

/// The name of the [`Descriptor`], in programs that allocate.
pub const SYMBOL: &str = "__gpuc_heap";

pub const MIN_BYTES: u64 = 64 << 10;
pub const MAX_BYTES: u64 = 512 << 30;

/// A summary is a word for each 64 segments, under one word with a bit for each of those.
pub const MAX_SEGMENTS: u32 = 64 * 64;
/// A segment of large blocks has `1 << GRANULE_BITS` granules.
pub const GRANULE_BITS: u32 = 5;
/// The states of this many neighbouring segments lie in different rows, and so in different cache
/// lines, because neighbours tend to be busy at the same time.
pub const STATE_ROWS: u32 = 64;

/// The bounds on holes are a root and a word for each of at most 64 regions.
pub const HOLE_BOUNDS: u32 = 1 + 64;
/// A tree that lists slabs with room has this many leaves under its root, with as many bits in
/// each.
pub const ROOM_FAN_OUT: u32 = 16;
/// A bound is two values of this many bits, below a version.
pub const BOUND_BITS: u32 = 20;

/// Every block is aligned to this, and is a multiple of it.
pub const ALIGNMENT: u32 = 16;

/// A size of block that slabs hold: steps of 16 bytes up to 256, and then eight to a doubling.
/// They count from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class(pub u32);

impl Class {
    /// The smallest class that holds `bytes`.
    #[inline]
    pub fn of(bytes: u32) -> Self {
        Self::holding(bytes.saturating_sub(1)).0
    }

    /// The smallest class whose blocks have a byte at offset `last`, and the size of those blocks.
    #[inline]
    pub fn holding(last: u32) -> (Self, u32) {
        let step_bits = 28 - (last | 128).leading_zeros();
        let steps = (last >> step_bits) + 1;
        (Self((step_bits - 4) * 8 + steps), steps << step_bits)
    }

    #[inline]
    pub fn bytes(self) -> u32 {
        let doublings = (self.0.wrapping_sub(1) >> 3).max(1) - 1;
        (self.0 - doublings * 8) << (doublings + 4)
    }
}

/// Words that are shared by the whole heap. The fast path touches none of them. The padding gives
/// each busy word a cache line of its own.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Counters {
    /// Requests that got a null pointer.
    pub failed_requests: u64,
    /// The most that `used_segments` has been.
    pub peak_segments: u64,
    /// Segments that are not listed as vacant.
    pub used_segments: u64,
    /// Not zero once [`Report::Exhausted`] has been sent.
    pub was_exhausted: u64,
    _padding_1: [u64; 12],
    /// Not zero once a search has lowered a bound. Until then no free needs to raise one.
    pub keeps_bounds: u64,
    _padding_2: [u64; 15],
    /// Where the next large blocks go, and how many groups are claiming theirs.
    pub large_cursor: u64,
    _padding_3: [u64; 15],
    /// What is known of the holes below the cursor.
    pub hole_hint: u64,
    /// Where a checked heap gathers its [`Report::Leaks`].
    pub leaks: [Block; MOST_LEAKS_LISTED as usize],
}

/// Where the parts of a heap are. All zeros is a heap with no room.
#[repr(C, align(16))]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Descriptor {
    /// The memory that the host set aside. It starts with the [`Counters`].
    pub base: u64,
    pub bytes: u64,
    /// The first segment, aligned to the size of a segment.
    pub segments: u64,
    /// A `u64` for each segment, in [`STATE_ROWS`] rows.
    pub states: u64,
    /// Two `u32` for each class and shard: the slabs that parts of warps and whole warps try first.
    pub hints: u64,
    /// For each segment, a slab's bitmap or the lengths of its large blocks.
    pub metadata: u64,
    /// The summary of vacant segments, and then one of partial slabs for each class.
    pub summaries: u64,
    /// A `u32` for each segment, with a bit for each granule that a large block covers.
    pub granules: u64,
    /// [`HOLE_BOUNDS`] words, a tree of room for vacant segments, and then one for each class.
    pub bounds: u64,
    /// Requests below this size are served from slabs.
    pub slab_limit: u32,
    /// The largest request that may take the fast path, or zero if none may.
    pub fast_path_limit: u32,
    /// The base-2 logarithm of the size of a segment.
    pub segment_bits: u32,
    pub segment_bytes: u32,
    pub metadata_bytes: u32,
    pub state_row_bytes: u32,
    pub segment_count: u32,
    pub summary_bytes: u32,
    /// Warps are spread over this many sets of slabs. A power of two.
    pub shards: u32,
    /// Not zero if every block is to be checked.
    pub checked: u32,
    /// Not zero if a server listens for each [`Report`].
    pub reports: u32,
    _padding: [u32; 3],
}

impl Descriptor {
    /// Lays out `bytes` at `base`, which is aligned to 256. `None` if the size is out of range.
    pub fn new(base: u64, bytes: u64, is_checked: bool) -> Option<Self> {
        if !(MIN_BYTES..=MAX_BYTES).contains(&bytes) {
            return None;
        }
        let segment_bits = segment_bits(bytes);
        let most = bytes >> segment_bits;
        // A bit for each of the smallest blocks, or a `u32` for each granule.
        let metadata_bits = (segment_bits - 7).max(GRANULE_BITS + 2);
        // A slab holds at least 8 blocks, and a large block covers more than 4 granules.
        let largest_in_slab = 1 << (segment_bits - 3);
        let classes = u64::from(Class::of(largest_in_slab).0) + 1;
        // Each shard may hold a slab of each class that is nearly empty.
        let shards = (most / 256).max(1).next_power_of_two();
        let state_row_bytes = 8 * most.div_ceil(STATE_ROWS.into());
        let summary_bytes = 8 * (1 + most.div_ceil(64));

        let mut end = base + size_of::<Counters>() as u64;
        let mut place = |bytes: u64| {
            let start = end.next_multiple_of(128);
            end = start + bytes;
            start
        };
        let states = place(state_row_bytes * u64::from(STATE_ROWS));
        let granules = place(4 * most);
        let summaries = place(summary_bytes * classes);
        let hints = place(8 * shards * classes);
        let bounds = place(8 * (u64::from(HOLE_BOUNDS) + u64::from(1 + ROOM_FAN_OUT) * classes));
        let metadata = place(most << metadata_bits);
        let segments = end.next_multiple_of(1 << segment_bits);
        Some(Self {
            base,
            bytes,
            segments,
            states,
            hints,
            metadata,
            summaries,
            granules,
            bounds,
            slab_limit: largest_in_slab + 1,
            fast_path_limit: if is_checked { 0 } else { largest_in_slab },
            segment_count: ((base + bytes - segments) >> segment_bits) as u32,
            segment_bits,
            segment_bytes: 1 << segment_bits,
            metadata_bytes: 1 << metadata_bits,
            state_row_bytes: state_row_bytes as u32,
            summary_bytes: summary_bytes as u32,
            shards: shards as u32,
            checked: is_checked.into(),
            reports: 0,
            _padding: [0; 3],
        })
    }

    /// What the host must write at `base` before the first launch: zeros, but for a summary that
    /// lists every segment as vacant, and for bounds that allow any hole and any vacancy.
    pub fn header(&self) -> impl Iterator<Item = u64> {
        let ones = |count: u64| u64::MAX.unbounded_shr(64u64.saturating_sub(count) as u32);
        let segments = u64::from(self.segment_count);
        let vacant = self.summaries;
        let unbounded = self.bounds..self.bounds + 8 * u64::from(HOLE_BOUNDS + 1 + ROOM_FAN_OUT);
        (self.base..self.metadata).step_by(8).map(move |address| {
            if unbounded.contains(&address) {
                return ones(2 * u64::from(BOUND_BITS));
            }
            match address.checked_sub(vacant).map(|offset| offset / 8) {
                None => 0,
                Some(0) => ones(segments.div_ceil(64)),
                Some(word) => ones(segments.saturating_sub((word - 1) * 64)),
            }
        })
    }
}

/// Segments of 64 KiB, but smaller ones where that gives under 256 and larger where over the most.
fn segment_bits(bytes: u64) -> u32 {
    let heap_bits = bytes.next_power_of_two().ilog2();
    (heap_bits - 8)
        .clamp(10, 16)
        .max(heap_bits - MAX_SEGMENTS.ilog2())
}

/// The detail of an [`Opcode::Heap`](crate::message::Opcode::Heap) message. It carries a
/// [`Usage`] if it is named so, and a [`Block`] or several otherwise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum Report {
    /// The first request that a larger heap would have met.
    Exhausted,
    /// The program is ending.
    Usage,
    /// The first [`MOST_LEAKS_LISTED`] blocks that are live at the end.
    Leaks,
    /// This and the next two end the program. The block's thread is the one that freed it first.
    DoubleFree,
    ForeignPointer,
    Overrun,
}

pub const MOST_LEAKS_LISTED: u64 = 10;

/// What is known of a block. The rest is zero.
#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Block {
    pub address: u64,
    pub bytes: u64,
    /// The one that allocated it.
    pub thread: Thread,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Thread {
    pub block_x: u32,
    pub block_y_z: [u16; 2],
    pub in_block: [u16; 3],
    /// Free for the device's own use.
    pub spare: u16,
}

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
pub struct Usage {
    /// The most that the segments in use have come to.
    pub peak_bytes: u64,
    pub failed_requests: u64,
    /// Counted only in a checked heap.
    pub leaked_blocks: u64,
    pub leaked_bytes: u64,
}
