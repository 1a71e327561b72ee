//! The kernels and variables of a linked program that the host looks up by name.

use crate::thread_state::TABLES;

/// A `u32` in every program: the [`VERSION`](crate::VERSION) that it was built with.
pub const PROTOCOL: &str = "__gpuc_protocol";
/// A [`MailboxDescriptor`](crate::ring::MailboxDescriptor), in programs that call the host.
pub const MAILBOX: &str = "__gpuc_mailbox";
/// A `u64` in programs that move file data or make answered host calls: the address of the staging areas.
pub const STAGING: &str = "__gpuc_staging";
/// A `u64` in programs that read a clock: the steady counter's ticks in a second.
pub const CLOCK_RATE: &str = "__gpuc_clock_rate";
/// A `u32` in offload programs that use files: a number that differs each time they are attached.
pub const ATTACHMENT: &str = "__gpuc_attachment";
/// A [`Pool`](crate::thread_state::Pool), in offload programs that use per-thread state.
pub const THREAD_POOL: &str = "__gpuc_thread_pool";
/// A `u32` in programs that nvcc or NVRTC has built: whether they link the part of the library
/// that can read per-thread state. Their threads lease the records of the pool.
pub const LIBC_IS_LINKED: &str = "__gpuc_libc_is_linked";

/// Every variable that the host looks up.
pub fn variables() -> impl Iterator<Item = &'static str> {
    let single = [
        PROTOCOL,
        MAILBOX,
        STAGING,
        CLOCK_RATE,
        ATTACHMENT,
        THREAD_POOL,
        LIBC_IS_LINKED,
        crate::heap::SYMBOL,
    ];
    single.into_iter().chain(TABLES.map(|(name, _)| name))
}

/// The kernel that runs constructors, on one thread. All three kernels take the same parameters:
/// `int argc, char **argv, char **envp, unsigned *status`.
pub const INIT_KERNEL: &str = "__gpuc_init";
/// The kernel that runs `main` on every thread, and ORs the results into `*status`.
pub const MAIN_KERNEL: &str = "__gpuc_start";
/// The kernel that runs `atexit` handlers and destructors, on one thread.
pub const FINI_KERNEL: &str = "__gpuc_fini";

/// A function of a format pointer, whose calls the linker replaces by the format's
/// [`Shape`](crate::shape::Shape).
pub const FORMAT_SHAPE: &str = "__gpuc_format_shape";
/// A function that takes each format of `scanf`, and whose calls the linker removes.
pub const SCAN_FORMAT: &str = "__gpuc_note_scan_format";
/// A function whose calls the linker replaces by the [`Conversions`](crate::format::Conversions) of
/// all formats.
pub const CONVERSIONS: &str = "__gpuc_conversions";
