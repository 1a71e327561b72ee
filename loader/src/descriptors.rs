//! The loader's own file descriptors.

#![allow(unsafe_code)]

use std::fs::File;
use std::io;
use std::os::fd::{AsRawFd, IntoRawFd};

use anyhow::{Context, Result};
use rustix::fs::{Mode, OFlags};
use rustix::process::{Resource, getrlimit, setrlimit};

/// Enough for the runtime, the mailbox and starting a worker.
const NEEDED: usize = 24;

/// Before `main`, Rust opens `/dev/null` in place of a closed `stdout`, and the program's output
/// would vanish unnoticed. This runs earlier, and opens it read-only, so that writes fail.
#[used]
#[unsafe(link_section = ".init_array")]
static KEEP_CLOSED_STREAMS_FAILING: extern "C" fn() = {
    extern "C" fn fill() {
        // Each `open` takes the lowest number that is free.
        while let Ok(null) = rustix::fs::open(c"/dev/null", OFlags::RDONLY, Mode::empty())
            && null.as_raw_fd() <= io::stderr().as_raw_fd()
        {
            let _ = null.into_raw_fd();
        }
    }
    fill
};

/// Raises the limit as far as a program can use it, and checks that the loader itself has enough,
/// since tokio would panic.
pub fn raise_limit() -> Result<()> {
    // Thousands of threads may each open a file, and the usual soft limit is 1,024.
    let mut limit = getrlimit(Resource::Nofile);
    let wanted = u64::from(2 * gpuc_proto::system::MAX_HANDLES);
    limit.current = limit
        .current
        .max(Some(limit.maximum.unwrap_or(wanted).min(wanted)));
    // If this is refused, `fopen` reports the limit when it is reached.
    let _ = setrlimit(Resource::Nofile, limit);

    let spares: io::Result<Vec<_>> = (0..NEEDED).map(|_| File::open("/dev/null")).collect();
    spares.map(drop).with_context(|| {
        format!("it needs {NEEDED} free file descriptors; raise the limit with `ulimit -n`")
    })
}
