//! Merges one vendor's crates and C sources into a module that suits any of its chips.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};
use gpuc_chip::Vendor;
use gpuc_link::attributes::{IN_LIBRARY, adapt_rust_functions};
use gpuc_llvm::names::demangle;
use gpuc_llvm::{Context, Machine, Module};
use gpuc_proto::symbols;
use object::read::archive::ArchiveFile;

/// What every Rust name starts with, in the mangling that the crates are built with.
const RUST_NAME: &str = "_R";

/// Functions that only read, which LLVM cannot infer for Rust's loops. Saying so lets the
/// optimiser remove a call whose result is unused.
const PURE_FUNCTIONS: &[&str] = &[symbols::PRINTF_LENGTH];
const PURE_MODEL: &str = "declare void @pure() willreturn nounwind memory(read)";

pub fn bitcode(
    vendor: Vendor,
    never_inlined: &mut HashSet<String>,
    rlibs: &[PathBuf],
    c_part: &[Vec<u8>],
    primitives: Option<String>,
) -> Result<Vec<u8>> {
    let context = Context::default();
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
    let mut exports: Vec<_> = library.exports().iter().map(|it| it.name()).collect();
    exports.retain(|name| !name.starts_with(RUST_NAME));

    for rlib in core {
        for code in rlib_bitcode(rlib)? {
            link_as_needed(&mut library, context.parse_lazily(&code)?)?;
        }
    }
    if let Some(primitives) = primitives {
        let primitives = context.parse(primitives.as_bytes())?;
        machine.adopt(&primitives);
        link_as_needed(&mut library, primitives)?;
    }
    for symbol in library.exports() {
        if !exports.contains(&symbol.name()) {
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

/// rustc drops `#[inline(never)]` for AMD, where whole programs then become one function that takes
/// the back end most of a minute. So the names that had it for NVIDIA, which is built first, get it.
fn share_noinline(library: &Module, never_inlined: &mut HashSet<String>) {
    for function in library.functions() {
        // Without the crates' hashes, which differ between targets.
        let name = demangle(&function.name());
        if function.has_attribute("noinline") {
            never_inlined.insert(name);
        } else if never_inlined.contains(&name) && !function.has_attribute("alwaysinline") {
            function.add_attribute("noinline");
        }
    }
}

fn set_attributes(library: &Module) -> Result<()> {
    adapt_rust_functions(library);
    for function in library.defined_functions() {
        function.set_text_attribute(IN_LIBRARY, "true");
        // An indirect branch takes its lanes one target at a time, and its table is long.
        function.set_text_attribute("no-jump-tables", "true");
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
