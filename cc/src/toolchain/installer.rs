//! Runs the program that fills a prefix from conda-forge.

use std::io;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

use super::on_path;

/// Creates `prefix`, which must not exist, with the packages that `specs` name.
pub(super) fn install(_cache: &Path, prefix: &Path, specs: &[&str]) -> Result<()> {
    let program = on_path("micromamba")
        .next()
        .context("micromamba is not on the PATH")?;
    run(micromamba(&program).arg(prefix).args(specs))
}

/// A command that still needs the prefix and the specs.
fn micromamba(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.args(["create", "--quiet", "--yes", "--override-channels"]);
    command.args(["--channel", "conda-forge", "--prefix"]);
    command
}

fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().display().to_string();
    // The caller's stdout may be data.
    let status = command
        .stdin(Stdio::null())
        .stdout(io::stderr())
        .status()
        .with_context(|| format!("cannot run {program}"))?;
    ensure!(status.success(), "{program} failed ({status})");
    Ok(())
}
