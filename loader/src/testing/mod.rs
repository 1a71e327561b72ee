//! Runs a test image, with GoogleTest's interface.
//!
//! The image only declares its tests, as functions. Choosing, ordering, counting and reporting all
//! happen here, where a crash cannot lose them, and each test is a launch of its own.

mod catalog;
mod console;
mod filter;
mod flags;
mod image;
mod outcome;
mod plan;
mod report;
mod runner;
mod wording;

use anyhow::Result;

use crate::options::Options;
use crate::session::Session;
use crate::stats::StatsFile;
use crate::{say, status};
use console::Console;
use flags::Flags;
use image::{Image, Signalled, Started};
use plan::Plan;
use report::ReportFile;
use runner::Runner;

/// Returns the exit status.
pub async fn run(options: &Options, session: Session, stats: StatsFile<'_>) -> Result<u8> {
    let mut image = Image::new(options, session);
    let status = run_image(options, &mut image).await;
    stats.write(&image.close().await?)?;
    status.or_else(|error| {
        let signalled = error.downcast::<Signalled>()?;
        say(&signalled);
        Ok(128 + signalled.0 as u8)
    })
}

async fn run_image(options: &Options, image: &mut Image<'_>) -> Result<u8> {
    let flags = Flags::read(&options.command[1..])?;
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
    let report = ReportFile::create(&flags, options.image())?;
    if flags.list_tests {
        console.list(&plan)?;
        report.write_list(&plan)?;
        return Ok(0);
    }

    let runner = Runner {
        image,
        flags: &flags,
        console: &console,
        report: &report,
    };
    let passed = runner.run(&plan, start_up).await?;
    let status = image.finish(passed, &console).await?;
    Ok(if passed { status } else { status::TESTS_FAILED })
}
