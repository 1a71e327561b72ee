//! Lays out what `gpuc-cc` needs beside itself: the device library and its headers.
//!
//! `cargo install` puts only programs in place. So `gpuc-cc` carries the library's sources, and
//! where it finds no library it builds a prefix in the cache.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result};
use include_dir::Dir;

use crate::files::{copy, link, write};
use crate::prefix::Prefix;
use crate::toolchain::{self, Llvm, Rust};
use crate::{library, mend};

/// The parts of the workspace that [`install_library`] reads.
pub struct Sources {
    pub manifest: &'static str,
    pub lock: &'static str,
    /// Each with its path in the workspace.
    pub folders: &'static [(&'static str, Dir<'static>)],
}

/// Builds the library from `workspace`, and puts it into `prefix` with all that goes with it.
pub fn install_library(workspace: &Path, build_folder: &Path, prefix: &Prefix) -> Result<()> {
    let (llvm, rust) = (Llvm::find_or_fetch()?, Rust::find_or_fetch()?);
    let archive = library::build(&rust, &llvm, workspace, build_folder)?;
    copy(&archive, &prefix.library())?;
    copy(&workspace.join("device/include"), &prefix.include())?;
    let math = library::generated(build_folder).join("include/gpuc/math");
    copy(&math, &prefix.include().join("gpuc/math"))?;
    toolchain::install_libcxx(&llvm, prefix)?;
    mend::coroutines::install_preload(&llvm, prefix)?;
    copy(&workspace.join("cc/cmake"), &prefix.cmake())?;
    link(Path::new("gpuc-cc"), &prefix.tool("gpuc-c++"))?;
    link(llvm.root(), &prefix.llvm_link())
}

/// The prefix that this program is installed in, or else its own in the cache.
pub fn prefix(sources: &Sources) -> Result<Prefix> {
    let program = env::current_exe().context("cannot tell where this program is")?;
    let beside = Prefix::new(program.ancestors().nth(2).unwrap_or(&program));
    if beside.library().is_file() {
        return Ok(beside);
    }
    // Installing again replaces the folder, and leaves those of other places alone.
    let mut place = DefaultHasher::new();
    program.hash(&mut place);
    let name = format!("library-{:016x}", place.finish());
    let stamp = format!("{program:?} {:?}\n", program.metadata()?.modified()?);
    let root = toolchain::fill_once(&name, &stamp, |root, _| {
        eprintln!(
            "gpuc: building the device library into {} (minutes, once)",
            root.display()
        );
        first_use(sources, &program, &Prefix::new(root)).context("cannot set up the library")
    })?;
    Ok(Prefix::new(root))
}

fn first_use(sources: &Sources, program: &Path, prefix: &Prefix) -> Result<()> {
    let workspace = prefix.root().join("sources");
    sources.unpack(&workspace)?;
    install_library(&workspace, &workspace.join("target"), prefix)?;
    fs::remove_dir_all(workspace)?;
    for tool in ["gpuc-cc", "gpu-loader"] {
        link(&program.with_file_name(tool), &prefix.tool(tool))?;
    }
    // cargo cannot install a program with a `+` in its name.
    let cxx = program.with_file_name("gpuc-c++");
    if !cxx.exists()
        && let Err(error) = symlink("gpuc-cc", &cxx)
    {
        let other = prefix.tool("gpuc-c++");
        let (cxx, other) = (cxx.display(), other.display());
        eprintln!("gpuc: cannot create {cxx}: {error}; use {other}");
    }
    Ok(())
}

impl Sources {
    fn unpack(&self, workspace: &Path) -> Result<()> {
        let members = |line| match line {
            _ if str::starts_with(line, "members = ") => r#"members = ["device"]"#,
            _ => line,
        };
        // The profiles are for crates that are not here, and cargo would warn of each.
        let lines = self.manifest.lines().map(members);
        let lines: Vec<_> = lines
            .take_while(|line| !line.starts_with("[profile"))
            .collect();
        write(&workspace.join("Cargo.toml"), lines.join("\n").as_bytes())?;
        write(&workspace.join("Cargo.lock"), self.lock.as_bytes())?;
        for (path, folder) in self.folders {
            fs::create_dir_all(workspace.join(path))?;
            folder.extract(workspace.join(path))?;
        }
        Ok(())
    }
}
