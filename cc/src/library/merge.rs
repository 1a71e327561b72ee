//! Merges one vendor's crates and C sources into a module that suits any of its chips.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use object::read::archive::ArchiveFile;

use crate::llvm::{Context, Machine, Module};
use crate::target::Vendor;

/// What every Rust name starts with, in the mangling that the crates are built with.
const RUST_NAME: &str = "_R";

/// Functions that only read, which LLVM cannot infer for Rust's loops. Saying so lets the
/// optimiser remove a call whose result is unused.
const PURE_FUNCTIONS: &[&str] = &["__gpuc_printf_length"];
const PURE_MODEL: &str = "declare void @pure() willreturn nounwind memory(read)";

pub fn bitcode(
    vendor: Vendor,
    never_inlined: &mut HashSet<String>,
    rlibs: &[PathBuf],
    c_part: &[Vec<u8>],
    primitives: Option<&[u8]>,
) -> Result<Vec<u8>> {
    let context = Context::new();
    let machine = Machine::generic(vendor)?;
    let mut library = context.empty_module();
    machine.adopt(&library);

    let is_crate = |rlib: &Path, name: &str| {
        let file = rlib.file_name().and_then(OsStr::to_str).unwrap_or_default();
        file.starts_with(&format!("lib{name}-"))
    };
    let (core, crates): (Vec<_>, Vec<_>) = rlibs
        .iter()
        .filter(|rlib| rlib.iter().any(|part| part == vendor.triple()))
        .filter(|rlib| !is_crate(rlib, "compiler_builtins"))
        .partition(|rlib| is_crate(rlib, "core"));
    for rlib in crates {
        for code in rlib_bitcode(rlib)? {
            library.link(context.parse(&code)?)?;
        }
    }
    for code in c_part {
        library.link(context.parse(code)?)?;
    }
    let mut exports = library.symbols();
    exports.retain(|symbol| symbol.is_exported() && !symbol.name().starts_with(RUST_NAME));
    let exports: Vec<String> = exports.into_iter().map(|symbol| symbol.name()).collect();

    for rlib in core {
        for code in rlib_bitcode(rlib)? {
            link_as_needed(&mut library, context.parse_lazily(&code)?)?;
        }
    }
    if let Some(primitives) = primitives {
        let primitives = context.parse(primitives)?;
        machine.adopt(&primitives);
        link_as_needed(&mut library, primitives)?;
    }
    for symbol in library.symbols() {
        if symbol.is_exported() && !exports.contains(&symbol.name()) {
            symbol.internalise();
        }
    }
    set_attributes(&library)?;
    share_noinline(&library, never_inlined);
    machine.run(&mut library, "globaldce,lto-pre-link<O3>")?;
    library.verify()?;
    Ok(library.bitcode())
}

fn rlib_bitcode(rlib: &Path) -> Result<Vec<Vec<u8>>> {
    let bytes = fs::read(rlib)?;
    let mut objects = Vec::new();
    for member in ArchiveFile::parse(&*bytes)?.members() {
        let member = member?;
        if member.name().ends_with(b".o") {
            objects.push(member.data(&*bytes)?.to_vec());
        }
    }
    Ok(objects)
}

fn link_as_needed<'c>(library: &mut Module<'c>, other: Module<'c>) -> Result<()> {
    other.make_optional(&[]);
    library.link(other)
}

/// Makes what rustc has compiled fit to be optimised, and to run on any chip.
pub fn adapt_rust_functions(library: &Module) {
    for function in library
        .symbols()
        .into_iter()
        .filter(|symbol| symbol.is_function())
    {
        // The optimiser takes it off again wherever it can prove that there is no warp operation.
        function.add_attribute("convergent");
        function.add_attribute("nounwind");
        // Without a chip, nothing that differs between chips is folded, such as the wave size.
        function.remove_attribute("target-cpu");
        function.remove_attribute("target-features");
    }
}

/// rustc drops `#[inline(never)]` for AMD, where whole programs then become one function that takes
/// the back end most of a minute. So the names that had it for NVIDIA, which is built first, get it.
fn share_noinline(library: &Module, never_inlined: &mut HashSet<String>) {
    for function in library.functions() {
        // Without the crates' hashes, which differ between targets.
        let name = format!("{:#}", rustc_demangle::demangle(&function.name()));
        if function.has_attribute("noinline") {
            never_inlined.insert(name);
        } else if never_inlined.contains(&name) && !function.has_attribute("alwaysinline") {
            function.add_attribute("noinline");
        }
    }
}

fn set_attributes(library: &Module) -> Result<()> {
    adapt_rust_functions(library);
    for function in library.functions() {
        if !function.is_declaration() {
            function.set_text_attribute(crate::link::IN_LIBRARY, "true");
            // An indirect branch takes its lanes one target at a time, and its table is long.
            function.set_text_attribute("no-jump-tables", "true");
        }
    }
    let model = library.context().parse(PURE_MODEL.as_bytes())?;
    for name in PURE_FUNCTIONS {
        let function = library
            .function(name)
            .with_context(|| format!("{name} is missing"))?;
        for attribute in ["willreturn", "memory"] {
            function.copy_attribute(attribute, model.functions()[0]);
        }
    }
    Ok(())
}
