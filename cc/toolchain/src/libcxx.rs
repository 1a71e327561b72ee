//! libc++'s headers, which are the same for every target.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::files::copy;
use crate::{LLVM_MAJOR, Llvm, Prefix, cache};

const CACHE_NAME: &str = "libcxx-22";
/// All the headers of `libcxx-devel`, without the host's libraries.
const PACKAGES: &[&str] = &["libcxx-headers=22"];
const HEADERS: &str = "include/c++/v1";

/// Copies the headers into `prefix`: those of `llvm` if it has them, and otherwise fetched ones.
pub fn install_libcxx(llvm: &Llvm, prefix: &Prefix) -> Result<()> {
    let (from, to) = (find_or_fetch(llvm)?, prefix.libcxx());
    if to.exists() {
        fs::remove_dir_all(&to).with_context(|| format!("cannot replace {}", to.display()))?;
    }
    copy(&from, &to)
}

fn find_or_fetch(llvm: &Llvm) -> Result<PathBuf> {
    let own = llvm.root().join(HEADERS);
    if major_version(&own) == Some(LLVM_MAJOR) {
        return Ok(own);
    }
    let root = cache::fetch(CACHE_NAME, PACKAGES)?;
    let fetched = root.join(HEADERS);
    ensure!(
        major_version(&fetched) == Some(LLVM_MAJOR),
        cache::damaged(&root)
    );
    Ok(fetched)
}

/// Our headers define libc++'s internal functions, so they fit one version of it.
fn major_version(headers: &Path) -> Option<u32> {
    let config = fs::read_to_string(headers.join("__config")).ok()?;
    let (_, rest) = config.split_once("define _LIBCPP_VERSION ")?;
    let version: u32 = rest.lines().next()?.trim().parse().ok()?;
    Some(version / 10_000)
}
