//! The server for calls that device code makes to the host.
//!
//! A program that launches its own kernels starts at [`attach`].
//!
//! Below that, a [`Mailbox`] is the memory that both ends share. A [`Server`] polls it on a thread
//! of its own, and leaves whatever may block to tokio. It makes no driver call, and trusts nothing
//! it reads.

pub mod attach;
mod calls;
mod destination;
mod dispatch;
pub mod driver;
mod ending;
mod heap;
mod mailbox;
mod output;
mod poller;
mod print;
mod printf;
mod record;
pub mod ring;
mod server;
mod system;
pub mod testing;
mod thread_state;
pub mod variables;

pub use calls::{Call, CallError, Handlers, Lane, slots as call_slots};
pub use destination::{Destination, StandardStreams, Stream};
pub use ending::{Assertion, Ending};
pub use heap::{HeapFault, HeapReports, Leak};
pub use mailbox::{Layout, Mailbox, SizeError};
pub use print::{PrintSettings, Selection, SelectionError, Target};
pub use printf::Unsupported;
pub use record::ThreadId;
pub use server::{Failure, Kernel, Server, Settings, State};
pub use system::Access;
pub use variables::VariableError;

/// A program speaks a protocol that this server does not.
#[derive(Debug, thiserror::Error)]
#[error(
    "the program uses RPC protocol version {0}, and this server speaks version {ours}; \
     rebuild it with this gpuc, or run it with the one that built it",
    ours = gpuc_proto::VERSION
)]
pub struct VersionMismatch(pub u32);

/// Checks the value of a program's [`PROTOCOL`](gpuc_proto::symbols::PROTOCOL) variable.
pub fn check_version(version: u32) -> Result<(), VersionMismatch> {
    if version == gpuc_proto::VERSION {
        Ok(())
    } else {
        Err(VersionMismatch(version))
    }
}
