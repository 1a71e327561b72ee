//! The records of an offload program's threads, and the order in which a thread searches them.
//!
//! They form a hash table with a column for each lane. A warp's key picks the rows to try, so its
//! lanes mostly touch one row together. But each lane acts alone, and waits for no other.

use core::mem::offset_of;

use gpuc_proto::message::Opcode;
use gpuc_proto::thread_state::{self as layout, Pool, Report};

use crate::arch::{self, Atomic32, Atomic64, Group, HostVisible};
use crate::exit::send_ending;

#[unsafe(export_name = "__gpuc_thread_pool")]
pub static POOL: HostVisible<Pool> = HostVisible::new(bytemuck::zeroed());

/// How many rows a search tries. A chip's threads fill at most 5/8 of the pool, so fewer than one
/// search in 10^13 finds all of these taken.
pub const PROBES: u32 = 64;

#[inline]
pub fn is_attached() -> bool {
    POOL.get().records != 0
}

/// Ends the kernel, and has the host say why.
#[cold]
#[inline(never)]
pub fn fail(report: Report) -> ! {
    send_ending(Group::active(), Opcode::ThreadState, report as u32, &[]);
    arch::trap()
}

/// One of the pool's records, by its number.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Record(u32);

impl Record {
    /// The one in the calling lane's column.
    #[inline]
    pub fn in_row(row: u32) -> Self {
        Self(row * arch::lane_count() + arch::lane_id())
    }

    #[inline]
    pub fn row(self) -> u32 {
        self.0 / arch::lane_count()
    }

    #[inline]
    pub fn number(self) -> usize {
        self.0 as usize
    }

    #[inline]
    pub fn owner(self) -> &'static Atomic64 {
        // SAFETY: the records are device memory that is only used atomically.
        unsafe { Atomic64::at(self.field(offset_of!(layout::Record, owner))) }
    }

    #[inline]
    pub fn last_use(self) -> &'static Atomic64 {
        // SAFETY: as above.
        unsafe { Atomic64::at(self.field(offset_of!(layout::Record, last_use))) }
    }

    #[inline]
    pub fn reach(self) -> &'static Atomic32 {
        // SAFETY: as above.
        unsafe { Atomic32::at(self.field(offset_of!(layout::Record, reach))) }
    }

    #[inline]
    pub fn cleared(self) -> &'static Atomic32 {
        // SAFETY: as above.
        unsafe { Atomic32::at(self.field(offset_of!(layout::Record, cleared))) }
    }

    #[inline]
    fn field(self, offset: usize) -> u64 {
        POOL.get().records + (self.number() * size_of::<layout::Record>() + offset) as u64
    }
}

/// Where the calling thread looks for its record.
#[derive(Clone, Copy)]
pub struct Search {
    /// Identifies the thread's warp among those of all launches. It is never zero.
    pub key: u64,
}

impl Search {
    #[inline]
    pub fn for_this_thread() -> Self {
        let [queue, launch] = arch::launch_id();
        // The launches are spread over all 64 bits, and each one's warps count up from there.
        let first = scramble(scramble(queue) ^ launch);
        let key = first.wrapping_add(arch::wide_warp_index());
        Self { key: key.max(1) }
    }

    /// The record to try after this many others.
    #[inline]
    pub fn probe(self, earlier: u32) -> Record {
        let rows = POOL.get().count as u32 / arch::lane_count();
        let hash = scramble(self.key ^ u64::from(earlier) << 56) >> 32;
        Record::in_row(((hash * u64::from(rows)) >> 32) as u32)
    }
}

/// A one-to-one function whose result's bits each depend on all of `value`'s.
#[inline]
fn scramble(value: u64) -> u64 {
    // 2^64 over the golden ratio, which is odd.
    const FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;
    let round = |value: u64| (value ^ value >> 32).wrapping_mul(FACTOR);
    round(round(value))
}
