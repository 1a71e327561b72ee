//! Runs a test image, with GoogleTest's flags, output and reports.
//!
//! The image only declares its tests, as functions. Choosing, ordering, counting and reporting all
//! happen here, where a crash cannot lose them, and each test is a launch of its own.
//!
//! The modules, from the bottom up: `device` is the interface to wherever the image runs, and `log`
//! collects what the image sends. `catalog` lists its tests, and `flags`, `filter` and `plan` choose
//! among them. `outcome` holds the results, and `failure_text`, `console` and `report` show them.
//! `image` makes the launches, in the order that `runner` decides.

mod catalog;
mod console;
mod device;
mod failure_text;
mod filter;
mod flags;
mod image;
mod log;
mod outcome;
mod plan;
mod report;
mod runner;

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use console::Console;
pub use device::{Device, End, GridRequest, Launch, StopKind};
use flags::Flags;
use image::{Image, Started};
pub use log::SharedLog;
use plan::Plan;
use report::ReportFile;
use runner::Runner;

const TESTS_FAILED: u8 = 1;

pub struct Settings<'a> {
    pub image: &'a Path,
    /// The program's arguments, among which are GoogleTest's flags.
    pub arguments: &'a [OsString],
    /// For each test, and for each step outside the tests.
    pub timeout: Option<Duration>,
    /// The first iteration's, on a device whose schedule depends on a seed.
    pub seed: Option<u64>,
    /// What the device's server gives the image's messages to.
    pub log: &'a SharedLog,
}

/// Runs the tests of the image that `device` has loaded, and returns the exit status.
pub async fn run(device: &mut impl Device, settings: &Settings<'_>) -> Result<u8> {
    let mut image = Image::new(device, settings);
    let flags = Flags::read(settings.arguments)?;
    let console = Console::new(&flags);
    if flags.help {
        console.write(flags::HELP)?;
        return Ok(0);
    }
    let (catalog, start_up) = match image.start().await? {
        Started::Ready(catalog, outcome) => (catalog, outcome),
        Started::Ended(status, outcome) => {
            console.findings(&outcome)?;
            return Ok(status.max(outcome.failed().into()));
        }
    };
    let plan = Plan::new(&catalog, &flags);
    let report = ReportFile::create(&flags, settings.image)?;
    if flags.list_tests {
        console.list(&plan)?;
        report.write_list(&plan)?;
        return Ok(0);
    }

    let runner = Runner {
        image: &mut image,
        flags: &flags,
        console: &console,
        report: &report,
    };
    let passed = runner.run(&plan, start_up).await?;
    let status = image.finish(passed, &console).await?;
    Ok(if passed { status } else { TESTS_FAILED })
}
