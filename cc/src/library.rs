//! Builds `libgpuc.a`: the `gpuc` crate as one module of generic bitcode for each vendor. From that
//! come the archives and headers for other compilers.

mod crates;
mod declarations;
mod fatbin;
mod math;
mod merge;
mod nvcc;
mod offload;
mod wire;

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result, ensure};
use gpuc_image::{Entry, Kind};

use crate::target::{LIBRARY_ARCH, Vendor};
use crate::toolchain::{Llvm, Rust};
use crate::{files, llvm};

pub use crates::{cargo_messages, device_cargo};
pub(crate) use merge::adapt_rust_functions;

/// The functions that pass a `_Complex` or a 16-bit float, which Rust cannot spell.
const C_SOURCES: [&str; 2] = [
    "device/src/exports/math/complex.c",
    "device/src/exports/math/half.c",
];
/// The folders that the library depends on, of which cargo knows nothing.
const OTHER_SOURCES: [&str; 5] = [
    "cc/src/library",
    "cc/src/link",
    "device/include",
    "device/src/exports/math",
    "offload/src",
];
/// The code object's version is left for the program to choose.
const C_FLAGS: &str = "--no-default-config -nogpulib -nostdlibinc -isystem device/include -O2 \
    -Wall -Wextra -Werror -Xclang -mcode-object-version=none -c -emit-llvm -o -";

fn oldest_chip(vendor: Vendor) -> &'static str {
    match vendor {
        Vendor::Cuda => "sm_70",
        Vendor::Hip => "gfx900",
    }
}

/// Builds the library from the sources in `workspace`, unless it is up to date, and says where in
/// `build_folder` it is.
pub fn build(rust: &Rust, llvm: &Llvm, workspace: &Path, build_folder: &Path) -> Result<PathBuf> {
    let rlibs = crates::compile(rust, workspace, build_folder)?;
    let amd_primitives = workspace.join("device/src/arch/amdgcn.ll");
    let archive = build_folder.join("libgpuc.a");
    let mut inputs = rlibs.clone();
    inputs.extend([amd_primitives.clone(), workspace.join(file!())]);
    // The sources that an installed gpuc-cc carries lack its own.
    for folder in OTHER_SOURCES.map(|it| workspace.join(it)) {
        if folder.exists() {
            inputs.extend(files::below(&folder)?);
        }
    }
    if files::is_up_to_date(&archive, &inputs) {
        return Ok(archive);
    }

    llvm::initialise(llvm)?;
    let build = Build {
        llvm,
        workspace,
        generated: &generated(build_folder),
    };
    math::write_headers(&build)?;
    let c_part = |vendor| -> Result<Vec<_>> {
        let compile = |source| build.compile(vendor, source, &[]);
        C_SOURCES.into_iter().map(compile).collect()
    };
    let mut never_inlined = HashSet::new();
    let nvidia = merge::bitcode(
        Vendor::Cuda,
        &mut never_inlined,
        &rlibs,
        &c_part(Vendor::Cuda)?,
        None,
    )?;
    let amd = merge::bitcode(
        Vendor::Hip,
        &mut never_inlined,
        &rlibs,
        &c_part(Vendor::Hip)?,
        Some(&fs::read(amd_primitives)?),
    )?;

    build.write("include/gpuc/detail/wire.h", wire::header())?;
    let functions = declarations::read(&build)?;
    let header = declarations::header(&functions);
    build.write("include/gpuc/detail/functions.h", header)?;
    nvcc::write_archives(&build, &nvidia, &functions)?;
    let for_clang = [
        offload::for_clang(&build, Vendor::Cuda, &nvidia)?,
        offload::for_clang(&build, Vendor::Hip, &amd)?,
    ];
    // gpuc-cc reads the first member.
    let members = [
        ("gpuc", member(LIBRARY_ARCH, &[nvidia, amd])),
        ("offload", member("generic", &for_clang)),
    ];
    write_archive(&archive, &members)?;
    Ok(archive)
}

/// Where [`build`] puts the other archives and the generated headers, laid out as in a prefix.
pub fn generated(build_folder: &Path) -> PathBuf {
    build_folder.join("generated")
}

/// What each step of the build needs.
struct Build<'a> {
    llvm: &'a Llvm,
    workspace: &'a Path,
    generated: &'a Path,
}

impl Build<'_> {
    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        files::write(&self.generated.join(name), contents.as_ref())
    }

    /// clang's output for a source of the device library: bitcode, unless `flags` say otherwise.
    fn compile(&self, vendor: Vendor, source: impl AsRef<Path>, flags: &[&str]) -> Result<Vec<u8>> {
        let mut clang = Command::new(self.llvm.clang());
        clang
            .current_dir(self.workspace)
            .args(["-target", vendor.triple()])
            .args(C_FLAGS.split(' '))
            .arg("-I")
            .arg(self.generated.join("include"))
            .args(flags);
        compile_with(&mut clang, source.as_ref())
    }
}

fn compile_with(clang: &mut Command, source: &Path) -> Result<Vec<u8>> {
    let output = clang.arg(source).stderr(Stdio::inherit()).output();
    let output = output.context("cannot run clang")?;
    ensure!(
        output.status.success(),
        "{} does not compile",
        source.display()
    );
    Ok(output.stdout)
}

/// An object that holds the bitcode of each of [`Vendor::ALL`].
fn member(arch: &str, [nvidia, amd]: &[Vec<u8>; 2]) -> Vec<u8> {
    let entries = [(Vendor::Cuda, nvidia), (Vendor::Hip, amd)].map(|(vendor, code)| Entry {
        kind: Kind::Bitcode,
        triple: vendor.triple(),
        arch,
        code,
    });
    gpuc_image::write(&entries)
}

fn write_archive(archive: &Path, members: &[(&str, Vec<u8>)]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    // A new file, since ar would keep the members of an old one.
    let fresh = folder.path().join("archive");
    let mut ar = Command::new("ar");
    ar.arg("rcs").arg(&fresh);
    for (name, bytes) in members {
        let path = folder.path().join(format!("{name}.o"));
        fs::write(&path, bytes)?;
        ar.arg(path);
    }
    ensure!(ar.status().context("cannot run ar")?.success(), "ar failed");
    files::copy(&fresh, archive)
}
