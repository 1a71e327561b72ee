//! What device code and the host server must agree on.
//!
//! The modules, from the bottom up: the numbers of `errno`; the `format` engine; the mailbox's
//! `ring`; a format's `shape`; each lane's `message`; a host `call`; requests to the host's `system`,
//! with the structs of `posix` and the time `zone`; the layouts of the `heap` and of `thread_state`; the records of `testing`
//! and of the `sanitizer`; the `turns` that lanes take at a lock; and the `symbols` that the host looks up.

#![no_std]

pub mod call;
pub mod errno;
pub mod format;
pub mod heap;
pub mod message;
pub mod posix;
pub mod ring;
pub mod sanitizer;
pub mod shape;
pub mod symbols;
pub mod system;
pub mod testing;
pub mod thread_state;
pub mod turns;
pub mod zone;

/// The version of the protocol: the ring, the messages and the symbols. Every program carries it,
/// and a server refuses one that it does not know.
pub const VERSION: u32 = 4;
/// Since this version the protocol has only grown, so a server accepts it and all later ones.
pub const OLDEST_VERSION: u32 = 3;
