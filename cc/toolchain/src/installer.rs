//! Runs the program that fills a prefix from conda-forge.

use std::fs::File;
use std::io;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::environment::{on_path, program_from_env};
use crate::files;

/// The crate that installs with rattler. It is compiled only where it is needed.
const FETCHER_SOURCES: [(&str, &str); 3] = [
    ("Cargo.toml", include_str!("../../fetch/Cargo.toml")),
    ("Cargo.lock", include_str!("../../fetch/Cargo.lock")),
    ("src/main.rs", include_str!("../../fetch/src/main.rs")),
];

/// Creates `prefix`, which must not exist, with the packages that `specs` name.
pub(super) fn install(cache: &Path, prefix: &Path, specs: &[&str], lock: &File) -> Result<()> {
    let (name, mut installer) = match on_path("micromamba").next() {
        Some(program) => ("micromamba", micromamba(&program)),
        None => (
            "the fetcher that cargo builds",
            fetcher(&cache.join("rattler"))?,
        ),
    };
    let status = installer
        .arg(prefix)
        .args(specs)
        // The installer shares the lock, so it stays held even if this process dies.
        .stdin(lock.try_clone()?)
        // The caller's stdout may be data.
        .stdout(io::stderr())
        .status()
        .with_context(|| format!("cannot run {name}"))?;
    ensure!(status.success(), "{name} failed ({status})");
    Ok(())
}

/// A command that still needs the prefix and the specs.
fn micromamba(program: &Path) -> Command {
    let mut command = Command::new(program);
    // No `--quiet`: it would hide the reason for a failure too.
    command.args(["create", "--yes", "--override-channels"]);
    command.args(["--channel", "conda-forge", "--prefix"]);
    command
}

/// As [`micromamba`], with the build and the downloads kept in `folder`.
fn fetcher(folder: &Path) -> Result<Command> {
    for (name, text) in FETCHER_SOURCES {
        files::write(&folder.join("sources").join(name), text.as_bytes())?;
    }
    let manifest = folder.join("sources/Cargo.toml");
    let build = folder.join("build");
    if !build.exists() {
        eprintln!("gpuc: micromamba is not on the PATH, so building a fetcher (minutes, once)");
    }
    let cargo = program_from_env("CARGO", "cargo");
    let mut command = Command::new(cargo);
    command
        .args(["run", "--quiet", "--locked", "--manifest-path"])
        .arg(manifest);
    command.arg("--target-dir").arg(build).arg("--").arg(folder);
    Ok(command)
}
