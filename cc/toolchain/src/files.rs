//! Listing, copying and writing the files of a build.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// Copies a file or a whole folder.
pub fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_dir() {
        for entry in fs::read_dir(from)? {
            let entry = entry?;
            copy(&entry.path(), &to.join(entry.file_name()))?;
        }
        return Ok(());
    }
    replace(to, || fs::copy(from, to).map(drop))
}

pub fn link(target: &Path, at: &Path) -> Result<()> {
    replace(at, || symlink(target, at))
}

/// Does not touch a file that already has these bytes, so that nothing is rebuilt from it.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    if fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    replace(path, || fs::write(path, bytes))
}

/// The files in a folder and its folders, in order, and without what cargo has built there.
pub fn below(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in
        fs::read_dir(folder).with_context(|| format!("cannot list {}", folder.display()))?
    {
        let path = entry?.path();
        if !path.is_dir() {
            files.push(path);
        } else if !path.ends_with("target") {
            files.extend(below(&path)?);
        }
    }
    files.sort();
    Ok(files)
}

/// Whether `output` exists, and was written after each of `inputs`.
pub fn is_up_to_date(output: &Path, inputs: &[PathBuf]) -> bool {
    let modified = |path: &Path| fs::metadata(path).and_then(|it| it.modified()).ok();
    let written = modified(output);
    inputs.iter().all(|input| modified(input) < written)
}

/// Removes the old file first, because a program that is running cannot be written to.
fn replace(path: &Path, create: impl FnOnce() -> std::io::Result<()>) -> Result<()> {
    let _ = fs::remove_file(path);
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| create())
        .with_context(|| format!("cannot write {}", path.display()))
}
