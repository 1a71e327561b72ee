//! Turns `__global__` functions into kernels, before any pass has run.
//!
//! clang's own attribute for kernels will not do: it changes a function's type, and is refused on
//! a `static` function and, for AMD, on a template.

use anyhow::{Result, ensure};

use super::Global;
use crate::llvm::{Builder, CONSTANT_SPACE, Linkage, Module, Value};
use crate::names::readable;
use crate::target::Vendor;

/// What takes a kernel's place wherever code calls it or takes its address. Nothing defines it.
pub const USE_OF_KERNEL: &str = "__gpuc_use_of_kernel";

/// For AMD, clang splits some parameters of a function and leaves out others. So each is marked,
/// which gives one call for it, in order, with its address.
pub fn mark_parameters(text: &[u8]) -> Vec<u8> {
    let push = "#pragma clang attribute gpuc.push(__attribute__((annotate(\"gpuc.parameter\"))), apply_to = variable(is_parameter))\n";
    [
        push.as_bytes(),
        text,
        b"\n#pragma clang attribute gpuc.pop\n",
    ]
    .concat()
}

fn is_mark(instruction: &Value) -> bool {
    instruction.is_intrinsic("llvm.var.annotation")
        && instruction
            .operand(1)
            .constant_string()
            .is_some_and(|text| text == b"gpuc.parameter")
}

pub fn make_kernels<'c>(module: &Module<'c>, globals: &[Global<'c>], vendor: Vendor) -> Result<()> {
    for Global { function, bounds } in globals {
        let declare = || module.declare_like(USE_OF_KERNEL, *function);
        function.replace_uses(module.function(USE_OF_KERNEL).unwrap_or_else(declare));
        if function.is_declaration() {
            continue;
        }
        let (kernel, attributes) = match vendor {
            Vendor::Cuda => (*function, [("nvvm.maxntid", ""), ("nvvm.minctasm", "")]),
            Vendor::Hip => (
                with_whole_parameters(module, *function)?,
                [
                    ("amdgpu-flat-work-group-size", "1,"),
                    ("amdgpu-waves-per-eu", ""),
                ],
            ),
        };
        kernel.make_kernel(vendor);
        // Nothing in the module refers to it, and a template's instance may be in several units.
        let is_local =
            kernel.has_linkage(Linkage::Internal) || kernel.has_linkage(Linkage::External);
        kernel.set_linkage(if is_local {
            Linkage::External
        } else {
            Linkage::Weak
        });
        for ((key, start), bound) in attributes
            .into_iter()
            .zip(bounds)
            .filter(|(_, bound)| **bound != 0)
        {
            kernel.set_text_attribute(key, &format!("{start}{bound}"));
        }
    }
    module
        .instructions()
        .filter(is_mark)
        .collect::<Vec<_>>()
        .into_iter()
        .for_each(Value::erase_instruction);
    Ok(())
}

/// Gives a function one parameter for each in its source, as a launch passes them.
fn with_whole_parameters<'c>(module: &Module<'c>, old: Value<'c>) -> Result<Value<'c>> {
    let marks: Vec<_> = old.instructions().into_iter().filter(is_mark).collect();
    let variables: Vec<_> = marks
        .iter()
        .map(|mark| mark.operand(0).without_casts())
        .collect();
    ensure!(
        variables.iter().all(|variable| variable.is_alloca()),
        "the kernel `{}` takes a class with its own copy or destructor, which a launch cannot run",
        readable(old)
    );
    let in_memory = module.context().pointer_in(CONSTANT_SPACE);
    let types = variables.iter().map(|variable| variable.allocated_type());
    let types: Vec<_> = types
        .map(|ty| if ty.is_aggregate() { in_memory } else { ty })
        .collect();
    let signature = old.signature().result().function(&types, false);
    Ok(module.change_signature(
        old,
        signature,
        &vec![None; types.len()],
        |new, old_parameters| {
            // What these have stored is overwritten at the marks.
            for (index, parameter) in old_parameters.iter().enumerate() {
                let room = old
                    .parameter_type(index, "byref")
                    .map(|ty| Builder::at_entry(new).allocate(ty));
                room.inspect(|room| {
                    room.align_to(old.parameter_number(index, "align").unwrap_or(1))
                });
                parameter.replace_uses(room.unwrap_or(parameter.zero()));
            }
            for (index, parameter) in new.parameters().into_iter().enumerate() {
                let (builder, variable) = (Builder::before(marks[index]), variables[index]);
                let (ty, alignment) = (variable.allocated_type(), variable.alignment());
                if ty.is_aggregate() {
                    new.mark_by_reference(index, ty, alignment);
                    builder.copy_bytes(
                        (variable, alignment),
                        (parameter, alignment),
                        module.layout().size(ty),
                    );
                } else {
                    builder.write(parameter, variable, alignment);
                }
            }
        },
    ))
}
