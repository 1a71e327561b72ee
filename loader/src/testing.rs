//! Runs a test image, by offering a session to [`gpuc_gtest`] as its device.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail, ensure};
use gpuc_gtest::{self as gtest, DeathTest, Flags, GridRequest, Role, Service, StopKind};
use gpuc_host::{ExitRequest, Failure, PrintSettings, Settings};
use gpuc_proto::testing::KERNEL;
use rustix::process::Signal;
use tokio::runtime::Handle;

use crate::end::End;
use crate::image::Image;
use crate::options::{self, Grid, Options};
use crate::say;
use crate::session::Session;
use crate::worker::protocol::Job;

/// Adds the runner's service to a server's settings.
pub fn attach(server: &mut Settings, options: &Options, flags: &Flags) -> Arc<Service> {
    let (options, own_flags, target) =
        (options.clone(), flags.clone(), server.print.target.clone());
    let run_child = move |test: DeathTest| {
        // It runs on a thread that may block, while the parent's kernel waits.
        Handle::current().block_on(async {
            let mut server = options.server_settings()?;
            // The test matches what the statement has written, with no prefix or filter.
            server.print = PrintSettings {
                target: target.clone(),
                ..PrintSettings::default()
            };
            let service = Service::attach(&mut server, &own_flags, Role::Child(test));
            let (mut session, options) = (Session::start(&options, server).await?, &options);
            let settings = gtest::Settings {
                warn: |_| {},
                ..settings(&session, options, &own_flags, &service)
            };
            let mut device = Device {
                session: &mut session,
                options,
            };
            let death = gtest::run_death_test(&mut device, &settings).await;
            session.close().await?;
            death
        })
    };
    Service::attach(server, flags, Role::Parent(Box::new(run_child)))
}

fn settings<'a>(
    session: &Session,
    options: &'a Options,
    flags: &'a Flags,
    service: &'a Service,
) -> gtest::Settings<'a> {
    gtest::Settings {
        image: options.image(),
        flags,
        check_unread,
        warn: |message| say(message),
        timeout: options.timeout,
        seed: session.device().seed,
        service,
    }
}

pub async fn run(
    session: &mut Session,
    options: &Options,
    flags: &Flags,
    service: &Service,
) -> Result<End> {
    let settings = settings(session, options, flags, service);
    match gtest::run(&mut Device { session, options }, &settings).await {
        Ok(status) => Ok(End::Returned(status.into())),
        Err(error) => Ok(End::Signalled(error.downcast::<Signalled>()?.0)),
    }
}

/// GoogleTest ignores what it does not know. But the tests would pass without an option that was
/// meant for them, or without those of a second image.
fn check_unread(arguments: &[OsString]) -> Result<()> {
    for argument in arguments {
        let (text, path) = (argument.to_string_lossy(), Path::new(argument));
        ensure!(
            !Options::has(&text),
            "{text} follows the image, whose tests read no arguments; put the loader's options \
             before the image"
        );
        ensure!(
            !path.is_file() || Image::read(path).is_err(),
            "{text} is a second image, and would not run; start the loader once for each"
        );
    }
    if !arguments.is_empty() {
        say(format_args!("nothing reads the arguments {arguments:?}"));
    }
    Ok(())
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

    async fn launch(&mut self, launch: gtest::Launch) -> Result<gtest::End> {
        let job = Job {
            arguments: launch.arguments.into(),
            seed: launch.seed,
            ..Job::new(KERNEL, self.grid(launch.grid)?)
        };
        let end = match self.session.launch(job, launch.deadline).await {
            Err(error) if matches!(error.downcast_ref(), Some(Failure::Output(..))) => bail!(error),
            Err(error) => return Ok(gtest::End::Failed(error)),
            Ok(end) => end,
        };
        let kind = match end {
            End::Returned(status) => return Ok(gtest::End::Returned(status as u8)),
            End::Signalled(number) => bail!(Signalled(number)),
            End::Requested(ExitRequest::Exit(_)) => StopKind::Exit,
            End::Requested(ExitRequest::Abort(_)) => StopKind::Signal(Signal::ABORT.as_raw()),
            End::Requested(_) => StopKind::FailedCheck,
            End::Crashed(_) => StopKind::Crash,
            End::TimedOut(..) | End::Deadlocked(_) => StopKind::Hang,
        };
        let (message, status) = end.describe(self.options);
        Ok(gtest::End::Stopped(kind, message, status))
    }

    async fn reload(&mut self) -> Result<()> {
        self.session.restart(self.options).await
    }
}
