//! The end-to-end tests and the benchmarks, which always run from a kit.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::install;
use crate::workspace::{self, cargo, run};

/// Builds a kit of the programs whose names contain `filter`, and returns its one command.
pub fn build(filter: &str, every_chip: bool) -> Result<PathBuf> {
    let prefix = install::stage()?;
    workspace::build(&["gpuc-kit"])?;
    let kit = workspace::target().join("gpu-kit");
    let mut builder = Command::new(workspace::binary("gpuc-kit"));
    builder.arg("build").args([prefix.root(), &kit]).arg(filter);
    run(builder.args(every_chip.then_some("--every-chip")))?;
    Ok(kit.join("gpuc-kit"))
}

/// Runs the test programs whose names contain `filter` in the simulator.
pub fn test_programs(filter: &str, every_chip: bool) -> Result<()> {
    run(Command::new(build(filter, every_chip)?).args(["--backend", "sim", "tests/"]))
}

/// Runs everything: the crates' own tests, and then the whole kit in the simulator.
pub fn test_all() -> Result<()> {
    let kit = build("", true)?;
    crate::dist::pack()?;
    run(cargo("test").args(["--workspace", "--no-fail-fast"]))?;
    run(Command::new(kit).args(["--backend", "sim"]))
}

pub fn bench(filter: &str) -> Result<()> {
    let mut kit = Command::new(build("bench/", false)?);
    let mut path = workspace::target().join("prefix/bin:").into_os_string();
    path.extend(std::env::var_os("PATH"));
    run(kit.env("PATH", path).arg(format!("bench/{filter}")))
}

pub fn soak(options: &[String]) -> Result<()> {
    run(Command::new(build("bench/soak", false)?)
        .arg("soak")
        .args(options))
}
