//! GoogleTest's console lines, which IDEs and CTest parse.

use std::cell::RefCell;
use std::fmt::{Display, Write};
use std::io::IsTerminal;

use anyhow::{Context, Result};
use gpuc_host::{Destination, StandardStreams, Stream, printable};

use crate::catalog::{Suite, Test};
use crate::flags::Flags;
use crate::outcome::{Entry, Outcome, RunResult, SuiteResult, TestResult, Timing};
use crate::plan::{Plan, PlannedSuite};

const RED: u8 = 31;
const GREEN: u8 = 32;
const YELLOW: u8 = 33;

/// The colour and the text of the brackets that start a line.
type Tag = (u8, &'static str);
const SECTION: Tag = (GREEN, "----------");
const SKIPPED: Tag = (GREEN, "  SKIPPED ");
const FAILED: Tag = (RED, "  FAILED  ");

/// How much of a parameter a listing shows.
const LISTED_CHARACTERS: usize = 250;
const LISTED_ITERATIONS: usize = 10;

pub struct Console<'a> {
    flags: &'a Flags,
    color: bool,
    /// Where the lines go in place of stdout, if anywhere.
    kept: Option<RefCell<String>>,
}

impl<'a> Console<'a> {
    pub fn new(flags: &'a Flags) -> Self {
        let is_capable = std::env::var_os("TERM").is_some_and(|term| term != "dumb");
        let color = (flags.color).unwrap_or(is_capable && std::io::stdout().is_terminal());
        let kept = None;
        Self { flags, color, kept }
    }

    /// What `print` would write.
    pub fn text_of(&self, print: impl FnOnce(&Self) -> Result<()>) -> Result<String> {
        let console = Self {
            kept: Some(RefCell::default()),
            ..*self
        };
        print(&console)?;
        Ok(console.kept.unwrap_or_default().into_inner())
    }

    fn write_raw(&self, text: &str) -> Result<()> {
        if let Some(kept) = &self.kept {
            kept.borrow_mut().push_str(text);
            return Ok(());
        }
        let written = StandardStreams.write_all(Stream::Stdout, text.as_bytes());
        written.context("cannot write to stdout")
    }

    pub fn write(&self, text: &str) -> Result<()> {
        self.write_raw(&printable(text))
    }

    /// The only source of escape codes. `rest` has no colour.
    fn paint(&self, color: u8, text: &str, rest: &str) -> Result<()> {
        let [text, rest] = [text, rest].map(printable);
        self.write_raw(&match self.color {
            true => format!("\x1b[0;{color}m{text}\x1b[m{rest}"),
            false => text + &rest,
        })
    }

    fn line(&self, (color, tag): Tag, text: impl Display) -> Result<()> {
        self.paint(color, &format!("[{tag}] "), &format!("{text}\n"))
    }

    /// A line that `--gtest_brief` leaves out.
    fn progress(&self, tag: Tag, text: impl Display) -> Result<()> {
        if self.flags.brief {
            return Ok(());
        }
        self.line(tag, text)
    }

    fn time(&self, timing: Timing, suffix: &str) -> String {
        match self.flags.print_time {
            true => format!(" ({} ms{suffix})", timing.length.as_millis()),
            false => String::new(),
        }
    }

    pub fn list(&self, plan: &Plan) -> Result<()> {
        let comment = |label: &str, value: &Option<String>| {
            value.as_ref().map_or_else(String::new, |value| {
                let value = value.replace('\n', "\\n");
                match value.char_indices().nth(LISTED_CHARACTERS) {
                    Some((end, _)) => format!("  # {label} = {}...", &value[..end]),
                    None => format!("  # {label} = {value}"),
                }
            })
        };
        let mut text = String::new();
        for PlannedSuite { suite, tests, .. } in &plan.suites {
            let tests = tests.iter().filter(|test| test.matches_filter);
            for (index, test) in tests.map(|planned| planned.test).enumerate() {
                if index == 0 {
                    let comment = comment("TypeParam", &suite.type_param);
                    writeln!(text, "{}.{comment}", suite.name)?;
                }
                let comment = comment("GetParam()", &test.value_param);
                writeln!(text, "  {}{comment}", test.name)?;
            }
        }
        self.write(&text)
    }

    pub fn iteration_start(&self, plan: &Plan, iteration: u64) -> Result<()> {
        let flags = self.flags;
        if flags.brief {
            return Ok(());
        }
        if flags.repeat != 1 {
            let number = iteration + 1;
            self.write(&format!(
                "\nRepeating all tests (iteration {number}) . . .\n\n"
            ))?;
        }
        let notes = [
            (flags.filter != "*").then(|| format!("Google Test filter = {}", flags.filter)),
            (flags.shard.filter(|it| it.total > 1))
                .map(|it| format!("This is test shard {} of {}.", it.index + 1, it.total)),
            (plan.shuffle_seed)
                .map(|it| format!("Randomizing tests' orders with a seed of {it} .")),
        ];
        for note in notes.into_iter().flatten() {
            self.paint(YELLOW, &format!("Note: {note}\n"), "")?;
        }
        self.line((GREEN, "=========="), format!("Running {}.", totals(plan)))
    }

    pub fn environments(&self, step: &str) -> Result<()> {
        self.progress(SECTION, format!("Global test environment {step}"))
    }

    pub fn suite_start(&self, planned: &PlannedSuite) -> Result<()> {
        let (tests, suite) = (count(planned.running(), "test"), planned.suite);
        let comment = parameters(suite, &Test::default());
        self.progress(SECTION, format!("{tests} from {}{comment}", suite.name))
    }

    pub fn suite_end(&self, result: &SuiteResult) -> Result<()> {
        if !self.flags.print_time {
            return Ok(());
        }
        let tests = count(result.planned.running(), "test");
        let time = self.time(result.timing, " total");
        let name = &result.planned.suite.name;
        self.progress(SECTION, format!("{tests} from {name}{time}\n"))
    }

    pub fn test_start(&self, suite: &Suite, test: &Test) -> Result<()> {
        self.progress((GREEN, " RUN      "), full_name(suite, test))
    }

    pub fn test_disabled(&self, suite: &Suite, test: &Test) -> Result<()> {
        self.progress((YELLOW, " DISABLED "), full_name(suite, test))
    }

    pub fn test_end(&self, suite: &Suite, result: &TestResult) -> Result<()> {
        let test = result.planned.test;
        let (name, time) = (full_name(suite, test), self.time(result.timing, ""));
        if result.outcome.failed() {
            self.line(FAILED, name + &parameters(suite, test) + &time)
        } else if result.outcome.skipped() {
            self.progress(SKIPPED, name + &time)
        } else {
            self.progress((GREEN, "       OK "), name + &time)
        }
    }

    pub fn findings(&self, outcome: &Outcome) -> Result<()> {
        (outcome.entries.iter()).try_for_each(|entry| self.finding(entry))
    }

    pub fn finding(&self, entry: &Entry) -> Result<()> {
        match entry.is_success() {
            true => Ok(()),
            false => self.write(&format!("{entry}\n\n")),
        }
    }

    pub fn iteration_end(&self, result: &RunResult) -> Result<()> {
        let (flags, plan, time) = (self.flags, result.plan, self.time(result.timing, " total"));
        self.line(
            (GREEN, "=========="),
            format!("{} ran.{time}", totals(plan)),
        )?;
        let facts: Vec<_> = (result.device.iter())
            .map(|(key, value)| format!("{}: {value}", key.replace('_', " ")))
            .collect();
        self.line((GREEN, "  DEVICE  "), facts.join(", "))?;

        let [failed, skipped] = [Outcome::failed, Outcome::skipped].map(|it| result.count(it));
        let passed = count(plan.sum(PlannedSuite::running) - failed - skipped, "test");
        self.line((GREEN, "  PASSED  "), format!("{passed}."))?;
        if skipped != 0 && self.flags.brief {
            self.line(SKIPPED, format!("{}.", count(skipped, "test")))?;
        } else if skipped != 0 {
            self.list_results(result, SKIPPED, Outcome::skipped)?;
        }
        if result.failed() && !self.flags.brief {
            self.list_failures(result)?;
        }

        let disabled = plan.sum(PlannedSuite::disabled);
        if disabled != 0 && !flags.also_run_disabled_tests {
            self.write(if result.failed() { "" } else { "\n" })?;
            let tests = count(disabled, "DISABLED TEST").to_uppercase();
            self.paint(YELLOW, &format!("  YOU HAVE {tests}\n\n"), "")?;
        }
        if flags.filter != "*" && plan.sum(|suite| suite.count(|test| test.matches_filter)) == 0 {
            let filter = &flags.filter;
            let warning =
                format!("WARNING: filter \"{filter}\" did not match any test; no tests were run\n");
            self.paint(YELLOW, &warning, "")?;
        }
        Ok(())
    }

    fn list_results(
        &self,
        result: &RunResult,
        tag: Tag,
        wanted: fn(&Outcome) -> bool,
    ) -> Result<()> {
        let tests = count(result.count(wanted), "test");
        self.line(tag, format!("{tests}, listed below:"))?;
        for SuiteResult { planned, tests, .. } in &result.suites {
            for result in tests.iter().filter(|result| wanted(&result.outcome)) {
                let mut name = full_name(planned.suite, result.planned.test);
                if result.outcome.failed() {
                    name += &parameters(planned.suite, result.planned.test);
                }
                self.line(tag, name)?;
            }
        }
        Ok(())
    }

    fn list_failures(&self, result: &RunResult) -> Result<()> {
        let total = |number: usize, noun| {
            let padding = if number < 10 { " " } else { "" };
            let total = count(number, noun).to_uppercase();
            self.write(&format!("\n{padding}{total}\n"))
        };
        self.list_results(result, FAILED, Outcome::failed)?;
        total(result.count(Outcome::failed), "failed test")?;
        let suites = || result.suites.iter().filter(|suite| suite.outcome.failed());
        for suite in suites() {
            let name = &suite.planned.suite.name;
            self.line(
                FAILED,
                format!("{name}: SetUpTestSuite or TearDownTestSuite"),
            )?;
        }
        match suites().count() {
            0 => Ok(()),
            number => total(number, "failed test suite"),
        }
    }

    /// Each failure is an iteration, and its seed.
    pub fn failed_iterations(&self, failures: &[(u64, Option<u64>)], of: u64) -> Result<()> {
        let describe = |&(iteration, seed): &(u64, Option<u64>)| match seed {
            Some(seed) => format!("{} (--seed {seed})", iteration + 1),
            None => (iteration + 1).to_string(),
        };
        if failures.is_empty() {
            return Ok(());
        }
        let mut listed = Vec::from_iter(failures.iter().take(LISTED_ITERATIONS).map(describe));
        listed.extend(failures.get(LISTED_ITERATIONS).map(|_| "...".into()));
        let (failed, listed) = (failures.len(), listed.join(", "));
        let text = format!("{failed} of {of} iterations failed: {listed}");
        self.line((RED, "  REPEAT  "), text)
    }
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

fn totals(plan: &Plan) -> String {
    let tests = count(plan.sum(PlannedSuite::running), "test");
    let suites = plan.sum(|suite| usize::from(suite.running() != 0));
    format!("{tests} from {}", count(suites, "test suite"))
}

fn full_name(suite: &Suite, test: &Test) -> String {
    format!("{}.{}", suite.name, test.name)
}

fn parameters(suite: &Suite, test: &Test) -> String {
    match (&suite.type_param, &test.value_param) {
        (Some(name), Some(value)) => format!(", where TypeParam = {name} and GetParam() = {value}"),
        (Some(name), _) => format!(", where TypeParam = {name}"),
        (_, Some(value)) => format!(", where GetParam() = {value}"),
        _ => String::new(),
    }
}
