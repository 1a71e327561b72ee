//! Has rustc compile the device crate and `core` for both vendors.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result};
use gpuc_chip::Vendor;
use gpuc_toolchain::{Rust, output_of};

use crate::steps::oldest_chip;

const RUST_FLAGS: &[&str] = &[
    // rustc does not mark functions `convergent`, so no pass may run before we have.
    "-Cno-prepopulate-passes",
    // On MIR, the first can duplicate a warp operation. In rustc 1.95 the second drops a comparison
    // that is both branched on and used as a number.
    "-Zmir-enable-passes=-JumpThreading,-SimplifyComparisonIntegral",
    // Objects are then bitcode, and no back end runs.
    "-Clinker-plugin-lto",
    "-Zunstable-options",
    "-Cpanic=immediate-abort",
    "-Ccodegen-units=1",
    // Every Rust name then starts with `_R`, which tells it from a C or C++ export.
    "-Csymbol-mangling-version=v0",
];

/// A cargo subcommand, such as `build` or `clippy`, for the device crate on both GPU targets.
pub fn device_cargo(
    rust: &Rust,
    workspace: &Path,
    build_folder: &Path,
    subcommand: &str,
) -> Command {
    let mut cargo = rust.cargo();
    cargo.current_dir(workspace);
    cargo.args([subcommand, "--release", "--package=gpuc"]);
    cargo.arg("-Zbuild-std=core");
    cargo.arg("--target-dir").arg(build_folder);
    for vendor in Vendor::ALL {
        let (triple, oldest_chip) = (vendor.triple(), oldest_chip(vendor));
        let name = triple.to_uppercase().replace('-', "_");
        let flags = format!("-Ctarget-cpu={oldest_chip} {}", RUST_FLAGS.join(" "));
        cargo.env(format!("CARGO_TARGET_{name}_RUSTFLAGS"), flags);
        cargo.args(["--target", triple]);
    }
    cargo
}

/// Runs a cargo build, and returns what cargo says about each thing that it has built.
pub fn cargo_messages(mut cargo: Command) -> Result<Vec<serde_json::Value>> {
    cargo.arg("--message-format=json-render-diagnostics");
    let output = output_of(cargo.stderr(Stdio::inherit()))?;
    let messages = serde_json::Deserializer::from_slice(&output).into_iter();
    Ok(messages.collect::<Result<_, _>>()?)
}

/// Returns the rlibs.
pub fn compile(rust: &Rust, workspace: &Path, build_folder: &Path) -> Result<Vec<PathBuf>> {
    let messages = cargo_messages(device_cargo(rust, workspace, build_folder, "build"));
    let mut rlibs = Vec::new();
    for message in messages.context("the device library does not compile")? {
        let files = message["filenames"].as_array().into_iter().flatten();
        let files = files.filter_map(|file| file.as_str());
        rlibs.extend(
            files
                .filter(|file| file.ends_with(".rlib"))
                .map(PathBuf::from),
        );
    }
    rlibs.sort();
    Ok(rlibs)
}
