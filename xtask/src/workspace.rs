//! Where things are in the checkout, and how to run cargo there.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask is in the workspace")
}

/// cargo's build folder, wherever it has been configured to be. This program is in its `release`.
pub fn target() -> PathBuf {
    static TARGET: std::sync::LazyLock<PathBuf> = std::sync::LazyLock::new(|| {
        let program = std::env::current_exe().expect("a program knows its path");
        program
            .ancestors()
            .nth(2)
            .expect("cargo built this program")
            .to_owned()
    });
    TARGET.clone()
}

/// The build folder for the GPU targets, which may use another rustc.
pub fn device_target() -> PathBuf {
    target().join("device")
}

pub fn binary(name: &str) -> PathBuf {
    target().join("release").join(name)
}

/// Everything is built in one profile, because the simulator is too slow without optimisation.
pub fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(root()).args([subcommand, "--release"]);
    command
}

/// Builds these programs and every library, and returns cargo's messages.
///
/// Selecting the whole workspace gives them all the same features, so they share their builds.
pub fn build(programs: &[&str]) -> Result<Vec<serde_json::Value>> {
    let mut command = cargo("build");
    command.args(["--workspace", "--lib"]);
    command.args(programs.iter().flat_map(|program| ["--bin", program]));
    gpuc_library::cargo_messages(command).context("gpuc does not compile")
}

pub fn run(command: &mut Command) -> Result<()> {
    let program = Path::new(command.get_program())
        .file_name()
        .unwrap_or_default()
        .to_owned();
    let status = command
        .status()
        .with_context(|| format!("cannot run {}", program.display()))?;
    ensure!(status.success(), "{} failed ({status})", program.display());
    Ok(())
}
