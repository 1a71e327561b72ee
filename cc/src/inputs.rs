//! Objects, archives and bitcode files, as the bitcode that they hold.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use gpuc_image::Kind;
use object::read::archive::ArchiveFile;

use crate::target::{Target, Vendor};

const BITCODE_MAGIC: &[u8] = b"BC\xc0\xde";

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
            .filter(|variant| variant.vendor == target.vendor && target.accepts(&variant.arch));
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
    let Ok(archive) = ArchiveFile::parse(&*bytes) else {
        return Ok(vec![unit(name, &bytes, false)?]);
    };
    ensure!(
        !archive.is_thin(),
        "{name} is a thin archive; make it without `T`"
    );
    let mut units = Vec::new();
    for member in archive.members() {
        let damaged = || format!("{name} is damaged");
        let member = member.with_context(damaged)?;
        let data = member.data(&*bytes).with_context(damaged)?;
        let member = String::from_utf8_lossy(member.name());
        // A Rust archive brings these routines, and ours are the ones written for a GPU.
        if !member.starts_with("compiler_builtins-") {
            units.push(unit(format!("{name}({member})"), data, !whole)?);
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

/// The archive that `-l` names.
pub fn find_library(name: &OsStr, folders: &[PathBuf]) -> Result<PathBuf> {
    let name = name.display();
    let file = format!("lib{name}.a");
    let mut candidates = folders.iter().map(|folder| folder.join(&file));
    candidates
        .find(|path| path.is_file())
        .with_context(|| format!("-l{name}: found no {file}; name its folder with -L"))
}
