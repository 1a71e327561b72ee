//! State that each thread has its own copy of.
//!
//! `thread_local` silently becomes one shared variable on NVPTX. So the host sizes a table from
//! the grid before the launch, and each thread uses the entry at its index.

#![allow(unsafe_code)]

use core::cell::UnsafeCell;

use bytemuck::Zeroable;
use gpuc_proto::symbols::ThreadTable;

use crate::arch::{self, HostVisible};

/// One zeroed `T` for each thread. Its name must be in [`gpuc_proto::symbols::THREAD_TABLES`].
#[repr(C)]
pub struct PerThread<T> {
    table: HostVisible<ThreadTable>,
    /// For threads that the host has reserved no entry for.
    shared: UnsafeCell<T>,
}

// SAFETY: it hands out only raw pointers.
unsafe impl<T> Sync for PerThread<T> {}

impl<T: Zeroable> PerThread<T> {
    pub const fn zeroed() -> Self {
        Self {
            table: HostVisible::new(ThreadTable {
                entry_bytes: size_of::<T>() as u64,
                address: 0,
                entries: 0,
            }),
            // SAFETY: `T` is `Zeroable`.
            shared: UnsafeCell::new(unsafe { core::mem::zeroed() }),
        }
    }

    /// The calling thread's entry.
    #[inline]
    pub fn get(&self) -> *mut T {
        self.of(arch::global_thread_index())
    }

    /// The entry of the thread with this index in the grid.
    #[inline]
    pub fn of(&self, index: u64) -> *mut T {
        let table = self.table.get();
        if index < table.entries {
            (table.address as *mut T).wrapping_add(index as usize)
        } else {
            self.shared.get()
        }
    }
}
