//! What C's older functions remember between calls, which here each thread has for itself.
//!
//! Each is a table of its own, so a program pays only for those that it uses.

#![allow(unsafe_code)]

use gpuc_proto::format::error_text::ErrorText;
#[cfg(gpu)]
use gpuc_proto::thread_state::table_number;

#[cfg(gpu)]
use crate::per_thread::PerThread;
use crate::random::Generator;
use crate::time::calendar::Tm;
use crate::utf8::State;

/// Defines a function that gives the calling thread's copy, which starts as zeros.
macro_rules! state {
    ($(#[$doc:meta])* $name:ident: $type:ty) => {
        #[cfg(gpu)]
        mod $name {
            use super::*;

            const NUMBER: usize = table_number(concat!("__gpuc_", stringify!($name), "_table"));

            #[unsafe(export_name = concat!("__gpuc_", stringify!($name), "_table"))]
            pub static TABLE: PerThread<$type, NUMBER> = PerThread::zeroed();
        }

        $(#[$doc])*
        #[cfg(gpu)]
        #[inline]
        pub fn $name() -> *mut $type {
            $name::TABLE.get()
        }

        $(#[$doc])*
        #[cfg(not(gpu))]
        pub fn $name() -> *mut $type {
            use core::cell::Cell;

            std::thread_local!(static STATE: Cell<$type> = Cell::new(bytemuck::zeroed()));
            STATE.with(Cell::as_ptr)
        }
    };
}

state! {
    /// Where `strtok` goes on.
    strtok: *mut u8
}

state! {
    /// What `strerror` returns for a number that it does not know.
    strerror: ErrorText
}

state! {
    /// What `uselocale` has chosen, or zero for the global locale.
    locale: usize
}

state! {
    /// What `gmtime` and `localtime` return.
    gmtime: Tm
}

state! {
    /// What `asctime` and `ctime` return.
    asctime: [u8; 96]
}

state! {
    /// The generator behind `rand`.
    rand: Generator
}

state! {
    /// The states that `mbrtowc` and its kin use when they are given none.
    mbstate: [State; 5]
}

state! {
    /// What `tmpnam` returns when it is given no buffer.
    tmpnam: [u8; 32]
}

/// Whether the generator behind `rand` ends with the calling thread, and not with the program.
#[inline]
pub fn rand_ends_with_thread() -> bool {
    #[cfg(gpu)]
    return rand::TABLE.is_pooled();
    #[cfg(not(gpu))]
    return false;
}
