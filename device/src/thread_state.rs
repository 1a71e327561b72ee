//! What C's older functions remember between calls, which here each thread has for itself.
//!
//! Each is a table of its own, so a program pays only for those that it uses.

use gpuc_proto::format::error_text::ErrorText;
#[cfg(gpu)]
use gpuc_proto::thread_state::*;

#[cfg(gpu)]
use crate::per_thread::PerThread;
use crate::random::Generator;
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
