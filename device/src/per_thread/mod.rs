//! State that each thread has its own copy of. [`gpuc_proto::thread_state`] has the layout.
//!
//! `thread_local` silently becomes one shared variable on NVPTX. So the loader sizes a table from
//! the grid before the launch, and each thread uses the entry at its index.
//!
//! In an offload program the grid is unknown, and kernels that run side by side repeat indices.
//! There a thread takes a record of the [`pool`]: by a [`claim`] if `gpuc-cc` has linked its kernel,
//! and otherwise by a [`lease`].

#![allow(unsafe_code)]

mod claim;
mod lease;
mod pool;

use core::marker::PhantomData;

use bytemuck::Zeroable;
use gpuc_proto::thread_state::{Report, TABLES, ThreadTable};

use crate::arch::{self, HostVisible};
use crate::link_time;
use crate::rpc::__gpuc_no_server_is_attached;
use pool::{POOL, Record, Search};

macro_rules! define_tables {
    ($($constant:ident = $symbol:literal, $bytes:literal;)*) => {
        /// The variables that the host fills in, in the order of [`TABLES`].
        const VARIABLES: [&HostVisible<ThreadTable>; TABLES.len()] = [$({
            #[unsafe(export_name = $symbol)]
            static TABLE: HostVisible<ThreadTable> = HostVisible::new(bytemuck::zeroed());
            &TABLE
        }),*];
    };
}

gpuc_proto::with_thread_tables!(define_tables);

/// One zeroed `T` for each thread, in the table with this index in [`TABLES`]. It has no storage of
/// its own, so there can be no table that the host does not know.
pub struct PerThread<T, const NUMBER: usize>(PhantomData<fn() -> T>);

impl<T: Zeroable, const NUMBER: usize> PerThread<T, NUMBER> {
    const TABLE: &HostVisible<ThreadTable> = VARIABLES[NUMBER];

    pub const fn zeroed() -> Self {
        const { assert!(size_of::<T>() == TABLES[NUMBER].1) };
        Self(PhantomData)
    }

    /// The calling thread's entry. Traps if no server is attached.
    #[inline]
    pub fn get(&self) -> *mut T {
        self.get_if_attached()
            .unwrap_or_else(|| __gpuc_no_server_is_attached())
    }

    /// The calling thread's entry.
    #[inline]
    pub fn get_if_attached(&self) -> Option<*mut T> {
        if self.is_pooled() {
            Self::pooled()
        } else {
            Some(self.of(arch::global_thread_index()))
        }
    }

    /// Whether the calling thread's entry is in the pool, and so ends with the thread.
    #[inline]
    pub fn is_pooled(&self) -> bool {
        link_time::offload::is_used() && arch::global_thread_index() >= Self::TABLE.get().entries
    }

    /// The entry of the thread with this index, in a grid that the loader has launched.
    #[inline]
    fn of(&self, index: u64) -> *mut T {
        (Self::TABLE.get().address as *mut T).wrapping_add(index as usize)
    }

    #[inline(never)]
    fn pooled() -> Option<*mut T> {
        if !pool::is_attached() {
            return None;
        }
        let record = __gpuc_thread_record();
        let entry = (POOL.get().entries[NUMBER] as *mut T).wrapping_add(record.number());
        let cleared = record.cleared().load();
        if cleared & 1 << NUMBER == 0 {
            record.cleared().store(cleared | 1 << NUMBER);
            // SAFETY: the entry is the record's, which this thread owns.
            unsafe { entry.write(T::zeroed()) };
        }
        Some(entry)
    }
}

/// In an offload program, what tells the calling warp from those of all launches.
#[inline]
pub fn warp_key() -> Option<u64> {
    link_time::offload::is_used().then(|| Search::for_this_thread().key)
}

/// The calling thread's record. `gpuc-cc` looks for the kernels that can reach this function. It is
/// weak so that the optimiser keeps the calls until then.
#[unsafe(no_mangle)]
#[linkage = "weak"]
#[inline(never)]
extern "C" fn __gpuc_thread_record() -> Record {
    if link_time::foreign_linker::is_used() {
        lease::find_or_take(Search::for_this_thread())
    } else {
        claim::find(Search::for_this_thread()).unwrap_or_else(|| pool::fail(Report::NoRecord))
    }
}

/// `gpuc-cc` calls this at the start of a kernel.
#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn __gpuc_thread_starts() {
    link_time::offload::mark();
    if pool::is_attached() {
        claim::take(Search::for_this_thread());
    }
}

/// `gpuc-cc` calls this wherever a thread ends.
#[unsafe(no_mangle)]
#[inline(never)]
extern "C" fn __gpuc_thread_ends() {
    if pool::is_attached() {
        claim::release(Search::for_this_thread());
    }
}
