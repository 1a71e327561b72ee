//! The settings that a program may choose before it attaches.

use std::ffi::OsString;

use crate::parse::{Environment, VariableError, heap_size, mailbox_size, switch};
use crate::{Access, Layout, PrintSettings, Settings};

/// The settings of a [`Host`](super::Host), which apply to each of its devices.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Access to files, the handlers of host calls, and what happens to printed text.
    pub server: Settings,
    /// The size of the ring.
    pub mailbox: Layout,
    /// The size of the heap. The default is 64M, or the vendor's heap limit if that is higher.
    pub heap_bytes: Option<u64>,
    /// Whether to find double frees, foreign pointers and overruns.
    pub heap_check: bool,
    /// How many threads of a grid keep their `errno`, `rand` state and so on from launch to launch,
    /// by their index. Kernels that run side by side share those. All other threads have state of
    /// their own, which ends with them.
    pub thread_state: u64,
}

impl Options {
    /// Reads the `GPUC_*` environment variables.
    pub fn from_env() -> Result<Self, VariableError> {
        Self::read(&|name| std::env::var_os(name))
    }

    /// The same, with the variables' values from `lookup`.
    pub fn read(lookup: &dyn Fn(&str) -> Option<OsString>) -> Result<Self, VariableError> {
        let environment = Environment(lookup);
        let count = |text: &str| {
            let count = text.parse();
            count.map_err(|_| format!("give a number of threads, not {text:?}"))
        };
        let mut server = Settings {
            print: PrintSettings::read(environment)?,
            ..Settings::default()
        };
        if environment.parse("GPUC_SANDBOX", switch)? {
            server.access = Access::Sandbox;
        }
        Ok(Self {
            server,
            mailbox: environment.parse("GPUC_MAILBOX", mailbox_size)?,
            heap_bytes: environment.parse("GPUC_HEAP", |text| heap_size(text).map(Some))?,
            heap_check: environment.parse("GPUC_HEAP_CHECK", switch)?,
            thread_state: environment.parse("GPUC_THREAD_STATE", count)?,
        })
    }
}
