//! Limits the registers of the library's functions in programs that clang links for NVIDIA.
//!
//! clang has `ptxas` assemble relocatable code. There a function may use any number of registers,
//! and nvlink gives a kernel as many as its greediest callee. But `ptxas` fits a function into the
//! limit of each kernel in the file that calls it. So each function gets such a kernel, which
//! nobody launches. The user's own code has no limit.

use std::collections::HashSet;

use anyhow::{Context as _, Result};
use gpuc_chip::Vendor;
use gpuc_llvm::{Builder, Machine, Module, Opcode, Value, reachable};
use gpuc_proto::symbols::PREFIX;

/// A caller keeps its own values in registers above these. This leaves it 24 of the 64 that a block
/// of 1,024 threads may use.
const REGISTERS: &str = "40";
/// Refers to a kernel without an instruction, so the link keeps it for as long as the caller.
const KEEP: &str = r#"define void @keep(ptr %kernel) alwaysinline {
    call void asm sideeffect "", "X"(ptr %kernel)
    ret void
}"#;

pub fn add_kernels(library: &mut Module) -> Result<()> {
    let (context, machine) = (library.context(), Machine::generic(Vendor::Cuda)?);
    let limited = limited_functions(library);
    let keep = context.parse(KEEP.as_bytes())?;
    machine.adopt(&keep);
    library.link(keep)?;
    let keep = library.function("keep").context("it has been linked")?;
    keep.internalise();

    let is_limited = |call: Value| {
        call.parent_function()
            .is_some_and(|it| limited.contains(&it))
    };
    let mut roots = library.functions();
    roots.retain(|it| {
        limited.contains(it) && (it.is_exported() || !it.calls().into_iter().all(is_limited))
    });
    for function in roots {
        let parameters = function.content_type().parameters();
        let name = format!("{PREFIX}limit_{}", function.name());
        let kernel = library.declare_function(&name, context.void().function(&parameters, false));
        let builder = Builder::define(kernel);
        builder.call(function, &kernel.parameters());
        builder.finish(None);
        kernel.make_kernel(Vendor::Cuda);
        kernel.internalise();
        kernel.set_text_attribute("nvvm.maxnreg", REGISTERS);
        // The optimiser would drop the call of a function that only returns a value.
        for attribute in ["optnone", "noinline", "convergent"] {
            kernel.add_attribute(attribute);
        }
        Builder::at_entry(function).call(keep, &[kernel]);
    }
    machine.run(library, "always-inline,globaldce")
}

/// Those that are never inlined, and cannot reach the user's code through a pointer or through a
/// name that the user may define.
fn limited_functions<'c>(library: &Module<'c>) -> HashSet<Value<'c>> {
    let is_replaceable = |it: Value| it.is_exported() && !it.name().starts_with(PREFIX);
    let leaves_library = |function: Value| {
        let mut calls = function.instructions_with(Opcode::Call).into_iter();
        calls.any(|call| {
            let callee = call.callee();
            call.uses_calling_convention() && (!callee.is_function() || is_replaceable(callee))
        })
    };
    let functions = library.functions().into_iter();
    let exits: HashSet<_> = functions.clone().filter(|&it| leaves_library(it)).collect();
    functions
        .filter(|&it| it.has_attribute("noinline") && !it.is_declaration() && !is_replaceable(it))
        .filter(|&it| exits.is_disjoint(&HashSet::from_iter(reachable(it, Value::callees))))
        .collect()
}
