//! A test image on its device. It is loaded once, and again only after a crash.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use gpuc_host::testing::Item;
use gpuc_host::{Failure, Server};
use gpuc_proto::testing::{KERNEL, Kind, Step};
use tokio::time::{Instant, sleep};

use super::catalog::{Call, Catalog, Instantiation, Test};
use super::console::Console;
use super::outcome::{Outcome, Severity};
use super::wording;
use crate::backend::Description;
use crate::options::{Grid, Options};
use crate::program;
use crate::session::{End, Session, until};
use crate::stats::Stats;
use crate::worker::protocol::Job;

/// How long the other threads may go on after the latest one to fail fatally or to skip.
const PATIENCE: Duration = Duration::from_secs(2);
const PATIENCE_CHECKS: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub struct Signalled(pub i32);

impl std::fmt::Display for Signalled {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "stopped by signal {}", self.0)
    }
}

impl std::error::Error for Signalled {}

/// What the constructors and `main` have done.
pub enum Started {
    Ready(Catalog, Outcome),
    /// With this status, before `RUN_ALL_TESTS`.
    Ended(u8, Outcome),
}

pub struct Image<'a> {
    options: &'a Options,
    session: Session,
    is_alive: bool,
    /// Of this load: another may place the functions and the parameters elsewhere.
    pub catalog: Catalog,
    /// The simulator's, for each launch from now on.
    pub seed: Option<u64>,
    launches: u32,
    clean_ups: Vec<Item>,
}

/// What one launch has given.
struct Launched {
    end: Result<End>,
    outcome: Outcome,
    declarations: Vec<Item>,
    /// Threads were stopped while they waited for others that had ended early.
    was_cut_short: bool,
}

impl<'a> Image<'a> {
    pub fn new(options: &'a Options, session: Session) -> Self {
        Self {
            options,
            seed: session.device().seed,
            session,
            is_alive: true,
            catalog: Catalog::default(),
            launches: 0,
            clean_ups: Vec::new(),
        }
    }

    pub fn device(&self) -> Description {
        Description {
            seed: self.seed,
            ..self.session.device().clone()
        }
    }

    pub fn is_alive(&self) -> bool {
        self.is_alive
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.options.timeout.map(|timeout| Instant::now() + timeout)
    }

    /// Runs the constructors, `main` as far as `RUN_ALL_TESTS`, and the parameters' generators.
    pub async fn start(&mut self) -> Result<Started> {
        self.clean_ups.clear();
        let (mut outcome, mut declarations) = (Outcome::default(), Vec::new());
        let mut status = 0;
        for step in [Step::Init, Step::Main] {
            let launched = self.launch_alone(step).await?;
            outcome.extend(launched.outcome);
            declarations.extend(launched.declarations);
            match launched.end? {
                End::Returned(returned) => status = returned as u8,
                end => return Ok(Started::Ended(program::report(end, self.options), outcome)),
            }
        }
        if !declarations.iter().any(|item| item.kind == Kind::RunAll) {
            crate::say("no test has run, because main has not called RUN_ALL_TESTS()");
            let end = self.launch_alone(Step::Fini).await?.end?;
            let status = status | program::report(end, self.options);
            return Ok(Started::Ended(status, outcome));
        }

        let mut instantiations = Vec::new();
        for generator in declarations.iter().filter(|it| it.kind == Kind::Generator) {
            let job = self.job(generator.number(0), 0, Grid::ONE_THREAD);
            let launched = self.launch(job, self.deadline()).await?;
            outcome.extend(launched.outcome);
            match launched.end? {
                End::Returned(_) => instantiations.push(Instantiation {
                    generator: generator.clone(),
                    parameters: launched.declarations,
                }),
                end => return Ok(Started::Ended(program::report(end, self.options), outcome)),
            }
        }
        self.catalog = Catalog::new(&declarations, &instantiations)?;
        Ok(Started::Ready(self.catalog.clone(), outcome))
    }

    pub async fn restart(&mut self) -> Result<()> {
        let context = "cannot load the image again after a crash";
        let session = Session::start(self.options, self.session.settings.clone()).await;
        let earlier = std::mem::replace(&mut self.session, session.context(context)?);
        self.session.stats.add(&earlier.stats);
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

    /// Runs a test's body on its grid.
    pub async fn run_test(
        &mut self,
        test: &Test,
        body: Call,
        deadline: Option<Instant>,
    ) -> Result<Outcome> {
        let default = self.options.grid()?;
        let grid = Grid {
            shared: test.shared.unwrap_or(default.shared),
            ..test.grid.unwrap_or(default)
        };
        self.call(body, grid, deadline, Some(test)).await
    }

    /// Whatever goes wrong on the device is part of the outcome, and is placed at `test`.
    pub async fn call(
        &mut self,
        call: Call,
        grid: Grid,
        deadline: Option<Instant>,
        test: Option<&Test>,
    ) -> Result<Outcome> {
        let job = self.job(call.function, call.argument, grid);
        let mut launched = self.launch(job, deadline).await?;
        let text = match launched.end {
            Ok(End::Returned(_)) => return Ok(launched.outcome),
            Ok(_) if launched.was_cut_short => {
                let mut entries = launched.outcome.entries.iter_mut();
                if let Some(cause) = entries.rfind(|it| it.severity != Severity::Failure) {
                    cause.text += "\nThe test was ended there, with other threads unfinished.";
                }
                return Ok(launched.outcome);
            }
            Ok(end) => program::describe(end, self.options).0,
            Err(error) => format!("{error:#}"),
        };
        launched
            .outcome
            .extend(Outcome::of(Severity::Fatal, test, text));
        Ok(launched.outcome)
    }

    /// Runs the clean-ups, the rest of `main` and the destructors, and returns the program's status.
    pub async fn finish(&mut self, passed: bool, console: &Console) -> Result<u8> {
        let mut status = 0;
        let mut jobs = Vec::new();
        while let Some(item) = self.clean_ups.pop() {
            jobs.push(self.job(item.number(0), item.number(1), Grid::ONE_THREAD));
        }
        jobs.extend([Step::Verdict, Step::Main, Step::Fini].map(|it| step_job(it, !passed)));
        for job in jobs {
            if self.is_alive {
                let launched = self.launch(job, self.deadline()).await?;
                console.findings(&launched.outcome)?;
                status |= u8::from(launched.outcome.failed());
                status |= program::report(launched.end?, self.options);
            }
        }
        Ok(status)
    }

    pub async fn close(self) -> Result<Stats> {
        self.session.close().await
    }

    fn job(&mut self, function: u64, argument: u64, grid: Grid) -> Job {
        self.launches = self.launches % u32::MAX + 1;
        Job {
            arguments: vec![function, argument, self.launches.into()],
            seed: self.seed,
            ..Job::new(KERNEL, grid)
        }
    }

    async fn launch_alone(&mut self, step: Step) -> Result<Launched> {
        self.launch(step_job(step, false), self.deadline()).await
    }

    /// Fails only where no other test could run either.
    async fn launch(&mut self, job: Job, deadline: Option<Instant>) -> Result<Launched> {
        let threads = job.grid.total_threads();
        self.session.server.test_log().merges = threads > 1;
        let expiry = async |server: &Server| {
            tokio::select! {
                () = until(deadline) => {}
                () = patience_ends(server, threads) => {}
            }
        };
        let end = match self.session.launch_until(job, expiry).await {
            Ok(End::Signalled(number)) => bail!(Signalled(number)),
            Err(error) if matches!(error.downcast_ref(), Some(Failure::Output(..))) => {
                return Err(error);
            }
            end => end,
        };
        self.is_alive = matches!(end, Ok(End::Returned(_)));
        let mut log = self.session.server.test_log().take();
        let is_clean_up = |item: &mut Item| item.kind == Kind::CleanUp;
        self.clean_ups
            .extend(log.declarations.extract_if(.., is_clean_up));
        let hung = matches!(end, Ok(End::TimedOut(..) | End::Deadlocked(_)));
        Ok(Launched {
            was_cut_short: hung && (1..threads).contains(&(log.ended_early.len() as u64)),
            end,
            outcome: wording::outcome(&log, threads),
            declarations: log.declarations,
        })
    }
}

/// Completes when some threads have ended early, and the others seem to be waiting for them.
async fn patience_ends(server: &Server, threads: u64) {
    loop {
        sleep(PATIENCE_CHECKS).await;
        let log = server.test_log();
        let is_overdue = log.last_early_end.is_some_and(|at| at.elapsed() > PATIENCE);
        if is_overdue && (log.ended_early.len() as u64) < threads {
            return;
        }
    }
}

fn step_job(step: Step, has_failed: bool) -> Job {
    Job {
        arguments: vec![0, has_failed.into(), step as u64],
        ..Job::new(KERNEL, Grid::ONE_THREAD)
    }
}
