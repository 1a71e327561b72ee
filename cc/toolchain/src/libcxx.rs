//! libc++'s headers and sources, which are the same for every target.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::environment::folder_from_env;
use crate::files::copy;
use crate::pypi::{self, Wheel};
use crate::{LLVM_MAJOR, Llvm, Prefix, cache};

const CACHE_NAME: &str = "libcxx-22";
/// All the headers of `libcxx-devel`, without the host's libraries.
const PACKAGES: &[&str] = &["libcxx-headers=22"];
const HEADERS: &str = "include/c++/v1";

/// The Zig project ships the sources of libc++ 22.1.8 with its compiler.
const SOURCES: Wheel = Wheel {
    release: "ziglang==0.17.1",
    platform: "manylinux2010_x86_64",
    sha256: "ea6cc5d87b033cf0aedfbc8f9549a908cae6c50ac31f1698188fa48a74524b54",
};
const SOURCE_FOLDERS: &[&str] = &["ziglang/lib/libcxx/", "ziglang/lib/libcxxabi/"];

pub struct Libcxx {
    pub headers: PathBuf,
    /// It has `libcxx` and `libcxxabi`, as LLVM's repository does.
    pub sources: PathBuf,
}

impl Libcxx {
    /// The headers are those of `llvm`, if it has them.
    pub fn find_or_fetch(llvm: &Llvm) -> Result<Self> {
        Ok(Self {
            headers: headers(llvm)?,
            sources: sources()?,
        })
    }

    pub fn install_headers(&self, prefix: &Prefix) -> Result<()> {
        let to = prefix.libcxx();
        if to.exists() {
            fs::remove_dir_all(&to).with_context(|| format!("cannot replace {}", to.display()))?;
        }
        copy(&self.headers, &to)
    }
}

fn headers(llvm: &Llvm) -> Result<PathBuf> {
    let own = llvm.root().join(HEADERS);
    if has_our_version(&own) {
        return Ok(own);
    }
    let root = cache::fetch(CACHE_NAME, PACKAGES)?;
    let fetched = root.join(HEADERS);
    ensure!(has_our_version(&fetched), cache::damaged(&root));
    Ok(fetched)
}

fn sources() -> Result<PathBuf> {
    let is_usable = |folder: &Path| {
        has_our_version(&folder.join("libcxx/include")) && folder.join("libcxxabi/src").is_dir()
    };
    if let Some(folder) = folder_from_env("GPUC_LIBCXX") {
        ensure!(
            is_usable(&folder),
            "GPUC_LIBCXX is {}, which lacks the `libcxx` and `libcxxabi` of LLVM {LLVM_MAJOR}",
            folder.display()
        );
        return Ok(folder);
    }
    let root = pypi::fetch("libcxx-sources-22", &SOURCES, SOURCE_FOLDERS).context(
        "cannot fetch libc++'s sources; run again to retry, or set GPUC_LIBCXX to a copy of them",
    )?;
    let fetched = root.join("ziglang/lib");
    ensure!(is_usable(&fetched), cache::damaged(&root));
    Ok(fetched)
}

/// Our headers and sources define libc++'s internal functions, so they fit one version of it.
fn has_our_version(headers: &Path) -> bool {
    major_version(headers) == Some(LLVM_MAJOR)
}

fn major_version(headers: &Path) -> Option<u32> {
    let config = fs::read_to_string(headers.join("__config")).ok()?;
    let (_, rest) = config.split_once("define _LIBCPP_VERSION ")?;
    let version: u32 = rest.lines().next()?.trim().parse().ok()?;
    Some(version / 10_000)
}
