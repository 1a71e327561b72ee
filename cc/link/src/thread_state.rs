//! Has each thread of a program's own kernels claim its `errno` and other state as it starts, and
//! give that back as it ends. `device/src/per_thread` says why.

use anyhow::Result;
use gpuc_llvm::{Builder, Module, Opcode, Value};
use gpuc_proto::symbols::{PREFIX, THREAD_ENDS, THREAD_RECORD, THREAD_STARTS};

use crate::program::Program;

/// What ends a thread without a return.
const EXITS: [&str; 2] = ["llvm.nvvm.exit", "llvm.amdgcn.endpgm"];

/// Adds the calls to every kernel, which also tells the library that this is an offload program.
pub fn add_calls(program: &mut Program) -> Result<()> {
    let mut kernels = program.module.defined_functions();
    kernels.retain(|it| it.is_kernel() && !it.name().starts_with(PREFIX));
    if kernels.is_empty() {
        return Ok(());
    }
    program.link_library(&[THREAD_STARTS, THREAD_ENDS])?;
    let starts = program.library_function(THREAD_STARTS)?;
    let ends = program.library_function(THREAD_ENDS)?;

    let mut endings = EXITS.map(|name| program.module.calls_of(name)).concat();
    for kernel in kernels {
        Builder::after_variables(kernel).call(starts, &[]);
        endings.extend(kernel.instructions_with(Opcode::Return));
    }
    for ending in endings {
        Builder::before(ending).call(ends, &[]);
    }
    Ok(())
}

/// Removes the calls from the kernels that use no such state. The library's questions must have been
/// answered, since a kernel does not set an `errno` that nothing reads.
pub fn remove_needless_calls(module: &Module) {
    let users = match module.function(THREAD_RECORD) {
        None => Some(Vec::new()),
        Some(record) => record.callers_up_to(Value::is_kernel),
    };
    let Some(users) = users else { return };
    // An exit in a function may end a thread of any kernel.
    let is_needed_in = |it: Value| users.contains(&it) || (!it.is_kernel() && !users.is_empty());
    for call in [module.calls_of(THREAD_STARTS), module.calls_of(THREAD_ENDS)].concat() {
        if !is_needed_in(call.function()) {
            call.erase_instruction();
        }
    }
}
