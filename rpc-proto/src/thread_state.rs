//! Where each thread's own `errno`, `strtok` position and so on are kept.
//!
//! Each kind of state has a [`ThreadTable`], with an entry for each index in the grid. The loader
//! knows the grid, and so needs no more. In an offload program nobody knows it, and a thread takes
//! a [`Record`] of the [`Pool`] instead. That record's number is its index in the pool's arrays.

use bytemuck::{Pod, Zeroable};

/// Calls a macro with the one list of [`ThreadTable`]s: each one's constant, its symbol, and the
/// bytes of an entry. The library defines its tables from this list, and the host fills them in
/// from it. The test runner's is last, so that other linkers' programs can leave it out. A new
/// one goes just before it, because built programs know the others by their place in a [`Pool`].
#[macro_export]
macro_rules! with_thread_tables {
    ($then:ident) => {
        $then! {
            ERRNO_TABLE = "__gpuc_errno_table", 4;
            ASCTIME_TABLE = "__gpuc_asctime_table", 96;
            GMTIME_TABLE = "__gpuc_gmtime_table", 56;
            LOCALE_TABLE = "__gpuc_locale_table", 8;
            MBSTATE_TABLE = "__gpuc_mbstate_table", 40;
            RAND_TABLE = "__gpuc_rand_table", 128;
            STRERROR_TABLE = "__gpuc_strerror_table", 32;
            STRTOK_TABLE = "__gpuc_strtok_table", 8;
            TMPNAM_TABLE = "__gpuc_tmpnam_table", 32;
            DLERROR_TABLE = "__gpuc_dlerror_table", 4;
            RAND48_TABLE = "__gpuc_rand48_table", 24;
            LOCKS_TABLE = "__gpuc_locks_table", 8;
            TEST_TABLE = "__gpuc_test_table", 24;
        }
    };
}

macro_rules! name_tables {
    ($($constant:ident = $symbol:literal, $bytes:literal;)*) => {
        $(pub const $constant: &str = $symbol;)*

        /// The symbol of every table that a program may have, and the bytes of one entry.
        pub const TABLES: [(&str, usize); [$($bytes),*].len()] = [$(($symbol, $bytes)),*];
    };
}

with_thread_tables!(name_tables);

/// A table's index in [`TABLES`].
pub const fn table_number(name: &str) -> usize {
    let mut number = 0;
    while !TABLES[number].0.eq_ignore_ascii_case(name) {
        number += 1;
    }
    number
}

/// One kind of state, for the first threads of any grid. It lasts from launch to launch.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct ThreadTable {
    /// Zeroed device memory.
    pub address: u64,
    /// How many entries there are. Threads beyond them use the pool.
    pub entries: u64,
}

/// The table of a program's thread-local variables, whose entries have a size that the linker chooses.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct LocalTable {
    /// The host fills this in.
    pub table: ThreadTable,
    /// The bytes of one entry.
    pub entry_bytes: u64,
}

/// The state of the threads that are running. Each address is of zeroed device memory.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct Pool {
    /// An array of [`Record`]s, or zero while nothing is attached.
    pub records: u64,
    /// How many there are: a multiple of the warp size.
    pub count: u64,
    /// Where records are leased, an array with a [`WarpSlot`] for each slot of the hardware.
    pub warp_slots: u64,
    /// For each of [`TABLES`] that the program has, an array of `count` entries.
    pub entries: [u64; TABLES.len()],
}

/// Says which thread has the entries of one index. Only device code uses the fields.
#[repr(C)]
pub struct Record {
    /// The key of the thread's warp, or zero.
    pub owner: u64,
    /// For a lease: when it was last used, and from which warp slot.
    pub last_use: u64,
    /// For a claim: the furthest that a search which began at this record has had to go.
    pub reach: u32,
    /// A bit for each table whose entry the owner has cleared.
    pub cleared: u32,
}

/// What was last seen in one of the hardware's places for a warp.
#[repr(C)]
pub struct WarpSlot {
    /// That warp's key.
    pub warp: u64,
    /// The row of records that it has used, which saves it a search.
    pub row: u64,
}

/// A [`WarpSlot`]'s number is below this on NVIDIA.
pub const NVIDIA_WARP_SLOTS: u32 = 1 << 16;
/// The same on AMD.
pub const AMD_WARP_SLOTS: u32 = 1 << 18;

/// What a thread tells the host about its state. The host has the messages, since sending text would
/// take more registers than a block of 1,024 threads may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr)]
#[repr(u8)]
pub enum Report {
    /// Every record that it has tried is claimed.
    AllClaimed = 1,
    /// Every record that it has tried is leased.
    AllLeased = 2,
    /// Another running thread has its key.
    SameKey = 3,
    /// It has started before there was a pool.
    NoRecord = 4,
    /// It draws without a seed, after another thread has set one. Only this one ends no kernel.
    NoSeed = 5,
}
