//! Measurements are kept under `target/`, one file each, so that a long run can be done in parts.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::error::Worst;

pub const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn folder() -> PathBuf {
    Path::new(WORKSPACE).join("target/ulp")
}

pub fn save(name: &str, worst: &Worst) -> Result<()> {
    let path = folder().join(format!("{name}.json"));
    fs::create_dir_all(folder())
        .and_then(|()| fs::write(&path, serde_json::to_string(worst)?))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn load(name: &str) -> Result<Worst> {
    let path = folder().join(format!("{name}.json"));
    let read = || anyhow::Ok(serde_json::from_slice(&fs::read(&path)?)?);
    let shown = path.display();
    read().with_context(|| format!("cannot read {shown}; run `cargo xtask ulp {name}`"))
}
