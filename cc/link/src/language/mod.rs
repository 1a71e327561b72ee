//! The parts of C and C++ that the back ends lack, one to a file. Each leaves a program that does
//! not use it as it is. This file runs them, in the order of the stages of a build.

mod computed_goto;
mod dynamic_stack;
mod jumps;
mod tail_calls;
mod thread_locals;

use anyhow::Result;
use gpuc_llvm::Module;

use crate::program::Program;

/// On clang's IR, before it is [mended](crate::mend::front_end_output).
pub fn front_end_output(module: &Module) {
    thread_locals::use_directly(module);
    tail_calls::split(module);
    dynamic_stack::lower(module);
}

/// On the whole program, once it has been pruned.
pub(crate) fn linked(program: &mut Program) -> Result<()> {
    tail_calls::connect(&program.module);
    computed_goto::lower(&program.module, &program.machine)
}

/// Once the library's questions have been answered, so that its unused features count for nothing.
pub(crate) fn answered(program: &mut Program) -> Result<()> {
    thread_locals::lower(program)?;
    jumps::lower(program)
}
