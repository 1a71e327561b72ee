//! A test image on its device. It is loaded once, and again only after a crash.

use std::convert::Infallible;
use std::future::pending;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use gpuc_host::Stream;
use gpuc_proto::testing::{Event, Kind, Step, Update};
use tokio::time::{Instant, sleep};

use crate::catalog::{Call, Catalog, Instantiation, Test};
use crate::console::Console;
use crate::device::{Device, End, GridRequest, Launch, StopKind};
use crate::journal::Journal;
use crate::log::{Item, Log};
use crate::outcome::{Outcome, Severity};
use crate::service::{LaunchState, Running};
use crate::{Settings, TESTS_FAILED, failure_text};

/// How often a long launch is checked for a failure that is worth showing before its end.
const NOTICE_INTERVAL: Duration = Duration::from_secs(5);

/// What the constructors and `main` have done.
pub enum Started {
    Ready(Catalog, Outcome),
    /// With this status, which is not 0, before `RUN_ALL_TESTS`.
    Ended(u8, Outcome),
}

pub struct Image<'a, D> {
    device: &'a mut D,
    settings: &'a Settings<'a>,
    is_alive: bool,
    /// It has been loaded again for its listeners, and the environments are not set up yet.
    lacks_set_up: bool,
    has_ever_stopped: bool,
    /// `main` has seen the results, and no test has ended in a way that would have ended a host's program.
    pub main_decides: bool,
    pub journal: Journal,
    /// The test whose body the next launch is.
    pub running: Option<Running>,
    /// It is read again after each load, which may move the functions and the parameters.
    pub catalog: Catalog,
    /// For each launch from now on.
    pub seed: Option<u64>,
    pub reads_arguments: bool,
    clean_ups: Vec<Item>,
}

/// The result of one launch.
pub struct Launched {
    pub end: End,
    outcome: Outcome,
    pub declarations: Vec<Item>,
    /// Some threads have skipped or failed fatally, but not all.
    some_have_left: bool,
}

impl Launched {
    fn has(&self, kind: Kind) -> bool {
        self.declarations.iter().any(|item| item.kind == kind)
    }

    /// Whatever has gone wrong on the device is part of it, and is reported at `test`'s line.
    fn into_outcome(self, test: Option<&Test>) -> Outcome {
        let mut outcome = self.outcome;
        let text = match self.end {
            End::Returned(_) => return outcome,
            End::Stopped(StopKind::Hang, message, _) if self.some_have_left => format!(
                "{message}\nThese threads may be waiting for one that has skipped or failed fatally."
            ),
            End::Stopped(_, message, _) => message,
            End::Failed(error) => format!("{error:#}"),
        };
        outcome.extend(Outcome::of(Severity::Fatal, test, text));
        outcome
    }
}

impl<'a, D: Device> Image<'a, D> {
    pub fn new(device: &'a mut D, settings: &'a Settings<'a>) -> Self {
        Self {
            device,
            settings,
            seed: settings.seed,
            is_alive: true,
            lacks_set_up: false,
            has_ever_stopped: false,
            main_decides: false,
            journal: Journal::default(),
            running: None,
            catalog: Catalog::default(),
            reads_arguments: false,
            clean_ups: Vec::new(),
        }
    }

    pub fn describe_device(&self) -> Vec<(&'static str, String)> {
        let mut description = self.device.describe();
        description.extend(self.seed.map(|seed| ("seed", seed.to_string())));
        description
    }

    pub fn is_alive(&self) -> bool {
        self.is_alive && !self.lacks_set_up
    }

    pub fn deadline(&self) -> Option<Instant> {
        Some(Instant::now() + self.settings.timeout?)
    }

    /// Runs the constructors, `main` as far as `RUN_ALL_TESTS`, and the parameters' generators.
    pub async fn start(&mut self) -> Result<Started> {
        self.clean_ups.clear();
        let (mut outcome, mut declarations) = (Outcome::default(), Vec::new());
        let mut status = 0;
        for step in [Step::Init, Step::Main] {
            let launched = self.launch(self.step(step, false)).await?;
            outcome.extend(launched.outcome);
            declarations.extend(launched.declarations);
            match launched.end {
                End::Returned(returned) => status = returned,
                end => return Ok(Started::Ended(self.report_early(end)?, outcome)),
            }
        }
        let Some(run_all) = declarations.iter().find(|item| item.kind == Kind::RunAll) else {
            (self.settings.warn)("no test has run, because main has not called RUN_ALL_TESTS()");
            let launched = self.launch(self.step(Step::Fini, false)).await?;
            outcome.extend(launched.outcome);
            status |= self.report(launched.end)?;
            return Ok(Started::Ended(status.max(TESTS_FAILED), outcome));
        };
        self.reads_arguments = run_all.number(0) != 0;

        let mut instantiations = Vec::new();
        for generator in declarations.iter().filter(|it| it.kind == Kind::Generator) {
            let launch = self.on_one_thread(generator.number(0), 0);
            let launched = self.launch(launch).await?;
            outcome.extend(launched.outcome);
            match launched.end {
                End::Returned(_) => instantiations.push(Instantiation {
                    generator: generator.clone(),
                    parameters: launched.declarations,
                }),
                end => return Ok(Started::Ended(self.report_early(end)?, outcome)),
            }
        }
        let check_grid = |grid| self.device.count_threads(grid).map(drop);
        self.catalog = Catalog::new(&declarations, &instantiations, &check_grid)?;
        self.journal.is_kept = self.catalog.observer.is_some();
        Ok(Started::Ready(self.catalog.clone(), outcome))
    }

    /// The caller then sets the environments up.
    pub async fn restart(&mut self) -> Result<()> {
        self.reload_if_dead().await?;
        self.lacks_set_up = false;
        Ok(())
    }

    async fn reload_if_dead(&mut self) -> Result<()> {
        if self.is_alive {
            return Ok(());
        }
        let context = "cannot load the image again after a crash";
        // Whatever was capturing a stream is gone.
        for stream in [Stream::Stdout, Stream::Stderr] {
            self.settings.service.streams.end(stream);
        }
        self.device.reload().await.context(context)?;
        (self.is_alive, self.lacks_set_up) = (true, true);
        self.journal.rewind();
        let before = std::mem::take(&mut self.catalog);
        let Started::Ready(now, _) = self.start().await? else {
            bail!("{context}: it has not reached RUN_ALL_TESTS()");
        };
        ensure!(
            before.full_names().eq(now.full_names())
                && before.environments.len() == now.environments.len(),
            "{context}: it has declared other tests this time"
        );
        Ok(())
    }

    /// Whatever goes wrong on the device is part of the outcome, and is reported at `test`'s line.
    pub async fn call(
        &mut self,
        call: Call,
        grid: GridRequest,
        deadline: Option<Instant>,
        test: Option<&Test>,
    ) -> Result<Outcome> {
        let launched = self.launch_call(call, grid, deadline).await?;
        Ok(launched.into_outcome(test))
    }

    pub async fn launch_call(
        &mut self,
        call: Call,
        grid: GridRequest,
        deadline: Option<Instant>,
    ) -> Result<Launched> {
        let launch = Launch {
            grid,
            deadline,
            ..self.on_one_thread(call.function, call.argument)
        };
        self.launch(launch).await
    }

    /// Updates the image's `UnitTest`, and gives an event to the listener whose turn it is. `text` is
    /// what the default printer shows. Returns the listener's failures, and whether another follows.
    pub async fn notify(
        &mut self,
        event: Option<(Event, u32)>,
        text: String,
    ) -> Result<(Outcome, bool)> {
        self.reload_if_dead().await?;
        let observer = self.catalog.observer.context("the image has no observer")?;
        let mut answer = self.journal.take_unsent();
        match event {
            Some((event, turn)) => (answer.number(Update::Announce as u8))
                .number(event as u8)
                .number(turn),
            None => answer.number(Update::UpToDate as u8),
        };
        self.settings.service.state().event = (answer, text);
        let launched = self.launch_call(observer, GridRequest::ONE_THREAD, self.deadline());
        let launched = launched.await?;
        let has_more = launched.has(Kind::MoreListeners);
        Ok((launched.into_outcome(None), has_more))
    }

    /// Updates the image's `UnitTest`, if it has one.
    pub async fn update(&mut self) -> Result<()> {
        if self.journal.is_kept {
            let (outcome, _) = self.notify(None, String::new()).await?;
            if let Some(entry) = outcome.entries.first() {
                bail!("cannot update the image's UnitTest: {}", entry.text);
            }
        }
        Ok(())
    }

    /// Runs the clean-ups, the rest of `main` and the destructors, and returns the program's status.
    pub async fn finish(&mut self, passed: bool, console: &Console<'_>) -> Result<u8> {
        let (mut status, mut launches) = (0, Vec::new());
        while let Some(item) = self.clean_ups.pop() {
            launches.push(self.on_one_thread(item.number(0), item.number(1)));
        }
        launches.extend([Step::Verdict, Step::Main, Step::Fini].map(|it| self.step(it, !passed)));
        let last_of_main = launches.len() - 2;
        for (index, launch) in launches.into_iter().enumerate() {
            if self.is_alive {
                let deadline = self.deadline();
                let launched = self.launch(Launch { deadline, ..launch }).await?;
                console.findings(&launched.outcome)?;
                self.main_decides |= index == last_of_main
                    && launched.has(Kind::ResultsRead)
                    && !self.has_ever_stopped;
                ensure!(
                    !launched.has(Kind::RunAll),
                    "main has called RUN_ALL_TESTS() again, and the tests can run only once; use \
                     --gtest_repeat or TEST_P"
                );
                status |= u8::from(launched.outcome.failed()) | self.report(launched.end)?;
            }
        }
        Ok(status)
    }

    /// For a launch outside the tests: prints an abnormal end, and returns the exit status.
    fn report(&self, end: End) -> Result<u8> {
        match end {
            End::Returned(status) | End::Stopped(StopKind::Exit, _, status) => Ok(status),
            End::Stopped(_, message, status) => {
                (self.settings.warn)(&message);
                Ok(status)
            }
            End::Failed(error) => Err(error),
        }
    }

    /// The same before the tests, where not even `exit(0)` is a success.
    fn report_early(&self, end: End) -> Result<u8> {
        if let End::Stopped(StopKind::Exit, message, _) = &end {
            (self.settings.warn)(&format!("no test has run, because {message}"));
        }
        Ok(self.report(end)?.max(TESTS_FAILED))
    }

    fn on_one_thread(&self, function: u64, argument: u64) -> Launch {
        Launch {
            arguments: [function, argument, 0],
            grid: GridRequest::ONE_THREAD,
            seed: self.seed,
            deadline: self.deadline(),
        }
    }

    fn step(&self, step: Step, has_failed: bool) -> Launch {
        Launch {
            arguments: [0, has_failed.into(), step as u64],
            grid: GridRequest::ONE_THREAD,
            seed: None,
            deadline: self.deadline(),
        }
    }

    async fn launch(&mut self, launch: Launch) -> Result<Launched> {
        let service = self.settings.service;
        let (log, threads) = (&service.log, self.device.count_threads(launch.grid)?);
        service.state().launch = LaunchState::new(self.running.take());
        log.lock().merges = threads > 1;
        let end = tokio::select! {
            end = self.device.launch(launch) => end,
            never = show_early_failure(self.settings, threads) => match never {},
        };
        let mut log = log.lock().take();
        let end = end.inspect_err(|_| {
            let heading = "the test that was running has failed:";
            (failures(heading, &log, threads).iter()).for_each(|text| (self.settings.warn)(text));
        })?;
        self.is_alive = matches!(end, End::Returned(_));
        self.has_ever_stopped |= !self.is_alive;
        let is_clean_up = |item: &mut Item| item.kind == Kind::CleanUp;
        self.clean_ups
            .extend(log.declarations.extract_if(.., is_clean_up));
        let have_left = log.count_threads(&[Kind::Skip, Kind::FatalFailure]);
        Ok(Launched {
            some_have_left: (1..threads).contains(&have_left),
            end,
            outcome: failure_text::outcome(&log, threads),
            declarations: log.declarations,
        })
    }
}

/// Threads that wait for one which has failed may never end. Only the user's timeout may decide
/// that they will not, so this shows the failure and leaves them running.
async fn show_early_failure(settings: &Settings<'_>, threads: u64) -> Infallible {
    let heading = "the test has failed, and its other threads are still running; if they wait for \
                   one that has failed, only --timeout ends them:";
    while settings.timeout.is_none() {
        sleep(NOTICE_INTERVAL).await;
        let log = settings.service.log.lock();
        if (1..threads).contains(&log.count_threads(&[Kind::FatalFailure])) {
            let text = failures(heading, &log, threads);
            drop(log);
            text.iter().for_each(|text| (settings.warn)(text));
            break;
        }
    }
    pending().await
}

/// What an unfinished launch has found, if it has failed.
fn failures(heading: &str, log: &Log, threads: u64) -> Option<String> {
    let outcome = failure_text::outcome(log, threads);
    let entries = outcome.entries.iter().map(|entry| format!("\n{entry}"));
    (outcome.failed()).then(|| heading.to_owned() + &entries.collect::<String>())
}
