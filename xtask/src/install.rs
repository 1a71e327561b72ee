//! Builds the tools and the library, and lays them out in a prefix.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::Path;

use anyhow::{Context, Result};
use gpuc_cc::library;
use gpuc_cc::prefix::Prefix;
use gpuc_cc::toolchain::{Llvm, Rust, install_libcxx};

use crate::workspace;

const TOOLS: [&str; 2] = ["gpuc-cc", "gpu-loader"];

/// Installs into the build folder, which is where the demo, the tests and the benchmarks look.
pub fn stage() -> Result<Prefix> {
    let root = workspace::target().join("prefix");
    // A header that was removed from the sources must go from here too.
    if root.join("include").exists() {
        fs::remove_dir_all(root.join("include"))?;
    }
    install(&root)
}

pub fn install(root: &Path) -> Result<Prefix> {
    let (llvm, rust) = (Llvm::find_or_fetch()?, Rust::find_or_fetch()?);
    workspace::build(&TOOLS)?;
    let archive = library::build(&rust, &llvm, workspace::root(), &workspace::device_target())?;

    let prefix = Prefix::new(std::path::absolute(root)?);
    for tool in TOOLS {
        copy(&workspace::binary(tool), &prefix.tool(tool))?;
    }
    link(Path::new("gpuc-cc"), &prefix.tool("gpuc-c++"))?;
    copy(&archive, &prefix.library())?;
    copy(&workspace::root().join("device/include"), &prefix.include())?;
    install_libcxx(&llvm, &prefix)?;
    copy(&workspace::root().join("cc/cmake"), &prefix.cmake())?;
    link(llvm.root(), &prefix.llvm_link())?;
    Ok(prefix)
}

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

fn link(target: &Path, at: &Path) -> Result<()> {
    replace(at, || symlink(target, at))
}

/// Removes the old file first, because a program that is running cannot be written to.
fn replace(path: &Path, create: impl FnOnce() -> std::io::Result<()>) -> Result<()> {
    let _ = fs::remove_file(path);
    fs::create_dir_all(path.parent().unwrap_or(path))
        .and_then(|()| create())
        .with_context(|| format!("cannot write {}", path.display()))
}
