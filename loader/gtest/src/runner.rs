//! The order of a run: iterations, environments, suites and tests.

use std::time::Instant;

use anyhow::Result;
use gpuc_proto::testing::Event;

use crate::catalog::{Call, Test};
use crate::console::Console;
use crate::device::{Device, GridRequest};
use crate::events;
use crate::flags::Flags;
use crate::image::Image;
use crate::outcome::{Outcome, RunResult, Severity, SuiteResult, TestResult, Timing};
use crate::plan::{Plan, PlannedSuite, PlannedTest};
use crate::report::ReportFile;
use crate::service::Running;

/// What becomes of tests that cannot run.
#[derive(Clone, Copy)]
enum Bypass {
    Skip,
    /// GoogleTest would skip these too, but CTest ignores the status of a test that says it was skipped.
    Fail,
}

impl Bypass {
    /// For the tests that follow a set-up which has not succeeded.
    fn after(set_up: &Outcome) -> Self {
        match set_up.failed() {
            true => Self::Fail,
            false => Self::Skip,
        }
    }
}

pub struct Runner<'a, 'i, D> {
    pub image: &'a mut Image<'i, D>,
    pub flags: &'a Flags,
    pub console: &'a Console<'a>,
    pub report: &'a ReportFile,
}

impl<D: Device> Runner<'_, '_, D> {
    /// Returns whether every iteration has passed. `start_up` is the outcome of the start of `main`.
    pub async fn run(mut self, plan: &Plan<'_>, start_up: Outcome) -> Result<bool> {
        let iterations = u64::try_from(self.flags.repeat).unwrap_or(u64::MAX);
        let (first_seed, mut failures) = (self.image.seed, Vec::new());
        // An environment's failure or skip counts for as long as it stays set up.
        let mut global = Outcome::default();
        self.image.journal.list(plan);
        self.image.journal.order(plan, 0);
        self.record(&mut global, start_up).await?;
        self.announce(Event::ProgramStart, &mut global, |_, _| Ok(()))
            .await?;
        for iteration in 0..iterations {
            let recreate = self.flags.recreate_environments;
            let ends =
                [iteration == 0, iteration + 1 == iterations].map(|is_end| is_end || recreate);
            self.image.seed = first_seed.map(|seed| seed.wrapping_add(iteration));
            let plan = plan.for_iteration(iteration);
            self.image.journal.order(&plan, iteration);
            let print = |console: &Console, _: &_| console.iteration_start(&plan, iteration);
            self.announce(Event::IterationStart, &mut global, print)
                .await?;
            let mut result = self.iteration(&plan, global, ends).await?;
            self.image.journal.summarise(&result.outcome, result.timing);
            let print = |console: &Console, result: &RunResult| console.iteration_end(result);
            self.announce(Event::IterationEnd, &mut result, print)
                .await?;
            // A pass is reported only once no iteration has failed, and none can be cut short.
            if result.failed() || failures.is_empty() && iteration + 1 == iterations {
                self.report.write(&result)?;
            }
            if result.failed() {
                failures.push((iteration, self.image.seed));
            }
            global = result.outcome;
        }
        if iterations > 1 {
            self.console.failed_iterations(&failures, iterations)?;
        }
        let mut last = Outcome::default();
        self.announce(Event::ProgramEnd, &mut last, |_, _| Ok(()))
            .await?;
        self.image.journal.finish();
        self.image.update().await?;
        Ok(failures.is_empty() && !last.failed())
    }

    async fn iteration<'p>(
        &mut self,
        plan: &'p Plan<'p>,
        mut outcome: Outcome,
        [sets_up, tears_down]: [bool; 2],
    ) -> Result<RunResult<'p>> {
        let start = Instant::now();
        let has_work = plan.sum(PlannedSuite::running) != 0;
        if has_work && sets_up {
            let print = |console: &Console, _: &_| console.environments("set-up.");
            self.announce(Event::SetUpStart, &mut outcome, print)
                .await?;
            if !self.image.is_alive() {
                self.image.restart().await?;
            }
            self.set_up_environments(&mut outcome).await?;
            self.announce(Event::SetUpEnd, &mut outcome, |_, _| Ok(()))
                .await?;
        }
        let mut suites = Vec::new();
        let mut bypass = outcome.ended_early().then(|| Bypass::after(&outcome));
        for suite in &plan.suites {
            let result = self.suite(suite, bypass).await?;
            bypass = bypass.or(self.fail_fast(result.failed()));
            suites.push(result);
        }
        if has_work && tears_down {
            let print = |console: &Console, _: &_| console.environments("tear-down");
            self.announce(Event::TearDownStart, &mut outcome, print)
                .await?;
            for hooks in self.image.catalog.environments.clone().iter().rev() {
                self.hook(hooks.tear_down, &mut outcome).await?;
            }
            self.announce(Event::TearDownEnd, &mut outcome, |_, _| Ok(()))
                .await?;
        }
        Ok(RunResult {
            plan,
            device: self.image.describe_device(),
            suites,
            outcome,
            timing: Timing::since(start),
        })
    }

    fn fail_fast(&self, has_failed: bool) -> Option<Bypass> {
        (self.flags.fail_fast && has_failed).then_some(Bypass::Skip)
    }

    async fn set_up_environments(&mut self, outcome: &mut Outcome) -> Result<()> {
        for hooks in self.image.catalog.environments.clone() {
            self.hook(hooks.set_up, outcome).await?;
        }
        Ok(())
    }

    async fn suite<'p>(
        &mut self,
        planned: &'p PlannedSuite<'p>,
        mut bypass: Option<Bypass>,
    ) -> Result<SuiteResult<'p>> {
        let (start, runs) = (Instant::now(), planned.running() != 0);
        let (mut tests, mut outcome, mut is_set_up) = (Vec::new(), Outcome::default(), false);
        let index = Some(planned.index);
        self.image.journal.enter(index, None);
        if runs {
            self.announce(Event::SuiteStart, &mut outcome, |_, _| Ok(()))
                .await?;
            let print = |console: &Console, _: &_| console.suite_start(planned);
            self.announce(Event::CaseStart, &mut outcome, print).await?;
        }
        for test in planned.tests.iter().filter(|test| test.matches_filter) {
            if runs && bypass.is_none() && (!is_set_up || test.runs && !self.image.is_alive()) {
                self.set_up_suite(planned.index, &mut outcome).await?;
                is_set_up = true;
                bypass = (!outcome.entries.is_empty()).then(|| Bypass::after(&outcome));
            }
            let mut result = TestResult {
                planned: test,
                outcome: Outcome::default(),
                timing: Timing::NEVER,
            };
            self.image.journal.enter(index, Some(test.index));
            if test.runs {
                self.test(planned, &mut result, bypass).await?;
                bypass = bypass.or(self.fail_fast(result.outcome.failed()));
            } else if runs && test.is_disabled && bypass.is_none() {
                let print = |it: &Console, _: &_| it.test_disabled(planned.suite, test.test);
                self.announce(Event::TestDisabled, &mut outcome, print)
                    .await?;
            }
            self.image.journal.enter(index, None);
            tests.extend(test.is_reported.then_some(result));
        }
        if is_set_up {
            let hooks = self.image.catalog.suites[planned.index].hooks;
            self.hook(hooks.tear_down, &mut outcome).await?;
        }
        let mut result = SuiteResult {
            planned,
            tests,
            outcome,
            timing: Timing::NEVER,
        };
        if runs {
            result.timing = Timing::since(start);
            self.image.journal.summarise(&result.outcome, result.timing);
            self.announce(Event::SuiteEnd, &mut result, |_, _| Ok(()))
                .await?;
            let print = |console: &Console, result: &SuiteResult| console.suite_end(result);
            self.announce(Event::CaseEnd, &mut result, print).await?;
        }
        self.image.journal.enter(None, None);
        Ok(result)
    }

    /// A crash loses all the device's state, so everything is then set up again.
    async fn set_up_suite(&mut self, suite: usize, outcome: &mut Outcome) -> Result<()> {
        if !self.image.is_alive() {
            self.image.restart().await?;
            self.set_up_environments(outcome).await?;
        }
        let hooks = self.image.catalog.suites[suite].hooks;
        self.hook(hooks.set_up, outcome).await
    }

    async fn test(
        &mut self,
        suite: &PlannedSuite<'_>,
        result: &mut TestResult<'_>,
        bypass: Option<Bypass>,
    ) -> Result<()> {
        let (start, planned) = (Instant::now(), result.planned);
        let print = |console: &Console, _: &_| console.test_start(suite.suite, planned.test);
        self.announce(Event::TestStart, result, print).await?;
        let found = match bypass {
            _ if result.outcome.ended_early() => Outcome::default(),
            None => self.body(suite.index, planned).await?,
            Some(Bypass::Skip) => Outcome::of(Severity::Skip, Some(planned.test), "".into()),
            Some(Bypass::Fail) => {
                let text = "The test has not run, because its set-up has failed.";
                Outcome::of(Severity::Fatal, Some(planned.test), text.into())
            }
        };
        result.timing = Timing::since(start);
        self.record(&mut result.outcome, found).await?;
        self.image.journal.summarise(&result.outcome, result.timing);
        let print = |console: &Console, it: &TestResult| console.test_end(suite.suite, it);
        self.announce(Event::TestEnd, result, print).await
    }

    async fn body(&mut self, suite: usize, planned: &PlannedTest<'_>) -> Result<Outcome> {
        let test: Test = self.image.catalog.suites[suite].tests[planned.index].clone();
        let Some(body) = test.body else {
            let error = test.error.clone().unwrap_or_default();
            return Ok(Outcome::of(Severity::Failure, Some(&test), error));
        };
        let deadline = self.image.deadline();
        self.image.running = Some(Running {
            suite,
            test: planned.index,
            seed: self.image.seed,
        });
        let mut outcome = self
            .image
            .call(body, test.grid, deadline, Some(&test))
            .await?;
        for &after in &test.after {
            if !outcome.ended_early() {
                let one = GridRequest::ONE_THREAD;
                outcome.extend(self.image.call(after, one, deadline, Some(&test)).await?);
            }
        }
        Ok(outcome)
    }

    /// Runs a set-up or a tear-down on one thread. After a crash there is nothing to tear down.
    async fn hook(&mut self, call: Option<Call>, outcome: &mut Outcome) -> Result<()> {
        let Some(call) = call.filter(|_| self.image.is_alive()) else {
            return Ok(());
        };
        self.image.update().await?;
        let (one, deadline) = (GridRequest::ONE_THREAD, self.image.deadline());
        let found = self.image.call(call, one, deadline, None).await?;
        self.record(outcome, found).await
    }

    async fn announce<T: AsMut<Outcome>>(
        &mut self,
        event: Event,
        subject: &mut T,
        print: impl Fn(&Console, &T) -> Result<()>,
    ) -> Result<()> {
        events::announce((self.image, self.console), event, subject, print).await
    }

    async fn record(&mut self, outcome: &mut Outcome, found: Outcome) -> Result<()> {
        events::record((self.image, self.console), outcome, found).await
    }
}
