//! The cache of conda prefixes.
//!
//! A prefix embeds its own path, so it cannot be built elsewhere and renamed into place. Instead
//! `NAME.fetched`, beside it, is empty while a fetch is under way and lists the specs once it is
//! done. That file also shows that the folder is ours to replace.

use std::env;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::environment::folder_from_env;
use crate::installer;

/// Installs conda-forge packages into the cache folder `name`, once, and returns the prefix.
/// A folder that was fetched with other `specs` is replaced.
pub fn fetch(name: &str, specs: &[&str]) -> Result<PathBuf> {
    ensure!(
        Path::new(name).file_name().is_some_and(|last| last == name),
        "cannot fetch into {name:?}: give a plain folder name"
    );
    ensure!(
        !specs.is_empty(),
        "cannot fetch {name}: name at least one package"
    );
    fill_once(name, &listing(specs), |prefix, lock| {
        let (packages, shown) = (specs.join(" "), prefix.display());
        eprintln!("gpuc: fetching {packages} from conda-forge into {shown}");
        installer::install(&folder()?, prefix, specs, lock)
            .with_context(|| format!("cannot fetch {packages} into {shown}; run again to retry"))
    })
}

/// Has `fill` create the cache folder `name`, unless it has already finished for this `listing`.
/// It gets the folder, which does not exist, and the lock that blocks other processes.
pub fn fill_once(
    name: &str,
    listing: &str,
    fill: impl FnOnce(&Path, &File) -> Result<()>,
) -> Result<PathBuf> {
    if let Some(prefix) = filled(name, listing) {
        return Ok(prefix);
    }
    let cache = folder()?;
    let lock = lock(&cache, name).with_context(|| {
        format!(
            "cannot write to the cache {}; set GPUC_CACHE to another folder",
            cache.display()
        )
    })?;
    // Whoever held the lock may have filled it.
    if let Some(prefix) = filled(name, listing) {
        return Ok(prefix);
    }

    let prefix = cache.join(name);
    let record = record(&cache, name);
    ensure!(
        record.exists() || !prefix.exists(),
        "{} exists, but gpuc did not fetch it; move it, or set GPUC_CACHE to another folder",
        prefix.display()
    );
    let write_record = |text: &str| {
        fs::write(&record, text).with_context(|| format!("cannot write {}", record.display()))
    };
    write_record("")?;
    if prefix.exists() {
        fs::remove_dir_all(&prefix)
            .with_context(|| format!("cannot remove the stale {}", prefix.display()))?;
    }
    fill(&prefix, &lock)?;
    write_record(listing)?;
    Ok(prefix)
}

/// The prefix `name`, if a fetch of `specs` has finished.
pub(super) fn fetched(name: &str, specs: &[&str]) -> Option<PathBuf> {
    filled(name, &listing(specs))
}

fn filled(name: &str, listing: &str) -> Option<PathBuf> {
    let cache = folder().ok()?;
    let prefix = cache.join(name);
    let recorded = fs::read_to_string(record(&cache, name)).ok()?;
    (recorded == listing && prefix.is_dir()).then_some(prefix)
}

/// The context for an error in a prefix that was fetched completely.
pub(super) fn damaged(prefix: &Path) -> String {
    format!(
        "{} is damaged; delete it to have it fetched again",
        prefix.display()
    )
}

fn folder() -> Result<PathBuf> {
    folder_from_env("GPUC_CACHE")
        .or_else(|| Some(folder_from_env("XDG_CACHE_HOME")?.join("gpuc")))
        .or_else(|| Some(env::home_dir()?.join(".cache/gpuc")))
        .context("there is no home folder for the cache; set GPUC_CACHE")
}

fn record(cache: &Path, name: &str) -> PathBuf {
    cache.join(format!("{name}.fetched"))
}

fn listing(specs: &[&str]) -> String {
    specs.join("\n") + "\n"
}

/// Blocks other fetches of `name` until the file is dropped.
fn lock(cache: &Path, name: &str) -> Result<File> {
    fs::create_dir_all(cache)?;
    let file = File::options()
        .read(true)
        .append(true)
        .create(true)
        .open(cache.join(format!("{name}.lock")))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            eprintln!("gpuc: waiting for another fetch of {name}");
            file.lock()?;
        }
        result => result?,
    }
    Ok(file)
}
