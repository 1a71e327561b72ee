//! Runs a test image, with GoogleTest's flags, output and reports.
//!
//! The image only declares its tests, as functions. Choosing, ordering, counting and reporting all
//! happen here, where a crash cannot lose them, and each test is a launch of its own.
//!
//! The modules, from the bottom up: `device` is the interface to wherever the image runs, and `log`
//! collects what the image sends. `attributes` and `catalog` list its tests, and `flags`, `filter` and
//! `plan` choose among them. `outcome` holds the results, and `failure_text`, `console` and `report`
//! show them. With `answer`, `regex` and `capture`, `service` answers the image's questions, and
//! `journal` keeps the results for it. `image` makes the launches, `events` announces them, and
//! `runner` decides their order. `death` does so for one death test.

mod answer;
mod attributes;
mod capture;
mod catalog;
mod console;
mod death;
mod device;
mod events;
mod failure_text;
mod filter;
mod flags;
mod image;
mod journal;
mod log;
mod outcome;
mod plan;
mod regex;
mod report;
mod runner;
mod service;

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use console::Console;
pub use death::run_death_test;
pub use device::{Device, End, GridRequest, Launch, StopKind};
pub use flags::Flags;
use image::{Image, Started};
use plan::{Plan, PlannedSuite};
use report::ReportFile;
use runner::Runner;
pub use service::{Death, DeathTest, Role, Service};

const TESTS_FAILED: u8 = 1;

pub struct Settings<'a> {
    pub image: &'a Path,
    pub flags: &'a Flags,
    /// Is given the arguments that neither the runner nor the image reads, and may refuse them.
    pub check_unread: fn(&[OsString]) -> Result<()>,
    /// Prints a message that is not a part of GoogleTest's output.
    pub warn: fn(&str),
    /// For each test, and for each step outside the tests.
    pub timeout: Option<Duration>,
    /// The first iteration's, on a device whose schedule depends on a seed.
    pub seed: Option<u64>,
    /// It is part of the device's server.
    pub service: &'a Service,
}

/// Runs the tests of the image that `device` has loaded, and returns the exit status.
pub async fn run(device: &mut impl Device, settings: &Settings<'_>) -> Result<u8> {
    let mut image = Image::new(device, settings);
    let (flags, console) = (settings.flags, Console::new(settings.flags));
    flags.accept()?;
    if flags.help {
        console.write(flags::HELP)?;
        return Ok(0);
    }
    let (catalog, start_up) = match image.start().await? {
        Started::Ready(catalog, outcome) => (catalog, outcome),
        Started::Ended(status, outcome) => {
            console.findings(&outcome)?;
            return Ok(status);
        }
    };
    let flags = &flags.with(&settings.service.state().assigned)?;
    let console = Console::new(flags);
    if !image.reads_arguments {
        (settings.check_unread)(&flags.others)?;
    }
    let plan = Plan::new(&catalog, flags);
    let report = ReportFile::create(flags, settings.image)?;
    if let Some(reason) = lack_of_tests(&plan, flags) {
        (settings.warn)(reason);
        return Ok(TESTS_FAILED);
    }
    if flags.list_tests {
        console.list(&plan)?;
        report.write_list(&plan)?;
        return Ok(0);
    }

    let runner = Runner {
        image: &mut image,
        flags,
        console: &console,
        report: &report,
    };
    let passed = runner.run(&plan, start_up).await?;
    let status = image.finish(passed, &console).await?;
    Ok(match passed || image.main_decides {
        true => status,
        false => TESTS_FAILED,
    })
}

fn lack_of_tests(plan: &Plan, flags: &Flags) -> Option<&'static str> {
    let selects_none = !flags.list_tests && plan.sum(PlannedSuite::running) == 0;
    if flags.fail_if_no_test_linked && plan.suites.is_empty() {
        Some("the image has no tests, and --gtest_fail_if_no_test_linked is set")
    } else if flags.fail_if_no_test_selected && selects_none {
        Some("no test is selected, and --gtest_fail_if_no_test_selected is set")
    } else {
        None
    }
}
