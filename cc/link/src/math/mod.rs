//! Puts the math library into a program.
//!
//! clang turns calls such as `sin` into intrinsics, which lets the optimiser fold and hoist them,
//! but which the back ends reject or approximate. So our code goes in after the optimiser has run.

mod fast;
mod half;
pub(super) mod modes;
mod replacements;
mod rounding;
pub(super) mod signgam;

use anyhow::Result;
use gpuc_llvm::{Module, Scalar, Target, Value};

use crate::program::Program;

/// Marks a function whose `noinline` is only for the time of the optimiser's run.
const DEFERRED: &str = "gpuc-inline-later";

/// Equal calls are merged before they are inlined. That makes `sin(x)` and `cos(x)` one reduction.
const CLEAN_UP: &str = "function(early-cse),\
    cgscc(inline,function(sroa,early-cse,instcombine<no-verify-fixpoint>,simplifycfg,adce)),\
    constmerge,globaldce";

/// For a source, before it is optimised.
pub fn round_correctly_if_asked(module: &Module) {
    if rounding::is_asked(module) {
        rounding::apply(module);
    }
}

/// As `__attribute__((const))` does. With no value, `memory` is `memory(none)`.
fn make_pure(function_or_call: Value) {
    for attribute in ["memory", "nounwind", "willreturn"] {
        function_or_call.add_attribute(attribute);
    }
}

/// The names of the pure float functions that the program calls and does not define.
pub(super) fn pure_imports(module: &Module) -> Vec<String> {
    let mut functions = module.symbols();
    functions.retain(|it| {
        let gives_float = || {
            it.calls()
                .iter()
                .any(|call| !matches!(call.scalar(), Scalar::Integer(_) | Scalar::Other))
        };
        it.is_function() && it.is_declaration() && it.touches_no_memory() && gives_float()
    });
    functions
        .into_iter()
        .map(|function| function.name())
        .collect()
}

/// Keeps calls whole until [`lower`], as if they were intrinsics: the optimiser can hoist a call
/// out of a loop, but not a body with branches.
pub(super) fn defer_inlining(module: &Module, names: &[String]) {
    for function in names.iter().filter_map(|name| module.function(name)) {
        if !function.has_attribute("noinline") && !function.has_attribute("alwaysinline") {
            function.add_attribute("noinline");
            function.set_text_attribute(DEFERRED, "");
        }
    }
}

/// The same within the library, for a linker that is not ours.
pub fn lower_in_library(library: &Module, oldest: &Target) {
    replacements::apply(library, oldest);
    for callee in library.functions() {
        let name = callee.name();
        let moved = library.function(&format!("{name}_"));
        if let Some(definition) = moved.filter(|_| callee.is_declaration()) {
            callee.replace_uses(definition);
            callee.rename("");
            definition.rename(&name);
        }
    }
}

pub(super) fn lower(program: &mut Program) -> Result<()> {
    let mut changed = false;
    for function in program.module.functions() {
        if function.text_attribute(DEFERRED).is_some() {
            function.remove_attribute("noinline");
            changed = true;
        }
    }
    // What is linked in may need replacements of its own.
    while replacements::apply(&program.module, program.target) {
        program.link_library(&[])?;
        program.internalise_and_prune()?;
        changed = true;
    }
    if changed {
        program.run(CLEAN_UP)
    } else {
        Ok(())
    }
}
