//! What C's older functions remember between calls, which here each thread has for itself.
//!
//! Each is a table of its own, so a program pays only for those that it uses.

use bytemuck::Zeroable;
use gpuc_proto::format::error_text::ErrorText;
#[cfg(gpu)]
use gpuc_proto::thread_state::*;

use crate::arch;
#[cfg(gpu)]
use crate::per_thread::{self, PerThread};
use crate::random::{Congruential, Generator};
use crate::time::calendar::Tm;
use crate::utf8::State;

/// Defines a function that gives the calling thread's entry of a table. It starts as zeros.
macro_rules! state {
    ($($(#[$doc:meta])* $name:ident: $type:ty = $table:ident;)*) => {$(
        $(#[$doc])*
        #[cfg(gpu)]
        #[inline]
        pub fn $name() -> *mut $type {
            PerThread::<$type, { table_number($table) }>::zeroed().get()
        }

        $(#[$doc])*
        #[cfg(not(gpu))]
        pub fn $name() -> *mut $type {
            use core::cell::Cell;

            std::thread_local!(static STATE: Cell<$type> = Cell::new(bytemuck::zeroed()));
            STATE.with(Cell::as_ptr)
        }
    )*};
}

state! {
    /// Where `strtok` resumes.
    strtok: *mut u8 = STRTOK_TABLE;
    /// What `strerror` returns for a number that it does not know.
    strerror: ErrorText = STRERROR_TABLE;
    /// What `uselocale` has chosen, or zero for the global locale.
    locale: usize = LOCALE_TABLE;
    /// What `gmtime` and `localtime` return.
    gmtime: Tm = GMTIME_TABLE;
    /// What `asctime` and `ctime` return.
    asctime: [u8; 96] = ASCTIME_TABLE;
    /// The generator behind `rand`.
    rand: Generator = RAND_TABLE;
    /// The generator behind `drand48`.
    rand48: Congruential = RAND48_TABLE;
    /// What the linker's turns go by.
    locks: Locks = LOCKS_TABLE;
    /// The states that `mbrtowc` and the like use when they are given none.
    mbstate: [State; 5] = MBSTATE_TABLE;
    /// What `tmpnam` returns when it is given no buffer.
    tmpnam: [u8; 32] = TMPNAM_TABLE;
    /// Whether `dlerror` has a failure to report.
    dlerror: u32 = DLERROR_TABLE;
}

/// Whether the generator behind `rand` ends with the calling thread, and not with the program.
#[inline]
pub fn rand_ends_with_thread() -> bool {
    #[cfg(gpu)]
    return PerThread::<Generator, { table_number(RAND_TABLE) }>::zeroed().is_pooled();
    #[cfg(not(gpu))]
    return false;
}

#[derive(Clone, Copy, Zeroable)]
pub struct Locks {
    /// How many the thread has taken, less how many it has given back.
    pub held: i32,
    /// In how many of its running functions other lanes wait for its turn to end.
    pub turns: u32,
}

/// The low bits of an [`identity`], which are the lane's number.
pub const LANE_BITS: u32 = 6;

/// A number that is not zero, and that no other running thread has.
#[inline]
pub fn identity() -> u64 {
    let warp = arch::wide_warp_index() + 1;
    #[cfg(gpu)]
    let warp = per_thread::warp_key().unwrap_or(warp);
    warp << LANE_BITS | u64::from(arch::lane_id())
}

/// Defines a function that gives the calling thread's copy of a variable. Unlike a table's entry it
/// may start as any value and have a C name, but only a program with a `main` can use it.
macro_rules! thread_variable {
    ($name:ident $(as $symbol:literal)?: $type:ty = $value:expr) => {
        #[cfg(gpu)]
        #[inline]
        pub fn $name() -> *mut $type {
            #[thread_local]
            $(#[unsafe(export_name = $symbol)])?
            static mut VARIABLE: $type = $value;
            &raw mut VARIABLE
        }

        #[cfg(not(gpu))]
        pub fn $name() -> *mut $type {
            use core::cell::Cell;

            std::thread_local!(static VARIABLE: Cell<$type> = const { Cell::new($value) });
            VARIABLE.with(Cell::as_ptr)
        }
    };
}

pub(crate) use thread_variable;
