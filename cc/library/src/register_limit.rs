//! Limits the registers of the library's functions in programs that clang links for NVIDIA.
//!
//! clang has `ptxas` assemble relocatable code. There a function may use any number of registers,
//! and nvlink gives a kernel as many as its greediest callee. So each large function gets a limit of
//! its own. The user's code has none.
//!
//! A limit that came from a calling kernel would not do: `ptxas` drops it, and then fails, once a
//! function whose address is taken calls the library, as OpenMP's constructors and parallel regions do.

use std::collections::HashSet;

use anyhow::{Context as _, Result};
use gpuc_chip::Vendor;
use gpuc_llvm::{Builder, Machine, Module, Opcode, Value, reachable};
use gpuc_proto::symbols::PREFIX;

/// No `__launch_bounds__` allows a caller fewer than this. LLVM cannot write the directive
/// `.local_maxnreg`, which also needs PTX 8.8, but `ptxas` 12.4 and 13.0 take it as a pragma.
const LIMIT: &str = r#"define void @limit() alwaysinline {
    call void asm sideeffect ".pragma \22local_maxnreg 32\22;", ""()
    ret void
}"#;

pub fn apply(library: &mut Module) -> Result<()> {
    let (context, machine) = (library.context(), Machine::generic(Vendor::Cuda)?);
    let limited = limited_functions(library);
    let limit = context.parse(LIMIT.as_bytes())?;
    machine.adopt(&limit);
    library.link(limit)?;
    let limit = library.function("limit").context("it has been linked")?;
    limit.internalise();
    for function in limited {
        // Inlined, the pragma would limit its caller.
        function.add_attribute("noinline");
        Builder::after_variables(function).call(limit, &[]);
    }
    machine.run(library, "always-inline,globaldce")
}

/// Those that are never inlined, and cannot reach the user's code through a pointer or through a
/// name that the user may define. With them come their own callees, which do not inherit a limit, and
/// the variadic functions, which the link does not inline either.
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
    let is_large = |it: Value| it.has_attribute("noinline") || !it.is_exported();
    let is_variadic = |it: &Value| !it.is_declaration() && it.content_type().is_variadic();
    let variadic = functions.clone().filter(is_variadic);
    functions
        .filter(|&it| it.has_attribute("noinline") && !it.is_declaration() && !is_replaceable(it))
        .map(|it| HashSet::from_iter(reachable(it, Value::callees)))
        .filter(|callees| exits.is_disjoint(callees))
        .flatten()
        .filter(|&it| is_large(it) && !it.is_declaration() && !it.has_attribute("alwaysinline"))
        .chain(variadic)
        .collect()
}
