//! Objects, archives and bitcode files, as the bitcode that they hold.

mod thin;

use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use gpuc_chip::{Reach, Sm, Vendor};
use gpuc_image::Kind;
use gpuc_llvm::Target;
use object::read::archive::ArchiveFile;

/// What `libgpuc.a` names in place of a chip for the code that only `gpuc-cc` may link. clang's
/// linker would take `generic` code.
pub const LIBRARY_ARCH: &str = "gpuc-cc";
/// Libraries that are all part of `libgpuc.a`, which is always linked.
const BUILT_IN_LIBRARIES: &str =
    "c m gpuc pthread dl rt atomic gcc stdc++ supc++ c++ c++abi gtest gtest_main gmock gmock_main";
pub const BITCODE_MAGIC: &[u8] = b"BC\xc0\xde";

/// One translation unit.
pub struct Unit {
    /// For messages: a file, or `archive(member)`.
    pub name: String,
    /// An archive's member, which is linked only if something needs it.
    pub on_demand: bool,
    pub code: Code,
}

pub enum Code {
    /// Bitcode or textual IR, whose own triple says what it is for.
    Bare(Vec<u8>),
    PerTarget(Vec<Variant>),
}

pub struct Variant {
    pub vendor: Vendor,
    pub arch: String,
    pub bitcode: Vec<u8>,
}

impl Unit {
    pub fn compiled(source: &Path, targets: &[Target], bitcode: Vec<Vec<u8>>) -> Self {
        let variants = targets
            .iter()
            .zip(bitcode)
            .map(|(target, bitcode)| Variant {
                vendor: target.vendor,
                arch: target.arch.clone(),
                bitcode,
            });
        Self {
            name: source.display().to_string(),
            on_demand: false,
            code: Code::PerTarget(variants.collect()),
        }
    }

    /// The targets that it was compiled for, as far as it says.
    pub fn archs(&self) -> Vec<String> {
        let Code::PerTarget(variants) = &self.code else {
            return Vec::new();
        };
        let archs = variants.iter().map(|variant| variant.arch.clone());
        archs.filter(|arch| arch != "generic").collect()
    }

    /// Whether it is a member of an archive that rustc has made.
    pub fn is_rust(&self) -> bool {
        self.name.ends_with(".rcgu.o)")
    }

    pub fn bitcode_for(&self, target: &Target) -> Result<&[u8]> {
        let variants = match &self.code {
            Code::Bare(bitcode) => return Ok(bitcode),
            Code::PerTarget(variants) => variants,
        };
        let usable = variants
            .iter()
            .filter(|variant| variant.vendor == target.vendor && accepts(target, &variant.arch));
        let best = usable.max_by_key(|variant| variant.arch == target.arch);
        let best = best.with_context(|| {
            format!(
                "{} was compiled for {}, not {}; compile and link with the same --offload-arch",
                self.name,
                self.archs().join(", "),
                target.arch
            )
        })?;
        Ok(&best.bitcode)
    }
}

/// Whether bitcode that was compiled for `arch` can be linked for `target`.
fn accepts(target: &Target, arch: &str) -> bool {
    arch == "generic"
        || arch == LIBRARY_ARCH
        || arch == target.arch
        || Sm::parse(arch).is_some_and(|older| {
            older.reach == Reach::Later && Some(older.number) <= target.capability()
        })
}

/// The units in a file. With `whole`, all of an archive's members are linked.
pub fn read(path: &Path, whole: bool) -> Result<Vec<Unit>> {
    let name = path.display().to_string();
    let bytes = fs::read(path).with_context(|| format!("cannot read {name}"))?;
    if path.extension() == Some("ll".as_ref()) {
        let code = Code::Bare(bytes);
        return Ok(vec![Unit {
            name,
            on_demand: false,
            code,
        }]);
    }
    let members = if let Some(rest) = bytes.strip_prefix(&object::archive::THIN_MAGIC) {
        thin::members(path, rest)?
    } else if let Ok(archive) = ArchiveFile::parse(&*bytes) {
        let members = archive.members().map(|member| {
            let member = member?;
            let name = String::from_utf8_lossy(member.name()).into();
            Ok((name, member.data(&*bytes)?.to_vec()))
        });
        let members: object::Result<_> = members.collect();
        members.with_context(|| format!("{name} is damaged"))?
    } else {
        return Ok(vec![unit(name, &bytes, false)?]);
    };
    let mut units = Vec::new();
    for (member, data) in members {
        // Each archive from rustc has `sin`, `fmod` and the like for a CPU, which would replace ours.
        if !member.starts_with("compiler_builtins-") {
            units.push(unit(format!("{name}({member})"), &data, !whole)?);
        }
    }
    Ok(units)
}

fn unit(name: String, bytes: &[u8], on_demand: bool) -> Result<Unit> {
    let code = code(bytes).with_context(|| format!("cannot link {name}"))?;
    Ok(Unit {
        name,
        on_demand,
        code,
    })
}

fn code(bytes: &[u8]) -> Result<Code> {
    if bytes.starts_with(BITCODE_MAGIC) {
        return Ok(Code::Bare(bytes.to_vec()));
    }
    if !bytes.starts_with(&object::elf::ELFMAG) {
        bail!(
            "it is not an object, an archive or bitcode; for a source file, name its language with -x"
        );
    }
    let variant = |entry: gpuc_image::Entry| {
        ensure!(
            entry.kind == Kind::Bitcode,
            "it is a linked program; compile its sources with -c"
        );
        Ok(Variant {
            vendor: Vendor::of_triple(entry.triple)
                .with_context(|| format!("it is for {}, which is not a GPU", entry.triple))?,
            arch: entry.arch.to_owned(),
            bitcode: entry.code.to_vec(),
        })
    };
    let variants: Result<_> = gpuc_image::read(bytes)?.into_iter().map(variant).collect();
    variants.map(Code::PerTarget)
}

/// The units of what `-l` names: `libNAME.a` for `NAME`, and `FILE` for `:FILE`.
pub fn read_library(name: &OsStr, folders: &[PathBuf], whole: bool) -> Result<Vec<Unit>> {
    let file = match name.as_bytes().strip_prefix(b":") {
        Some(file) => OsStr::from_bytes(file).to_owned(),
        None => [OsStr::new("lib"), name, OsStr::new(".a")].join(OsStr::new("")),
    };
    let candidates = folders.iter().map(|folder| folder.join(&file));
    let mut found = candidates.clone().filter(|path| path.is_file());
    let mut built_in = BUILT_IN_LIBRARIES.split(' ');
    if built_in.any(|known| file == *format!("lib{known}.a")) {
        // As on a host, the user's own `libm.a` comes first. The host's is of no use here.
        let own = found.find(|path| file != "libgpuc.a" && is_for_a_gpu(path));
        return own.map_or(Ok(Vec::new()), |path| read(&path, whole));
    }
    if let Some(path) = found.next() {
        return read(&path, whole);
    }
    let (name, file) = (name.display(), file.display());
    let mut shared = candidates.map(|path| path.with_extension("so"));
    match shared.find(|path| path.is_file()) {
        Some(path) => bail!(
            "-l{name}: found only {}, and a GPU has no shared libraries",
            path.display()
        ),
        None => bail!("-l{name}: found no {file}; name its folder with -L"),
    }
}

/// An archive that is damaged counts as one, so that reading it says what is wrong.
fn is_for_a_gpu(path: &Path) -> bool {
    let is_archive = fs::read(path).is_ok_and(|bytes| bytes.starts_with(b"!<"));
    let lacks_device_code = |error: anyhow::Error| {
        matches!(error.downcast_ref(), Some(gpuc_image::Error::NoDeviceCode))
    };
    is_archive && !read(path, false).is_err_and(lacks_device_code)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nvidia_bitcode_serves_later_chips_and_amd_bitcode_only_its_own() {
        let accepts = |target, arch| accepts(&Target::parse(target).unwrap(), arch);
        assert!(accepts("sm_90a", "sm_70") && accepts("sm_100", "sm_90"));
        assert!(!accepts("sm_70", "sm_90") && !accepts("sm_100", "sm_90a"));
        assert!(accepts("gfx942", "generic") && !accepts("gfx942", "gfx90a"));
        assert!(!accepts("gfx942", "sm_70"));
    }
}
