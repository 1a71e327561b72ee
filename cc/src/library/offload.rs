//! Makes the library fit for linkers that know nothing of gpuc.

use anyhow::{Context as _, Result, ensure};
use gpuc_proto::symbols;

use super::{Build, register_limit, wire};
use crate::link::{assume_any_program, lower_in_library};
use crate::llvm::{Context, Linkage, Machine, Module, Value};
use crate::target::{Target, Vendor};

/// The starts of names that work only where `gpuc-cc` has rewritten the program.
const NEEDS_OUR_LINKER: &[&str] = &[
    "__cxa_guard_",
    "__gpuc_guard_",
    "__gpuc_test",
    "__gpuc_thread_ends",
    "__gpuc_thread_record",
    "__gpuc_thread_starts",
    "__gpuc_uses_",
    symbols::CONVERSIONS,
    symbols::FORMAT_SHAPE,
    symbols::SCAN_FORMAT,
];
/// What must beat a weak definition of HIP's or OpenMP's. All else gives way to the program's own.
const STRONG: &[&str] = &["__assert_fail", "free", "malloc", "printf"];

/// Without its start-up kernels, and with nothing left for `gpuc-cc` to answer or to lower.
pub fn standalone<'c>(
    build: &Build,
    context: &'c Context,
    vendor: Vendor,
    bitcode: &[u8],
) -> Result<Module<'c>> {
    let mut library = context.parse(bitcode)?;
    lower_in_library(&library, &Target::parse(super::oldest_chip(vendor))?);
    // This one mark stays, as a check that there is a heap.
    if let Some(mark) = library.function("__gpuc_mark_heap") {
        mark.rename("__gpuc_require_heap");
    }
    assume_any_program(&library);
    add_sources(build, vendor, &mut library, &["attached.c", "assert.c"])?;
    for symbol in exports(&library) {
        let name = symbol.name();
        if symbol.is_kernel() || NEEDS_OUR_LINKER.iter().any(|it| name.starts_with(it)) {
            symbol.internalise();
        }
    }
    let passes = "globaldce,function(instsimplify,simplifycfg),globaldce";
    Machine::generic(vendor)?.run(&mut library, passes)?;
    Ok(library)
}

/// The bitcode that clang's offload linker takes, whole, into its link-time optimisation.
pub fn for_clang(build: &Build, vendor: Vendor, bitcode: &[u8]) -> Result<Vec<u8>> {
    let context = Context::new();
    let mut library = standalone(build, &context, vendor, bitcode)?;
    if let Some(vprintf) = library.function("vprintf") {
        vprintf.rename("__gpuc_vprintf");
    }
    add_sources(
        build,
        vendor,
        &mut library,
        &["printf.c", "glibc.c", "math.c"],
    )?;
    define_thread_pool(build, vendor, &mut library)?;
    if vendor == Vendor::Cuda {
        register_limit::add_kernels(&mut library)?;
    }
    for symbol in exports(&library) {
        if is_for_the_host(symbol) {
            symbol.expose_to_host();
            continue;
        }
        symbol.hide_from_host();
        if !STRONG.contains(&symbol.name().as_str()) {
            symbol.set_linkage(Linkage::Weak);
        }
    }
    for symbol in library.symbols() {
        let name = symbol.name();
        ensure!(!symbol.is_declaration(), "the library lacks {name}");
    }
    library.verify()?;
    Ok(library.bitcode())
}

/// The host cannot tell what a program of clang's uses. So the pool is made of variables that only
/// the library can see, and the link drops those that no kernel reaches.
fn define_thread_pool(build: &Build, vendor: Vendor, library: &mut Module) -> Result<()> {
    let missing = "the library lacks the pool of per-thread state";
    let declared = library.variable(symbols::THREAD_POOL).context(missing)?;
    declared.drop_initialiser();
    add_sources(build, vendor, library, &["thread_pool.c"])?;
    let defined = library.variable(symbols::THREAD_POOL).context(missing)?;
    defined.internalise();
    Ok(())
}

pub fn add_sources(build: &Build, vendor: Vendor, to: &mut Module, names: &[&str]) -> Result<()> {
    for name in names {
        let flags = ["-std=gnu23", "-fno-builtin"];
        let bitcode = build.compile(vendor, format!("offload/src/{name}"), &flags)?;
        let module = to.context().parse(&bitcode)?;
        super::adapt_rust_functions(&module);
        to.link(module)?;
    }
    Ok(())
}

pub fn exports<'c>(library: &Module<'c>) -> Vec<Value<'c>> {
    let mut symbols = library.symbols();
    symbols.retain(|symbol| symbol.is_exported());
    symbols
}

pub fn is_for_the_host(symbol: Value) -> bool {
    wire::variables().any(|name| name == symbol.name())
}
