//! Runs a kit: side by side in the simulator, and one process at a time on a GPU.

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use gpuc_bench::{Benchmark, ON_GPU};
use libtest_mimic::{Arguments, Completion, Trial};

use crate::Kit;
use crate::check::Check;
use crate::order::Step;
use crate::report::{Machine, Report};

/// The most of the budget that one benchmark may take.
const BENCHMARK_TIME: Duration = Duration::from_secs(120);

/// For a run on a GPU.
pub struct Limits {
    pub end: Option<Instant>,
    pub test_seconds: u32,
    /// Counted from 1.
    pub first_step: usize,
}

pub struct Runner {
    pub kit: Kit,
    pub machine: Machine,
    pub report: Report,
    pub limits: Limits,
    /// Whether only some of the runs on simulated AMD chips are wanted.
    pub is_sample: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Passed,
    Failed,
    Skipped,
    Answered,
}

/// How a step has ended.
struct Outcome {
    verdict: Verdict,
    /// The rest of the line that names the step.
    line: String,
    /// The paragraphs below it.
    details: String,
}

impl Runner {
    /// Runs what has one of `filters` in its name. Returns whether all of that has run and passed.
    pub fn run(&self, filters: &[String]) -> Result<bool> {
        let mut checks = Check::all(&self.kit, &self.machine.backend)?;
        checks.retain(|it| !self.is_sample || it.is_in_sample());
        for check in &mut checks {
            check.gpu_seconds = self.limits.test_seconds;
            check.prebuilt = self.machine.prebuilt;
            check.results = self.report.folder.clone();
        }
        let mut steps = Step::all(checks);
        steps.retain(|(_, step)| filters.iter().any(|it| step.name().contains(it)));
        ensure!(
            !steps.is_empty(),
            "no test or benchmark matches {filters:?}"
        );
        if self.machine.backend == "sim" {
            self.simulate(steps.into_iter().map(|(_, step)| step))
        } else {
            self.run_on_gpu(&steps)
        }
    }

    fn simulate(&self, steps: impl Iterator<Item = Step>) -> Result<bool> {
        let (mut trials, mut benchmarks) = (Vec::new(), Vec::new());
        for step in steps {
            match step {
                Step::Test(check) => trials.push(trial(*check, self.report.clone())),
                Step::Benchmark(name, run) => benchmarks.push((name, run)),
            }
        }
        let mut all_passed = true;
        if !trials.is_empty() {
            self.report.add("## Tests\n\n")?;
            let end = libtest_mimic::run(&Arguments::default(), trials);
            all_passed = !end.has_failed();
            let (passed, failed, skipped) = (end.num_passed, end.num_failed, end.num_ignored);
            let total = format!("\n{passed} passed, {failed} failed, {skipped} skipped.\n\n");
            self.report.add(&total)?;
        }
        for (name, run) in benchmarks {
            self.report.say(&format!("## Benchmark: {name}\n\n"))?;
            let outcome = self.benchmark(name, run, None)?;
            all_passed &= outcome.verdict != Verdict::Failed;
            self.report.say(&outcome.to_string())?;
        }
        Ok(all_passed)
    }

    fn run_on_gpu(&self, steps: &[(&str, Step)]) -> Result<bool> {
        let (first, count) = (self.limits.first_step, steps.len());
        ensure!(
            (1..=count).contains(&first),
            "--from {first}: the steps are 1 to {count}"
        );
        let (start, end) = (Instant::now(), self.limits.end);
        let timeout = Duration::from_secs(self.limits.test_seconds.into());
        let (mut outcomes, mut stage, mut next) = (Vec::new(), "", None);
        for (number, (title, step)) in (1..).zip(steps).skip(first - 1) {
            // A test gets its whole timeout or does not start, so that a timeout means a hang.
            if number != first && end.is_some_and(|end| Instant::now() + timeout > end) {
                next = Some(number);
                break;
            }
            if std::mem::replace(&mut stage, title) != *title {
                let seconds = start.elapsed().as_secs();
                (self.report).say(&format!("\n## {title}, from {seconds} s\n\n"))?;
            }
            // First, so that the report names a step that takes the whole machine down.
            let name = format!("- Step {number}, `{}`: ", step.name());
            self.report.say(&name)?;
            let outcome = match step {
                Step::Test(check) => test(check),
                _ if step.needs_no_gpu() && self.kit.arch().is_some() => {
                    skipped("it simulates or compiles, which `--backend sim` does anywhere")
                }
                Step::Benchmark(name, run) => {
                    let deadline = end.map(|end| end.min(Instant::now() + BENCHMARK_TIME));
                    self.benchmark(name, *run, deadline)?
                }
            };
            let is_late = end.is_some_and(|end| Instant::now() >= end);
            if is_late && outcome.verdict == Verdict::Failed && !matches!(step, Step::Test(_)) {
                let line = "cut short by the budget".to_owned();
                self.report.say(&Outcome { line, ..outcome }.to_string())?;
                next = Some(number);
                break;
            }
            self.report.say(&outcome.to_string())?;
            outcomes.push((name, outcome));
        }
        self.report.say(&summary(&outcomes, start))?;
        if let Some(next) = next {
            self.report.say(&format!(
                "\nThe time is up, with steps {next} to {count} left. `--from {next}` goes on.\n"
            ))?;
        }
        let has_failed = |(_, outcome): &(_, Outcome)| outcome.verdict == Verdict::Failed;
        Ok(next.is_none() && !outcomes.iter().any(has_failed))
    }

    fn benchmark(&self, name: &str, run: Benchmark, deadline: Option<Instant>) -> Result<Outcome> {
        let (mut context, start) = (self.machine.context(&self.kit)?, Instant::now());
        context.deadline = deadline;
        let (table, log) = (run(&context), context.into_log());
        let seconds = start.elapsed().as_secs_f64();
        let table = match table {
            Ok(table) => table,
            Err(error) => {
                let (error, runs) = (format!("{error:#}"), log.runs.join("\n"));
                // The loader's message, which names a kernel that has hung, goes first.
                let mut lines = Vec::from_iter(error.lines());
                lines.sort_by_key(|line| !line.starts_with("gpu-loader: "));
                let why = format!("{}\nThe runs before that:\n{runs}", lines.join("\n"));
                return Ok(failed(seconds, &why));
            }
        };
        let mut details = table.to_string();
        let targets = ON_GPU.iter().filter(|(_, target)| !target.is_empty());
        for (_, target) in targets.filter(|(it, _)| *it == name) {
            details += &format!("Target on a GPU: {target}.\n\n");
        }
        let mut line = format!("ended in {seconds:.1} s");
        if !log.compiled.is_empty() {
            let programs = Vec::from_iter(log.compiled).join(", ");
            line += &format!("; compiled on this machine: {programs}");
        }
        Ok(Outcome {
            verdict: Verdict::Passed,
            line,
            details,
        })
    }
}

fn trial(check: Check, report: Report) -> Trial {
    Trial::ignorable_test(check.name.clone(), move || {
        let outcome = test(&check);
        report.add(&format!("- `{}`: {outcome}", check.name))?;
        match (outcome.verdict, check.skipped) {
            (Verdict::Failed, _) => Err(outcome.details.into()),
            (_, Some(why)) => Ok(Completion::ignored_with(why)),
            _ => Ok(Completion::Completed),
        }
    })
}

fn test(check: &Check) -> Outcome {
    if let Some(why) = &check.skipped {
        return skipped(why);
    }
    let start = Instant::now();
    let (result, seconds) = (check.run(), start.elapsed().as_secs_f64());
    let (verdict, word) = if check.is_question() {
        (Verdict::Answered, "answered")
    } else {
        (Verdict::Passed, "passed")
    };
    match result {
        Ok(remarks) => Outcome {
            verdict,
            line: [vec![format!("{word} in {seconds:.1} s")], remarks]
                .concat()
                .join("; "),
            details: String::new(),
        },
        Err(error) => failed(seconds, &format!("{error:#}")),
    }
}

fn skipped(why: &str) -> Outcome {
    Outcome {
        verdict: Verdict::Skipped,
        line: format!("skipped: {why}"),
        details: String::new(),
    }
}

fn failed(seconds: f64, why: &str) -> Outcome {
    let first = why.lines().next().unwrap_or_default();
    Outcome {
        verdict: Verdict::Failed,
        line: format!("FAILED in {seconds:.1} s: {first:.300}"),
        details: format!("````\n{}\n````\n\n", why.trim_end()),
    }
}

/// The counts, and once more the answers and the failures.
fn summary(outcomes: &[(String, Outcome)], start: Instant) -> String {
    use Verdict::{Answered, Failed, Passed, Skipped};
    let [passed, failed, skipped, answered] = [Passed, Failed, Skipped, Answered]
        .map(|verdict| outcomes.iter().filter(|it| it.1.verdict == verdict).count());
    let mut text = format!(
        "\n## Summary\n\nIn {} s: {passed} passed, {failed} failed, {skipped} skipped, {answered} answered.\n\n",
        start.elapsed().as_secs()
    );
    for (name, outcome) in outcomes {
        if [Failed, Answered].contains(&outcome.verdict) {
            text += &format!("{name}{}\n", outcome.line);
        }
    }
    text
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let gap = if self.details.is_empty() { "" } else { "\n" };
        write!(formatter, "{}\n{gap}{}", self.line, self.details)
    }
}
