//! `gpu-loader`, which runs device programs.
//!
//! The process that the user starts is the *supervisor*: it owns the mailbox and its server. The
//! kernel runs in a *worker*, because no driver can cancel a kernel and a failed context cannot be
//! used again. However the worker ends, the supervisor can still drain the mailbox.
//!
//! The modules, from the bottom up: `status`, `descriptors`, `test_handlers`, `options`, `image`,
//! `coverage` and `heap` serve both processes.
//! `backend` and `worker` run kernels, and `old_results` removes an earlier
//! run's reports. `stats`, `end` and `session` are the supervisor's view of a worker, with which
//! `program` runs a program and `testing` a test image.
//! `host` runs a program of the host's, and needs no worker.

mod backend;
mod coverage;
mod descriptors;
mod end;
mod heap;
mod host;
mod image;
mod old_results;
mod options;
mod program;
mod session;
mod stats;
mod test_handlers;
mod testing;
mod worker;

use std::io::Write;
use std::sync::Arc;

use anyhow::Result;
use clap::Parser;
use gpuc_gtest::{Flags, Service};
use gpuc_host::printable;
use rustix::event::{PollFd, PollFlags, Timespec, poll};

use coverage::Coverage;
use options::{Backend, Options};
use session::Session;
use stats::StatsFile;

/// Exit statuses, other than a program's own.
mod status {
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
        if !error.use_stderr() {
            exit(0);
        }
        old_results::remove_all(&Vec::from_iter(std::env::args_os().skip(1)));
        exit(status::LOADER_FAILED)
    });
    if options.host {
        exit(host::run(&options).unwrap_or_else(|error| fail(&error)));
    }
    let flags = Flags::read(&options.command[1..]);
    (options.stats.as_deref().into_iter()).for_each(old_results::remove_stats);
    if !flags.output_is_from_variable {
        old_results::remove_report(&flags);
    }
    descriptors::raise_limit().unwrap_or_else(|error| fail(&error));
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build();
    let runtime = runtime.unwrap_or_else(|error| fail(&error.into()));
    // Exits without dropping the runtime, which would wait for any task that is blocked.
    match runtime.block_on(supervise(options, &flags)) {
        Ok(status) => exit(status),
        Err(error) => fail(&error),
    }
}

/// Returns the exit status.
async fn supervise(options: Options, flags: &Flags) -> Result<u8> {
    let started = start(options, flags).await;
    // A variable's report is left to the tests that share it, if this program has none.
    if !(started.as_ref()).is_ok_and(|(_, session, ..)| !session.has_tests) {
        old_results::remove_report(flags);
    }
    let (ref options, mut session, coverage, service) = started?;
    let stats_file = StatsFile::create(options)?;
    if options.backend == Backend::Auto && session.device().backend == Backend::Sim {
        match &session.device().fallback {
            Some(why) => say(format_args!(
                "simulating on the CPU, since the AMD GPU cannot be used: {why}"
            )),
            None => say("no GPU found, so simulating on the CPU"),
        }
    }
    let end = match session.has_tests {
        true => testing::run(&mut session, options, flags, &service).await,
        false => program::run(&mut session, options, options.grid()?).await,
    };
    stats_file.write(&session.close().await?)?;
    coverage.merge()?;
    Ok(end?.report(options))
}

async fn start(
    options: Options,
    flags: &Flags,
) -> Result<(Options, Session, Coverage, Arc<Service>)> {
    let coverage = Coverage::create(&options)?;
    let options = options.with_variables()?;
    options.grid()?;
    let mut settings = options.server_settings()?;
    let service = testing::attach(&mut settings, &options, flags);
    let session = Session::start(&options, settings).await?;
    Ok((options, session, coverage, service))
}

fn fail(error: &anyhow::Error) -> ! {
    say(format_args!("{error:#}"));
    exit(status::LOADER_FAILED)
}

/// Exits while output is stuck. `stderr` may be the same pipe, and then the message is left out.
fn exit_without_output(message: impl std::fmt::Display, status: u8) -> ! {
    let (stderr, at_once) = (std::io::stderr(), Timespec::default());
    if poll(&mut [PollFd::new(&stderr, PollFlags::OUT)], Some(&at_once)) == Ok(1) {
        say(message);
    }
    exit(status)
}

fn exit(status: u8) -> ! {
    std::process::exit(status.into())
}

/// Writes one of the loader's own messages. If stderr is closed, the exit status must still be right.
fn say(message: impl std::fmt::Display) {
    let line = printable(&format!("gpu-loader: {message}\n"));
    let _ = std::io::stderr().write_all(line.as_bytes());
}
