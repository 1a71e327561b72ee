//! Finds the PTX in whatever a program loads.

use std::collections::HashMap;
use std::ffi::c_char;

use gpuc_api::abi::In;
use gpuc_api::platform::{LoadError, Loaded, elf_at};
use gpuc_chip::Sm;
use gpuc_runtime::Error;
use gpuc_runtime::settings::Settings;
use object::elf::ELFMAG;

use super::cubin::{self, Cubin};
use super::fat_binary::{self, Entry, Kind};
use crate::chip::Chip;
use crate::headers::{FatBinaryWrapper, WRAPPER_MAGIC, WRAPPER_OF_LINK};

#[derive(Clone, Default)]
pub struct Image {
    /// PTX modules that are to be linked.
    pub units: Vec<String>,
    /// For each kernel, if there was a cubin for the chip.
    pub registers: HashMap<String, u32>,
}

fn damaged() -> LoadError {
    LoadError::new(
        Error::InvalidImage,
        "the fat binary or the cubin is damaged",
    )
}

fn no_ptx(target: Sm) -> LoadError {
    let number = target.to_string().replace("sm_", "");
    let message = format!(
        "the program has machine code for {target} but no PTX, which is what the simulator runs; \
             give nvcc -gencode arch=compute_{number},code=compute_{number} too, or give clang \
             -gline-tables-only"
    );
    LoadError::ours(Error::NoBinaryForGpu, message)
}

fn other_chip(targets: impl Iterator<Item = Sm>) -> LoadError {
    let mut names = Vec::from_iter(targets.map(|it| it.to_string()));
    names.sort();
    names.dedup();
    let (names, chip) = (names.join(", "), Chip::get().number);
    let message =
        format!("code for [{names}] does not run on sm_{chip}; choose a chip with --chip");
    LoadError::new(Error::NoBinaryForGpu, message)
}

fn text_of(bytes: &[u8]) -> String {
    let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    String::from_utf8_lossy(text).into()
}

fn fat_binary_at<'a>(start: In<u8>) -> Loaded<&'a [u8]> {
    let length = fat_binary::length(start.slice(fat_binary::HEADER_BYTES)?);
    Ok(start.slice(length.ok_or_else(damaged)?)?)
}

/// The fat binaries of the objects that `nvlink` was given.
fn objects_of(wrapper: FatBinaryWrapper) -> impl Iterator<Item = In<u8>> {
    let list = match wrapper.version {
        WRAPPER_OF_LINK => wrapper.filename_or_fatbins,
        _ => In::NULL,
    };
    (0..).map_while(move |index| list.nth(index).ok().filter(|it| !it.is_null()))
}

/// The newest of a kind that runs on the chip.
fn best<'a, 'b>(entries: &'b [Entry<'a>], kind: Kind) -> Option<&'b Entry<'a>> {
    let runs = |it: &&Entry| it.target.runs_on(Chip::get().number, kind == Kind::Cubin);
    let usable = entries.iter().filter(|it| it.kind == kind).filter(runs);
    usable.max_by_key(|it| it.target.number)
}

impl Image {
    /// For code whose length only its own header or a NUL gives.
    pub fn at(start: In<u8>) -> Loaded<Self> {
        if start.starts_with(&WRAPPER_MAGIC.to_le_bytes()) {
            Self::wrapped(In::at(start.address()).get()?)
        } else if start.starts_with(&fat_binary::MAGIC) {
            Self::of(fat_binary_at(start)?)
        } else if start.starts_with(&ELFMAG) {
            Self::of(elf_at(start).ok_or_else(damaged)?)
        } else {
            Self::of(In::<c_char>::at(start.address()).bytes()?)
        }
    }

    pub fn of(bytes: &[u8]) -> Loaded<Self> {
        if let Some(path) = &Settings::get().code {
            let code = std::fs::read(path);
            let code = code.map_err(|error| LoadError::new(Error::FileNotFound, error.to_string()));
            Ok(Self::of_ptx(&code?))
        } else if bytes.starts_with(&fat_binary::MAGIC) {
            Self::of_fat_binary(bytes)
        } else if bytes.starts_with(&ELFMAG) {
            Self::of_cubin(bytes)
        } else if std::env::var_os("CUDA_DISABLE_PTX_JIT").is_some_and(|it| it == "1") {
            let message = "CUDA_DISABLE_PTX_JIT forbids PTX";
            Err(LoadError::new(Error::CompilerDisabled, message))
        } else {
            Ok(Self::of_ptx(bytes))
        }
    }

    /// The targets of the PTX that a program has registered.
    pub fn targets(wrapper: FatBinaryWrapper) -> Vec<Sm> {
        let first = objects_of(wrapper).next().unwrap_or(wrapper.data);
        let entries = fat_binary_at(first).ok().and_then(fat_binary::entries);
        let entries = entries.unwrap_or_default();
        let has_ptx = entries.iter().any(|it| it.kind == Kind::Ptx);
        let chosen = entries.iter().filter(|it| it.kind == Kind::Ptx || !has_ptx);
        chosen.map(|it| it.target).collect()
    }

    fn of_ptx(text: &[u8]) -> Self {
        Self {
            units: vec![text_of(text)],
            ..Self::default()
        }
    }

    fn of_cubin(bytes: &[u8]) -> Loaded<Self> {
        let cubin = Cubin::parse(bytes).ok_or_else(damaged)?;
        if !cubin.target().runs_on(Chip::get().number, true) {
            return Err(other_chip([cubin.target()].into_iter()));
        }
        let mut units = cubin.ptx();
        if let Some(images) = Settings::get().images.as_ref().filter(|_| units.is_empty()) {
            units.extend(cubin::ptx_beside(bytes, images));
        }
        match units.is_empty() {
            true => Err(no_ptx(cubin.target())),
            false => Ok(Self {
                units,
                registers: cubin.registers(),
            }),
        }
    }

    fn of_fat_binary(bytes: &[u8]) -> Loaded<Self> {
        let entries = fat_binary::entries(bytes).ok_or_else(damaged)?;
        let contents = |kind| {
            let found = best(&entries, kind).map(|it| it.contents().ok_or_else(damaged));
            found.transpose()
        };
        match (contents(Kind::Ptx)?, contents(Kind::Cubin)?) {
            (Some(ptx), _) => Ok(Self {
                registers: registers_in(bytes),
                ..Self::of_ptx(&ptx)
            }),
            (None, Some(cubin)) => Self::of_cubin(&cubin),
            _ if entries.iter().any(|it| it.kind == Kind::Ptx) => {
                Err(other_chip(entries.iter().map(|it| it.target)))
            }
            _ => Err((entries.first()).map_or_else(damaged, |it| no_ptx(it.target))),
        }
    }

    /// After `nvlink` there is no PTX of the whole. As a driver does on a chip that the program has no
    /// cubin for, this takes that of each object.
    fn wrapped(wrapper: FatBinaryWrapper) -> Loaded<Self> {
        let whole = fat_binary_at(wrapper.data)?;
        if objects_of(wrapper).next().is_none() || Settings::get().code.is_some() {
            return Self::of(whole);
        }
        let objects = objects_of(wrapper).map(|object| Self::of(fat_binary_at(object)?));
        match objects.collect::<Loaded<Vec<_>>>() {
            Ok(objects) => Ok(Self {
                units: objects.into_iter().flat_map(|it| it.units).collect(),
                registers: registers_in(whole),
            }),
            Err(error) => Self::of(whole).or(Err(error)),
        }
    }
}

fn registers_in(fat_binary: &[u8]) -> HashMap<String, u32> {
    let entries = fat_binary::entries(fat_binary).unwrap_or_default();
    let cubin = best(&entries, Kind::Cubin).and_then(Entry::contents);
    let registers = cubin.and_then(|bytes| Some(Cubin::parse(&bytes)?.registers()));
    registers.unwrap_or_default()
}
