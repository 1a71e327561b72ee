//! Runs the tools of `mathlab/`.

use anyhow::Result;

use crate::install;
use crate::workspace::{self, cargo, run};

/// What goes to the tool, `--help` included.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Arguments {
    #[arg(allow_hyphen_values = true)]
    rest: Vec<String>,
}

pub fn ulp(arguments: &Arguments) -> Result<()> {
    let mut command = cargo("run");
    // Without this an FMA is a call, and a sweep takes several times as long.
    command.env("RUSTFLAGS", "-Ctarget-cpu=native");
    command
        .arg("--target-dir")
        .arg(workspace::target().join("native"));
    run(command
        .args(["--package", "gpuc-ulp", "--"])
        .args(&arguments.rest))
}

pub fn cost(arguments: &Arguments) -> Result<()> {
    let compiler = install::stage()?.tool("gpuc-cc");
    let mut command = cargo("run");
    command
        .args(["--bin", "gpuc-cost", "--", "--compiler"])
        .arg(compiler);
    run(command.args(&arguments.rest))
}

pub fn coefficients() -> Result<()> {
    run(cargo("run").args(["--package", "gpuc-fit"]))
}
