//! The end-to-end tests and the benchmarks, which always run from a kit.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::install;
use crate::workspace::{self, cargo, run};

/// Builds a kit of the programs whose names contain `filter`, and returns its one command. `chips`
/// is `none`, `shared` or `every`, as `gpuc_tests::build::Chips` describes.
pub fn build(filter: &str, chips: &str) -> Result<PathBuf> {
    let prefix = install::stage()?;
    workspace::build(&["gpuc-kit"])?;
    let kit = workspace::target().join("gpu-kit");
    let mut builder = Command::new(workspace::binary("gpuc-kit"));
    builder.arg("build").args([prefix.root(), &kit]).arg(filter);
    run(builder.args(["--chips", chips]))?;
    Ok(kit.join("gpuc-kit"))
}

/// Runs the test programs whose names contain `filter` in the simulator.
pub fn test_programs(filter: &str, every_chip: bool) -> Result<()> {
    let chips = if every_chip { "every" } else { "none" };
    run(Command::new(build(filter, chips)?).args(["--backend", "sim", "tests/"]))
}

/// Runs everything: the crates' own tests, and then the whole kit in the simulator.
pub fn test_all(every_chip: bool) -> Result<()> {
    let kit = build("", if every_chip { "every" } else { "shared" })?;
    crate::dist::pack()?;
    run(cargo("test").args(["--workspace", "--no-fail-fast"]))?;
    run(Command::new(kit).args(["--backend", "sim"]))
}

pub fn bench(filter: &str) -> Result<()> {
    let mut kit = Command::new(build("bench/", "none")?);
    let mut path = workspace::target().join("prefix/bin:").into_os_string();
    path.extend(std::env::var_os("PATH"));
    run(kit.env("PATH", path).arg(format!("bench/{filter}")))
}

pub fn soak(options: &[String]) -> Result<()> {
    run(Command::new(build("bench/soak", "none")?)
        .arg("soak")
        .args(options))
}
