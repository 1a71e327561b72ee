//! Formatting and clippy.

use std::process::Command;

use anyhow::Result;
use gpuc_library::device_cargo;
use gpuc_toolchain::Rust;

use crate::fuzz;
use crate::workspace::{self, cargo, run};

const DENY: [&str; 3] = ["--", "-D", "warnings"];
/// It is a workspace of its own.
const FETCHER: [&str; 2] = ["--manifest-path", "cc/fetch/Cargo.toml"];

pub fn check_all() -> Result<()> {
    for packages in [&["--all"][..], &FETCHER, &fuzz::MANIFEST] {
        run(Command::new(cargo("fmt").get_program())
            .current_dir(workspace::root())
            .args(["fmt", "--check"])
            .args(packages))?;
    }
    run(cargo("clippy")
        .args(["--workspace", "--all-targets"])
        .args(DENY))?;
    let rust = Rust::find_or_fetch()?;
    run(device_cargo(
        &rust,
        workspace::root(),
        &workspace::device_target(),
        "clippy",
    )
    .args(DENY))?;
    for manifest in [FETCHER, fuzz::MANIFEST] {
        // Not in the release profile, where the dependencies' C code takes far longer to build.
        run(Command::new(cargo("clippy").get_program())
            .current_dir(workspace::root())
            .arg("clippy")
            .args(manifest)
            .arg("--target-dir")
            .arg(workspace::target())
            .args(DENY))?;
    }
    Ok(())
}
