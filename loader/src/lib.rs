//! `gpu-loader`, which runs device programs.
//!
//! The process that the user starts is the *supervisor*: it owns the mailbox and its server. The
//! kernel runs in a *worker*, because no driver can cancel a kernel and a failed context cannot be
//! used again. However the worker ends, the supervisor can still drain the mailbox.

mod backend;
mod handlers;
mod heap;
mod image;
mod options;
mod program;
mod session;
mod stats;
mod testing;
mod worker;

use std::io::Write;

use clap::Parser;
use rustix::process::{Resource, getrlimit, setrlimit};

use options::Options;

/// Exit statuses, other than a program's own.
mod status {
    pub const TESTS_FAILED: u8 = 1;
    pub const TIMED_OUT: u8 = 124;
    pub const LOADER_FAILED: u8 = 125;
    pub const CRASHED: u8 = 134;
}

pub fn main() -> ! {
    if std::env::args_os()
        .nth(1)
        .is_some_and(|first| first == worker::FLAG)
    {
        worker::main();
    }
    let options = Options::try_parse().unwrap_or_else(|error| {
        let _ = error.print();
        exit(if error.use_stderr() {
            status::LOADER_FAILED
        } else {
            0
        })
    });
    allow_many_files();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let runtime = runtime.unwrap_or_else(|error| fail(&error.into()));
    // Exits without dropping the runtime, which would wait for any task that is blocked.
    match runtime.block_on(program::run(&options)) {
        Ok(status) => exit(status),
        Err(error) => fail(&error),
    }
}

/// Thousands of threads may each open a file, and the usual soft limit is 1,024.
fn allow_many_files() {
    let mut limit = getrlimit(Resource::Nofile);
    let wanted = u64::from(2 * gpuc_proto::system::MAX_HANDLES);
    limit.current = limit
        .current
        .max(Some(limit.maximum.unwrap_or(wanted).min(wanted)));
    // If this is refused, `fopen` reports the limit when it is reached.
    let _ = setrlimit(Resource::Nofile, limit);
}

fn fail(error: &anyhow::Error) -> ! {
    say(format_args!("{error:#}"));
    exit(status::LOADER_FAILED)
}

fn exit(status: u8) -> ! {
    std::process::exit(status.into())
}

/// Writes one of the loader's own messages. If stderr is closed, the exit status must still be right.
fn say(message: impl std::fmt::Display) {
    let _ = std::io::stderr().write_all(format!("gpu-loader: {message}\n").as_bytes());
}
