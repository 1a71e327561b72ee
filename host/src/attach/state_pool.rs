//! The pool in which the threads of an offload program keep their `errno` and other state.
//!
//! [`gpuc_proto::thread_state`] has the layout.

use std::mem::offset_of;

use anyhow::Result;
use gpuc_proto::symbols;
use gpuc_proto::thread_state::{NVIDIA_WARP_SLOTS, Pool, Record, TABLES, TEST_TABLE, WarpSlot};

use super::{Memory, Variables};

/// Records for each thread that the chip can run at once. The spare ones keep searches short.
const RECORDS_PER_THREAD: u64 = 2;
/// For a device that does not say. It is more than the 622,592 of AMD's MI300X.
const MAX_RESIDENT_THREADS: u64 = 640 << 10;
const MAX_WARP_SIZE: u64 = 64;

/// How a module's threads get their records. The two kinds cannot share a pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PoolKind {
    /// `gpuc-cc` has linked the module, so each thread frees its record as it ends.
    Claimed,
    /// nvcc or NVRTC has linked it, so a record is taken over once its thread is known to be gone.
    Leased,
}

impl PoolKind {
    /// `None` for a module that needs no pool from the host.
    pub fn of(memory: &mut dyn Memory, module: &Variables) -> Result<Option<Self>> {
        let Some(variable) = module.get(symbols::LIBC_IS_LINKED) else {
            return Ok(module.get(symbols::THREAD_POOL).map(|_| Self::Claimed));
        };
        Ok((memory.read_value::<u32>(variable)? != 0).then_some(Self::Leased))
    }
}

/// Allocates the parts that `module` needs and `pool` lacks, and lists them in `allocations`.
pub fn complete(
    pool: &mut Pool,
    kind: PoolKind,
    memory: &mut dyn Memory,
    module: &Variables,
    allocations: &mut Vec<u64>,
) -> Result<()> {
    if pool.count == 0 {
        let threads = memory.resident_threads().unwrap_or(MAX_RESIDENT_THREADS);
        pool.count = (RECORDS_PER_THREAD * threads).next_multiple_of(MAX_WARP_SIZE);
    }
    let mut make = |array: &mut u64, count: u64, bytes: usize| -> Result<()> {
        if *array == 0 {
            *array = memory.alloc_zeroed(count * bytes as u64)?;
            allocations.push(*array);
        }
        Ok(())
    };
    make(&mut pool.records, pool.count, size_of::<Record>())?;
    if kind == PoolKind::Leased {
        let slots = NVIDIA_WARP_SLOTS.into();
        make(&mut pool.warp_slots, slots, size_of::<WarpSlot>())?;
    }
    for (entries, (name, bytes)) in pool.entries.iter_mut().zip(TABLES) {
        if module.get(name).is_some() {
            make(entries, pool.count, bytes)?;
        }
    }
    Ok(())
}

/// The bytes of `pool` as far as the last table that `module` has. Its variable may end there, if it
/// was built before later tables were added.
pub fn part_for<'a>(pool: &'a Pool, module: &Variables) -> &'a [u8] {
    let is_used = |&(name, _): &(&str, usize)| name != TEST_TABLE && module.get(name).is_some();
    let tables = TABLES.iter().rposition(is_used).map_or(0, |last| last + 1);
    &bytemuck::bytes_of(pool)[..offset_of!(Pool, entries) + size_of_val(&pool.entries[..tables])]
}
