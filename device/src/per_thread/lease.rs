//! Records for kernels that run none of our code as a thread starts or ends.
//!
//! A thread takes one at its first use, and finds it again by its key. It cannot give it back. But
//! a slot of the hardware holds one warp at a time, so a record is *abandoned* once another warp
//! has been seen in the slot from which it was last used.
//!
//! A warp that was preempted seems to have abandoned its records too, until it uses them again from
//! its new slot. So a search takes an unused record if it can, and otherwise the oldest that it finds.

use core::mem::offset_of;

use gpuc_proto::thread_state::{self as layout, Report};

use super::pool::{self, POOL, PROBES, Record, Search};
use crate::arch::{self, Atomic64, WARP_SLOTS};

// A record's `last_use` is one of these, or a `stamp`. It changes with each use, so a compare and
// swap of it decides between an owner and a thread that would take the record.
const UNUSED: u64 = 0;
const CHANGING_OWNER: u64 = 1;

/// The time in the high bits, then a set bit, and then the slot.
#[inline]
fn stamp(slot: u32) -> u64 {
    (arch::steady_clock() << 1 | 1) << WARP_SLOTS.ilog2() | u64::from(slot)
}

#[derive(Clone, Copy)]
struct WarpSlot(u64);

impl WarpSlot {
    #[inline]
    fn of(stamp: u64) -> Self {
        let number = stamp % u64::from(WARP_SLOTS);
        Self(POOL.get().warp_slots + number * size_of::<layout::WarpSlot>() as u64)
    }

    #[inline]
    fn warp(self) -> &'static Atomic64 {
        // SAFETY: the slots are device memory that is only used atomically.
        unsafe { Atomic64::at(self.0 + offset_of!(layout::WarpSlot, warp) as u64) }
    }

    #[inline]
    fn row(self) -> &'static Atomic64 {
        // SAFETY: as above.
        unsafe { Atomic64::at(self.0 + offset_of!(layout::WarpSlot, row) as u64) }
    }
}

/// A snapshot of a record.
#[derive(Clone, Copy)]
struct Snapshot {
    record: Record,
    last_use: u64,
    owner: u64,
}

impl Snapshot {
    #[inline]
    fn at(record: Record) -> Self {
        // Acquires the owner and its slot, from the fences before the stamp in `find_or_take`.
        let last_use = record.last_use().load_acquire();
        Self {
            record,
            last_use,
            owner: record.owner().load(),
        }
    }

    #[inline]
    fn is_owned_by(self, key: u64) -> bool {
        self.owner == key && self.last_use > CHANGING_OWNER
    }

    #[inline]
    fn is_abandoned(self) -> bool {
        self.last_use > CHANGING_OWNER && WarpSlot::of(self.last_use).warp().load() != self.owner
    }
}

#[inline]
pub fn find_or_take(search: Search) -> Record {
    // A round fails only if another thread's has succeeded, so no lane waits for another.
    loop {
        let now = stamp(arch::warp_slot() % WARP_SLOTS);
        let slot = WarpSlot::of(now);
        slot.warp().store(search.key);
        // Releases that to whoever sees the stamp, so that the record does not look abandoned.
        arch::fence_device();
        let mut seen = Snapshot::at(Record::in_row(slot.row().load() as u32));
        if !seen.is_owned_by(search.key) {
            seen = choose(search, now);
            slot.row().store(seen.record.row().into());
        }
        let (record, is_own) = (seen.record, seen.is_owned_by(search.key));
        let next = if is_own { now } else { CHANGING_OWNER };
        if record.last_use().compare_swap(seen.last_use, next) != seen.last_use {
            continue;
        }
        if !is_own {
            record.owner().store(search.key);
            record.cleared().store(0);
            // Releases the owner to the load in `Snapshot::at`.
            arch::fence_device();
            record.last_use().store(now);
        }
        return record;
    }
}

/// The thread's own record, or else the best one to take.
#[inline]
fn choose(search: Search, now: u64) -> Snapshot {
    let age = |seen: Snapshot| now.wrapping_sub(seen.last_use).cast_signed();
    let mut oldest: Option<Snapshot> = None;
    for probe in 0..PROBES {
        arch::keep_loop_rolled();
        let seen = Snapshot::at(search.probe(probe));
        // No record becomes unused again, so the thread's own cannot lie behind one that is.
        if seen.is_owned_by(search.key) || seen.last_use == UNUSED {
            return seen;
        }
        if oldest.is_none_or(|oldest| age(seen) > age(oldest)) && seen.is_abandoned() {
            oldest = Some(seen);
        }
    }
    oldest.unwrap_or_else(|| pool::fail(Report::AllLeased))
}
