//! A test image on its device. It is loaded once, and again only after a crash.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use gpuc_proto::testing::{Kind, Step};
use tokio::time::{Instant, sleep};

use crate::catalog::{Call, Catalog, Instantiation, Test};
use crate::console::Console;
use crate::device::{Device, End, GridRequest, Launch, StopKind};
use crate::log::{Item, SharedLog};
use crate::outcome::{Outcome, Severity};
use crate::{Settings, failure_text};

/// How long the other threads may go on after the latest one to fail fatally or to skip.
const GRACE_PERIOD: Duration = Duration::from_secs(2);
const CHECK_INTERVAL: Duration = Duration::from_millis(100);

/// What the constructors and `main` have done.
pub enum Started {
    Ready(Catalog, Outcome),
    /// With this status, before `RUN_ALL_TESTS`.
    Ended(u8, Outcome),
}

pub struct Image<'a, D> {
    device: &'a mut D,
    settings: &'a Settings<'a>,
    is_alive: bool,
    /// It is read again after each load, which may move the functions and the parameters.
    pub catalog: Catalog,
    /// For each launch from now on.
    pub seed: Option<u64>,
    launches: u32,
    clean_ups: Vec<Item>,
}

/// The result of one launch.
struct Launched {
    end: End,
    outcome: Outcome,
    declarations: Vec<Item>,
    /// Threads were stopped while they waited for others that had ended early.
    was_cut_short: bool,
}

impl<'a, D: Device> Image<'a, D> {
    pub fn new(device: &'a mut D, settings: &'a Settings<'a>) -> Self {
        Self {
            device,
            settings,
            seed: settings.seed,
            is_alive: true,
            catalog: Catalog::default(),
            launches: 0,
            clean_ups: Vec::new(),
        }
    }

    pub fn describe_device(&self) -> Vec<(&'static str, String)> {
        let mut description = self.device.describe();
        description.extend(self.seed.map(|seed| ("seed", seed.to_string())));
        description
    }

    pub fn is_alive(&self) -> bool {
        self.is_alive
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
                end => return Ok(Started::Ended(self.report(end)?, outcome)),
            }
        }
        if !declarations.iter().any(|item| item.kind == Kind::RunAll) {
            self.device
                .warn("no test has run, because main has not called RUN_ALL_TESTS()");
            let end = self.launch(self.step(Step::Fini, false)).await?.end;
            let status = status | self.report(end)?;
            return Ok(Started::Ended(status, outcome));
        }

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
                end => return Ok(Started::Ended(self.report(end)?, outcome)),
            }
        }
        let check_grid = |grid| self.device.count_threads(grid).map(drop);
        self.catalog = Catalog::new(&declarations, &instantiations, &check_grid)?;
        Ok(Started::Ready(self.catalog.clone(), outcome))
    }

    pub async fn restart(&mut self) -> Result<()> {
        let context = "cannot load the image again after a crash";
        self.device.reload().await.context(context)?;
        self.is_alive = true;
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
        let launch = Launch {
            grid,
            deadline,
            ..self.on_one_thread(call.function, call.argument)
        };
        let launched = self.launch(launch).await?;
        let mut outcome = launched.outcome;
        let text = match launched.end {
            End::Returned(_) => return Ok(outcome),
            _ if launched.was_cut_short => {
                let mut entries = outcome.entries.iter_mut();
                if let Some(cause) = entries.rfind(|it| it.severity != Severity::Failure) {
                    cause.text += "\nThe test was ended there, with other threads unfinished.";
                }
                return Ok(outcome);
            }
            End::Stopped(_, message, _) => message,
            End::Failed(error) => format!("{error:#}"),
        };
        outcome.extend(Outcome::of(Severity::Fatal, test, text));
        Ok(outcome)
    }

    /// Runs the clean-ups, the rest of `main` and the destructors, and returns the program's status.
    pub async fn finish(&mut self, passed: bool, console: &Console<'_>) -> Result<u8> {
        let (mut status, mut launches) = (0, Vec::new());
        while let Some(item) = self.clean_ups.pop() {
            launches.push(self.on_one_thread(item.number(0), item.number(1)));
        }
        launches.extend([Step::Verdict, Step::Main, Step::Fini].map(|it| self.step(it, !passed)));
        for launch in launches {
            if self.is_alive {
                let deadline = self.deadline();
                let launched = self.launch(Launch { deadline, ..launch }).await?;
                console.findings(&launched.outcome)?;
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
                self.device.warn(&message);
                Ok(status)
            }
            End::Failed(error) => Err(error),
        }
    }

    fn on_one_thread(&mut self, function: u64, argument: u64) -> Launch {
        self.launches = self.launches % u32::MAX + 1;
        Launch {
            arguments: [function, argument, self.launches.into()],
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
        let (log, threads) = (self.settings.log, self.device.count_threads(launch.grid)?);
        log.lock().merges = threads > 1;
        let end = self.device.launch(launch, stall(log, threads)).await?;
        self.is_alive = matches!(end, End::Returned(_));
        let mut log = log.lock().take();
        let is_clean_up = |item: &mut Item| item.kind == Kind::CleanUp;
        self.clean_ups
            .extend(log.declarations.extract_if(.., is_clean_up));
        let hung = matches!(end, End::Stopped(StopKind::Hang, ..));
        Ok(Launched {
            was_cut_short: hung && (1..threads).contains(&(log.ended_early.len() as u64)),
            end,
            outcome: failure_text::outcome(&log, threads),
            declarations: log.declarations,
        })
    }
}

/// Completes when some threads have ended early, and the others seem to be waiting for them.
async fn stall(log: &SharedLog, threads: u64) {
    loop {
        sleep(CHECK_INTERVAL).await;
        let log = log.lock();
        let is_overdue = (log.last_early_end).is_some_and(|at| at.elapsed() > GRACE_PERIOD);
        if is_overdue && (log.ended_early.len() as u64) < threads {
            return;
        }
    }
}
