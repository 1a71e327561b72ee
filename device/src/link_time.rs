//! Questions that only the linker can answer.
//!
//! `gpuc-cc` replaces each call by its answer. The bodies here are what is safe to assume under
//! any other linker. They are weak so that the optimiser cannot use them before then.
//! [`gpuc_proto::symbols`] has their names, and the library's build checks that those agree.

#![allow(unsafe_code)]

use gpuc_proto::format::Conversions;

/// The [`Shape`](gpuc_proto::shape::Shape) of `format`, if that is a constant.
#[cfg_attr(gpu, unsafe(no_mangle), linkage = "weak")]
#[inline(never)]
pub extern "C" fn __gpuc_format_shape(_format: *const u8) -> u64 {
    0
}

/// Does nothing, but shows the linker a format that `scanf` will be given.
#[cfg_attr(gpu, unsafe(no_mangle), linkage = "weak")]
#[inline(never)]
pub extern "C" fn __gpuc_note_scan_format(_format: *const u8) {}

#[cfg_attr(gpu, unsafe(no_mangle), linkage = "weak")]
#[inline(never)]
extern "C" fn __gpuc_conversions() -> u32 {
    Conversions::ALL.0
}

/// Those of all the formats that the two functions above have been given.
#[inline(always)]
pub fn conversions() -> Conversions {
    Conversions(__gpuc_conversions())
}

/// Declares a feature that other code must support only in programs that use it.
macro_rules! feature {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        pub mod $name {
            /// Does nothing, but a program that can reach a call of it uses the feature.
            #[cfg_attr(gpu, unsafe(export_name = concat!("__gpuc_mark_", stringify!($name))))]
            #[cfg_attr(gpu, linkage = "weak")]
            #[inline(never)]
            pub extern "C" fn mark() {}

            #[cfg_attr(gpu, unsafe(export_name = concat!("__gpuc_uses_", stringify!($name))))]
            #[cfg_attr(gpu, linkage = "weak")]
            #[inline(never)]
            pub extern "C" fn is_used() -> bool {
                true
            }
        }
    };
}

feature! {
    /// Variadic arguments are packed as the vendor does it. Nothing marks this, so it holds under
    /// every linker but ours.
    packed_arguments
}

feature! {
    /// The program reads `errno`.
    errno
}

feature! {
    /// The program registers handlers for `exit`.
    exit_handlers
}

feature! {
    /// The program registers functions for the end of a thread.
    thread_exit_handlers
}

feature! {
    /// The program handles, blocks or raises signals.
    signals
}

feature! {
    /// The program allocates or frees.
    heap
}

feature! {
    /// The program has kernels that a host program launches, with grids that nobody knows yet.
    offload
}

feature! {
    /// A linker other than `gpuc-cc` has made the program. Nothing marks this, so ours says no.
    foreign_linker
}

feature! {
    /// The program opens files or reads `stdin`.
    files
}

feature! {
    /// The program may format text for a file.
    printing_to_files
}

feature! {
    /// The program scans a stream.
    scanning_streams
}

feature! {
    /// The program takes a mutex or the like.
    locks
}

feature! {
    /// The program locks streams itself.
    locking_files
}

feature! {
    /// The program asks for a stream's orientation.
    orientation
}

feature! {
    /// The program opens streams on memory.
    memory_streams
}

feature! {
    /// The program sets or removes environment variables.
    changing_environment
}

feature! {
    /// The program calls `getopt`, which changes the order of `argv`.
    moving_arguments
}

feature! {
    /// The library has blocks that it never frees while the program runs.
    kept_blocks
}

feature! {
    /// The program closes streams or descriptors, which may be standard ones.
    closing
}

feature! {
    /// A test image reads arguments of its own. The linker marks this.
    own_arguments
}
