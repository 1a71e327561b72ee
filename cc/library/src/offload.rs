//! Adapts the library to linkers that know nothing of gpuc.

use std::collections::BTreeMap;

use anyhow::{Context as _, Result, ensure};
use gpuc_chip::Vendor;
use gpuc_link::attributes::adapt_rust_functions;
use gpuc_link::{assume_any_program, hints, lower_in_library};
use gpuc_llvm::{Builder, Context, Linkage, Machine, Module, Target, Value, reachable};
use gpuc_proto::symbols;

use crate::steps::{Build, oldest_chip};
use crate::{register_limit, wire};

/// The starts of names that work only where `gpuc-cc` has rewritten the program.
const NEEDS_OUR_LINKER: &[&str] = &[
    "__cxa_guard_",
    symbols::CHECK_FAILED,
    symbols::GUARD_GROUP,
    symbols::GUARD_TRY,
    symbols::GUARD_WAIT,
    symbols::STACK_OVERFLOW,
    symbols::TEST_PREFIX,
    symbols::THREAD_ENDS,
    symbols::THREAD_RECORD,
    symbols::THREAD_STARTS,
    symbols::USES,
    symbols::CONVERSIONS,
    symbols::FORMAT_SHAPE,
    symbols::SCAN_FORMAT,
    "__gpuc_arena_",
    "__gpuc_locals_",
    symbols::UNWIND,
    "_longjmp",
    "_setjmp",
    "longjmp",
    "setjmp",
    "sigaction",
    "siglongjmp",
    "signal",
    "sigsetjmp",
];
/// The same, for locks and for what other calls must know of.
const NEEDS_OUR_FACTS: &str = "__gpuc_call_once __gpuc_check_meeting __gpuc_lock_mutex __gpuc_once_ \
    __gpuc_static_ __gpuc_take_turn __gpuc_unlock_mutex call_once cnd_ mtx_ pthread_ thrd_ tss_ flockfile ftrylockfile \
    funlockfile fmemopen open_memstream fwide clearenv putenv setenv unsetenv";
/// These must override HIP's and OpenMP's weak definitions. The rest are weak, so a program's own win.
const STRONG: &[&str] = &["__assert_fail", "free", "malloc", "printf"];
/// What AMD's linker defines.
const FROM_THE_LINKER: &[&str] = &["__init_array_start", "__init_array_end"];

/// Without its start-up kernels, and with nothing left for `gpuc-cc` to answer or to lower.
pub fn standalone<'c>(
    build: &Build,
    context: &'c Context,
    vendor: Vendor,
    bitcode: &[u8],
) -> Result<Module<'c>> {
    let mut library = context.parse(bitcode)?;
    lower_in_library(&library, &Target::parse(&oldest_chip(vendor))?);
    // This one mark stays, as a check that there is a heap.
    let mark = library.function(symbols::MARK_HEAP);
    mark.inspect(|mark| mark.rename(symbols::REQUIRE_HEAP));
    assume_any_program(&library);
    add_sources(build, vendor, &mut library, &["attached.c", "assert.c"])?;
    // The mark's own body is weak, and checks nothing.
    let check = library.function(symbols::REQUIRE_HEAP);
    let is_replaced = check.is_some_and(|it| it.linkage() == Linkage::External);
    ensure!(is_replaced, "attached.c lacks {}", symbols::REQUIRE_HEAP);
    for symbol in library.exports() {
        let name = symbol.name();
        let mut starts =
            (NEEDS_OUR_LINKER.iter().copied()).chain(NEEDS_OUR_FACTS.split_whitespace());
        if symbol.is_kernel() || starts.any(|it| name.starts_with(it)) {
            symbol.internalise();
        }
    }
    let passes = "globaldce,function(instsimplify,simplifycfg),globaldce";
    let machine = Machine::generic(vendor)?;
    machine.run(&mut library, passes)?;
    // All threads would share such a variable, so a program that needs one must not link.
    for variable in library.symbols_where(|it| it.is_variable() && it.is_thread_local()) {
        (reachable(variable, Value::referrers).into_iter()).for_each(Value::internalise);
    }
    machine.run(&mut library, "globaldce")?;
    Ok(library)
}

/// The bitcode that clang's offload linker takes, whole, into its link-time optimisation.
pub fn for_clang(
    build: &Build,
    vendor: Vendor,
    bitcode: &[u8],
    stream_parameters: &BTreeMap<String, usize>,
) -> Result<Vec<u8>> {
    let context = Context::default();
    let mut library = standalone(build, &context, vendor, bitcode)?;
    if let Some(vprintf) = library.function("vprintf") {
        vprintf.rename(symbols::VPRINTF);
    }
    accept_host_streams(&library, stream_parameters)?;
    let sources = ["printf.c", "glibc.c", "large_files.c", "math.c", "openmp.c"];
    add_sources(build, vendor, &mut library, &sources)?;
    define_thread_pool(build, vendor, &mut library)?;
    match vendor {
        Vendor::Cuda => register_limit::apply(&mut library)?,
        Vendor::Hip => hints::record(&library),
    }
    for symbol in library.exports() {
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
        let is_found = !symbol.is_declaration() || FROM_THE_LINKER.contains(&name.as_str());
        ensure!(is_found, "the library lacks {name}");
    }
    library.verify()?;
    Ok(library.bitcode())
}

/// In an OpenMP target region, `stderr` and its kin have the host's values.
fn accept_host_streams(library: &Module, parameters: &BTreeMap<String, usize>) -> Result<()> {
    let own_stream = library.function(symbols::OWN_STREAM);
    let own_stream =
        own_stream.with_context(|| format!("the library lacks {}", symbols::OWN_STREAM))?;
    for (name, &index) in parameters {
        // Some need our linker.
        let Some(function) = library.function(name) else {
            continue;
        };
        let given = function.parameters()[index];
        let own = Builder::after_variables(function).call(own_stream, &[given]);
        given.replace_uses(own);
        own.set_operand(0, given);
    }
    Ok(())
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
        adapt_rust_functions(&module);
        to.link(module)?;
    }
    Ok(())
}

pub fn is_for_the_host(symbol: Value) -> bool {
    wire::variables().any(|name| name == symbol.name())
}
