//! Runs an ordinary program: its constructors, `main` and its destructors.

use anyhow::Result;
use gpuc_host::Ending;
use gpuc_proto::symbols::{FINI_KERNEL, INIT_KERNEL, MAIN_KERNEL};
use tokio::time::Instant;

use crate::options::{Backend, Grid, Options};
use crate::session::{End, Session};
use crate::stats::StatsFile;
use crate::{say, status};

/// Returns the exit status.
pub async fn run(options: &Options) -> Result<u8> {
    let grid = options.grid()?;
    let mut session = Session::start(options, options.server_settings()?).await?;
    let stats_file = StatsFile::create(options)?;
    if options.backend == Backend::Auto && session.device().backend == Backend::Sim {
        say("no GPU found, so simulating on the CPU");
    }
    if session.has_tests {
        return crate::testing::run(options, session, stats_file).await;
    }
    let end = launch_all(&mut session, options, grid).await;
    stats_file.write(&session.close().await?)?;
    Ok(report(end?, options))
}

async fn launch_all(session: &mut Session, options: &Options, grid: Grid) -> Result<End> {
    let deadline = options.timeout.map(|timeout| Instant::now() + timeout);
    let one = Grid::ONE_THREAD;
    let mut status = 0;
    for (kernel, grid) in [(INIT_KERNEL, one), (MAIN_KERNEL, grid), (FINI_KERNEL, one)] {
        match session.launch(kernel, grid, deadline).await? {
            End::Returned(returned) => status |= returned,
            end => return Ok(end),
        }
    }
    Ok(End::Returned(status))
}

pub fn report(end: End, options: &Options) -> u8 {
    let is_normal = matches!(end, End::Returned(_) | End::Requested(Ending::Exit(_)));
    let (message, status) = describe(end, options);
    if !is_normal {
        say(message);
    }
    status
}

/// What has happened, and the exit status for it.
pub fn describe(end: End, options: &Options) -> (String, u8) {
    match end {
        End::Returned(status) => (format!("main returned {status}"), status as u8),
        End::Requested(ending @ Ending::Exit(status)) => (ending.to_string(), status),
        End::Requested(ending) => (ending.to_string(), status::CRASHED),
        End::Crashed(report) => (report, status::CRASHED),
        End::Deadlocked(report) => (report, status::TIMED_OUT),
        End::TimedOut(kernel, report) => {
            let part = match kernel.as_str() {
                INIT_KERNEL => "the constructors",
                MAIN_KERNEL => "main",
                FINI_KERNEL => "the destructors",
                _ => "the test",
            };
            let seconds = options.timeout.unwrap_or_default().as_secs_f64();
            let report = report.map_or_else(String::new, |report| format!(": {report}"));
            (
                format!("timed out after {seconds} s in {part} (kernel {kernel}){report}"),
                status::TIMED_OUT,
            )
        }
        End::Signalled(number) => (format!("stopped by signal {number}"), 128 + number as u8),
    }
}
