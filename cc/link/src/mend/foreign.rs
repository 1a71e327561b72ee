//! Bitcode that clang has compiled without `gpuc-cc`, and so with none of these workarounds.

use anyhow::{Context, Result, bail};
use gpuc_chip::Vendor;
use gpuc_llvm::names::place;
use gpuc_llvm::{Builder, Module, Value};
use gpuc_proto::format::{ArgKind, ArgUses};

use super::unions;

const ADVICE: &str = "compile its source with gpuc-cc";

pub fn adapt(module: &Module, vendor: Vendor) -> Result<()> {
    if let Some(&start) = module.intrinsic_calls("llvm.va_start").first() {
        bail!(
            "{} expects the arguments of its `...` where gpuc-cc does not put them; {ADVICE}",
            place(start)
        );
    }
    if vendor == Vendor::Cuda {
        for call in module.calls_of("vprintf") {
            unpack_printf(module, call).with_context(|| {
                format!("cannot follow the printf in {}; {ADVICE}", place(call))
            })?;
        }
    }
    unions::pass_in_memory(module, vendor);
    Ok(())
}

/// clang turns `printf` into CUDA's `vprintf`, whose arguments are packed. This turns it back.
fn unpack_printf<'c>(module: &Module<'c>, call: Value<'c>) -> Option<()> {
    let (format, packed) = (call.operand(0), call.operand(1));
    // Anything else is a `va_list` that it was given, or no arguments.
    if !packed.base_object().is_alloca() {
        return Some(());
    }
    let (context, builder) = (module.context(), Builder::before(call));
    let (mut arguments, mut end) = (vec![format], 0_u64);
    for used in ArgUses::new(&format.constant_string()?[..]) {
        let bytes = if used.kind == ArgKind::Int { 4 } else { 8 };
        let start = end.next_multiple_of(bytes);
        used.position.is_none().then_some(())?;
        let ty = context.integer(8 * bytes as u32);
        arguments.push(builder.load(ty, builder.offset(packed, start), bytes));
        end = start + bytes;
    }
    let printf = module.find_or_declare("printf", call.ty().function(&[format.ty()], true));
    call.replace_instruction(builder.call(printf, &arguments));
    Some(())
}
