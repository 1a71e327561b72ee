//! A branch over more than 128K of code, on AMD, which needs a pair of registers for its target.
//!
//! LLVM 22 sets aside a pair that the function does not use, and does not save it even if it is the
//! caller's or holds the return address. So a large function is made to use all of those. Where LLVM has
//! foreseen no such branch it may spill a pair instead, and does not wait for the load that restores it.
//! So it is told to expect one in every function.

use std::collections::HashSet;

use anyhow::Result;
use gpuc_llvm::{Builder, Machine, Module, Target, Value, set_option};
use object::{Object, ObjectSymbol};

/// A function with fewer instructions is seldom long, and so seldom costs a second run of the back end.
const MANY_INSTRUCTIONS: usize = 2000;
/// This leaves room for LLVM's estimate of assembly, which is up to 16 bytes too high for each line.
const LONG: u64 = 96 << 10;

/// Generates the object.
pub fn emit(module: Module, machine: &Machine, target: &Target) -> Result<Vec<u8>> {
    // It holds for the whole process, and each target is linked in one of its own.
    set_option(c"-amdgpu-long-branch-factor=1e6");
    let mut unprotected = HashSet::new();
    for function in (module.defined_functions().into_iter()).filter(|it| !it.is_kernel()) {
        if length(function) >= MANY_INSTRUCTIONS {
            use_callers_registers(function, target);
        } else {
            unprotected.insert(function.local_symbol());
        }
    }
    let (context, bitcode) = (module.context(), module.bitcode());
    let code = machine.emit(module)?;

    let object = object::File::parse(&*code)?;
    let long = object.symbols().filter(|it| it.size() > LONG);
    let mut missed = HashSet::<_>::from_iter(long.filter_map(|it| it.name().ok()));
    missed.retain(|&name| unprotected.contains(name));
    if missed.is_empty() {
        return Ok(code);
    }
    let module = context.parse(&bitcode)?;
    for function in module.defined_functions() {
        if !function.is_kernel() && missed.contains(&*function.local_symbol()) {
            use_callers_registers(function, target);
        }
    }
    machine.emit(module)
}

fn length(function: Value) -> usize {
    let lines = |it: Value| (it.assembly_text()).map_or(1, |text| text.lines().count());
    function.instructions().into_iter().map(lines).sum()
}

/// One half marks a pair as used. The pair at 32 is the stack's.
fn use_callers_registers(function: Value, target: &Target) {
    let end = if target.cpu().starts_with("gfx9") {
        102
    } else {
        106
    };
    let halves = (30..end).step_by(2).filter(|&it| it != 32);
    let clobbers = Vec::from_iter(halves.map(|it| format!("~{{s{it}}}")));
    Builder::after_variables(function).assembly("", &clobbers.join(","), &[]);
}
