//! Measurements are kept under `target/`, one file each, so that a long run can be done in parts.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;

pub const WORKSPACE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn folder(kind: &str) -> PathBuf {
    Path::new(WORKSPACE).join("target").join(kind)
}

pub fn save(kind: &str, name: &str, value: &impl Serialize) -> Result<()> {
    let path = folder(kind).join(format!("{name}.json"));
    fs::create_dir_all(folder(kind))
        .and_then(|()| fs::write(&path, serde_json::to_string(value)?))
        .with_context(|| format!("cannot write {}", path.display()))
}

pub fn load<T: DeserializeOwned>(kind: &str, name: &str) -> Result<T> {
    let path = folder(kind).join(format!("{name}.json"));
    let read = || anyhow::Ok(serde_json::from_slice(&fs::read(&path)?)?);
    read().with_context(|| {
        format!(
            "cannot read {}; run `cargo xtask {kind} {name}`",
            path.display()
        )
    })
}
