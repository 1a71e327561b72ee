//! Runs a test image, by offering a session to [`gpuc_gtest`] as its device.

use anyhow::{Result, bail};
use gpuc_gtest::{self as gtest, GridRequest, SharedLog, StopKind};
use gpuc_host::{ExitRequest, Failure};
use gpuc_proto::testing::KERNEL;

use crate::end::End;
use crate::options::{self, Grid, Options};
use crate::session::Session;
use crate::worker::protocol::Job;

pub async fn run(session: &mut Session, options: &Options, log: &SharedLog) -> Result<End> {
    let settings = gtest::Settings {
        image: options.image(),
        arguments: &options.command[1..],
        timeout: options.timeout,
        seed: session.device().seed,
        log,
    };
    match gtest::run(&mut Device { session, options }, &settings).await {
        Ok(status) => Ok(End::Returned(status.into())),
        Err(error) => Ok(End::Signalled(error.downcast::<Signalled>()?.0)),
    }
}

/// Ends the whole run.
#[derive(Debug, thiserror::Error)]
#[error("signal {0}")]
struct Signalled(i32);

struct Device<'a> {
    session: &'a mut Session,
    options: &'a Options,
}

impl Device<'_> {
    fn grid(&self, request: GridRequest) -> Result<Grid> {
        let mut grid = self.options.grid()?;
        if let Some([blocks, threads]) = request.blocks_and_threads {
            (grid.blocks, grid.threads) = (blocks, threads);
        }
        if let Some(bytes) = request.shared_bytes {
            grid.shared = options::checked_shared(bytes)?;
        }
        grid.checked()
    }
}

impl gtest::Device for Device<'_> {
    fn describe(&self) -> Vec<(&'static str, String)> {
        let device = self.session.device();
        let word = |name: &dyn std::fmt::Debug| format!("{name:?}").to_lowercase();
        let schedule = device.schedule.map_or("hardware".into(), |it| word(&it));
        vec![
            ("backend", word(&device.backend)),
            ("chip", device.chip.clone()),
            ("warp_size", device.warp_size.to_string()),
            ("schedule", schedule),
        ]
    }

    fn count_threads(&self, grid: GridRequest) -> Result<u64> {
        Ok(self.grid(grid)?.total_threads())
    }

    async fn launch(
        &mut self,
        launch: gtest::Launch,
        cancel: impl Future<Output = ()>,
    ) -> Result<gtest::End> {
        let job = Job {
            arguments: launch.arguments.into(),
            seed: launch.seed,
            ..Job::new(KERNEL, self.grid(launch.grid)?)
        };
        let end = match self.session.launch(job, launch.deadline, cancel).await {
            Err(error) if matches!(error.downcast_ref(), Some(Failure::Output(..))) => bail!(error),
            Err(error) => return Ok(gtest::End::Failed(error)),
            Ok(end) => end,
        };
        let kind = match end {
            End::Returned(status) => return Ok(gtest::End::Returned(status as u8)),
            End::Signalled(number) => bail!(Signalled(number)),
            End::Requested(ExitRequest::Exit(_)) => StopKind::Exit,
            End::Requested(_) | End::Crashed(_) => StopKind::Crash,
            End::TimedOut(..) | End::Deadlocked(_) => StopKind::Hang,
        };
        let (message, status) = end.describe(self.options);
        Ok(gtest::End::Stopped(kind, message, status))
    }

    async fn reload(&mut self) -> Result<()> {
        self.session.restart(self.options).await
    }

    fn warn(&self, message: &str) {
        crate::say(message);
    }
}
