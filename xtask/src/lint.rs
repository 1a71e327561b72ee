//! Formatting, the layers of modules, and clippy.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use gpuc_library::device_cargo;
use gpuc_toolchain::Rust;

use crate::workspace::{self, cargo, run};
use crate::{fuzz, layers};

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
    check_layers()?;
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

/// Checks each library and program of the workspace.
fn check_layers() -> Result<()> {
    let metadata = Command::new(cargo("metadata").get_program())
        .current_dir(workspace::root())
        .args(["metadata", "--no-deps", "--format-version=1"])
        .output()?;
    let metadata: serde_json::Value = serde_json::from_slice(&metadata.stdout)?;
    let packages = metadata["packages"].as_array().into_iter().flatten();
    let targets = packages.flat_map(|package| package["targets"].as_array().into_iter().flatten());
    let (mut faults, mut checked) = (Vec::new(), 0);
    for target in targets.filter(|target| target["kind"][0] != "test") {
        let root = target["src_path"].as_str().context("a target has a root")?;
        faults.extend(layers::faults(root.as_ref())?);
        checked += 1;
    }
    ensure!(checked > 0, "cargo has listed no crate");
    ensure!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}
