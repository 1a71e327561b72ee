//! What the steps of the build share: their folders, and running clang and ar.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use gpuc_chip::{Sm, Vendor};
use gpuc_image::{Entry, Kind};
use gpuc_toolchain::{Llvm, files, output_of};

/// The code object's version is left for the program to choose.
const C_FLAGS: &str = "--no-default-config -nogpulib -nostdlibinc -isystem device/include -O2 \
    -Wall -Wextra -Werror -Xclang -mcode-object-version=none -c -emit-llvm -o -";

/// The library is compiled for this one, so that it runs on all that follow.
pub fn oldest_chip(vendor: Vendor) -> String {
    match vendor {
        Vendor::Cuda => Sm::OLDEST.to_string(),
        Vendor::Hip => "gfx900".into(),
    }
}

/// What each step of the build needs.
pub struct Build<'a> {
    pub llvm: &'a Llvm,
    pub workspace: &'a Path,
    pub generated: &'a Path,
}

impl Build<'_> {
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> Result<()> {
        files::write(&self.generated.join(name), contents.as_ref())
    }

    /// clang's output for a source of the device library: bitcode, unless `flags` say otherwise.
    pub fn compile(
        &self,
        vendor: Vendor,
        source: impl AsRef<Path>,
        flags: &[&str],
    ) -> Result<Vec<u8>> {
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

pub fn compile_with(clang: &mut Command, source: &Path) -> Result<Vec<u8>> {
    let output = output_of(clang.arg(source).stderr(Stdio::inherit()));
    output.with_context(|| format!("{} does not compile", source.display()))
}

/// An object that holds the bitcode of each of [`Vendor::ALL`].
pub fn member(arch: &str, [nvidia, amd]: &[Vec<u8>; 2]) -> Vec<u8> {
    let entries = [(Vendor::Cuda, nvidia), (Vendor::Hip, amd)].map(|(vendor, code)| Entry {
        kind: Kind::Bitcode,
        triple: vendor.triple(),
        arch,
        code,
    });
    gpuc_image::write(&entries)
}

pub fn write_archive(archive: &Path, members: &[(&str, Vec<u8>)]) -> Result<()> {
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
    output_of(&mut ar)?;
    files::copy(&fresh, archive)
}
