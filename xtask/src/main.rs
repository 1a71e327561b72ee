//! Set-up, tests, benchmarks and packaging.

mod install;
mod math;
mod workspace;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Each task fetches and builds whatever it needs.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the tools and the library into target/prefix
    Build,
    /// Install the tools, the headers and the library
    Install {
        #[arg(long, value_name = "DIR")]
        prefix: PathBuf,
    },
    /// Measure the math functions' errors against MPFR
    Ulp(math::Arguments),
    /// Count the math functions' instructions beside libdevice's
    Cost(math::Arguments),
    /// Generate the math functions' coefficients
    Coefficients,
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("xtask: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    match task {
        Task::Build => install::stage().map(drop),
        Task::Install { prefix } => install::install(&prefix).map(drop),
        Task::Ulp(arguments) => math::ulp(&arguments),
        Task::Cost(arguments) => math::cost(&arguments),
        Task::Coefficients => math::coefficients(),
    }
}
