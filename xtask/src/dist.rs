//! Packs an install into a tarball.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;
use gpuc_toolchain::files::copy;

use crate::install;
use crate::workspace::{self, run};

/// Returns the tarball's path.
pub fn pack() -> Result<PathBuf> {
    let (version, arch) = (env!("CARGO_PKG_VERSION"), std::env::consts::ARCH);
    let name = format!("gpuc-{version}-{arch}-linux");
    let folder = workspace::target().join("dist");
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    let prefix = install::install(&folder.join(&name))?;
    // It points into this machine's cache. Elsewhere `gpuc-cc` looks for an LLVM itself.
    fs::remove_file(prefix.llvm_link())?;
    for part in ["README.md", "CHANGELOG.md", "docs"] {
        let manual = prefix.root().join("share/doc/gpuc");
        copy(&workspace::root().join(part), &manual.join(part))?;
    }
    let tarball = folder.join(format!("{name}.tar.gz"));
    let mut tar = Command::new("tar");
    tar.args([
        "--create",
        "--gzip",
        "--sort=name",
        "--owner=0",
        "--group=0",
    ]);
    run(tar
        .current_dir(&folder)
        .arg("--file")
        .arg(&tarball)
        .arg(name))?;
    fs::remove_dir_all(prefix.root())?;
    Ok(tarball)
}
