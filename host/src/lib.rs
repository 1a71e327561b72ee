//! The server for calls that device code makes to the host.
//!
//! A program that launches its own kernels starts at [`attach`].
//!
//! Below that, a [`Mailbox`] is the memory that both ends share. A [`Server`] polls it on a thread
//! of its own, and leaves whatever may block to tokio. It makes no driver call, and trusts nothing
//! it reads.
//!
//! The modules, from the bottom up: `destination`, `record` and `failure` are the basics.
//! `mailbox` and `ring` read what the device sends, and `parse` and `print_settings` read the user's
//! settings. `heap`, `exit_request`, `thread_state` and `state` hold what kernels have reported. The
//! services are `printf`, `output`, `system`, `calls` and `sanitizer`. `dispatch` gives each message
//! to one of them, `poller` is the thread that does so, and `server` starts it. Only `device_memory`,
//! `driver` and `attach` reach the device itself.

pub mod attach;
mod calls;
mod destination;
mod device_memory;
mod dispatch;
pub mod driver;
mod exit_request;
mod failure;
mod heap;
mod mailbox;
mod output;
pub mod parse;
mod poller;
mod print_settings;
mod printf;
mod record;
pub mod ring;
mod sanitizer;
mod server;
mod state;
mod system;
mod thread_state;

pub use calls::{Call, Handlers, Lane, slots as call_slots};
pub use destination::{Destination, StandardStreams, Stream};
pub use dispatch::TestLog;
pub use exit_request::ExitRequest;
pub use failure::{CallError, Failure, Unsupported};
pub use gpuc_printable::printable;
pub use heap::{HeapFault, HeapReports, Leak};
pub use mailbox::{Layout, Mailbox, SizeError};
pub use parse::VariableError;
pub use poller::Kernel;
pub use print_settings::{PrintSettings, Selection, SelectionError, Target};
pub use record::ThreadId;
pub use server::{Server, Settings};
pub use state::State;
pub use system::Access;
