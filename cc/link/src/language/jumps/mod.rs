//! `setjmp` and `longjmp`. No GPU can switch a lane's stack, so a jump is a series of returns.
//!
//! Each function that can reach `longjmp` returns a *jump* beside its result: the value for `setjmp`,
//! which is zero for an ordinary return, and a *target* that names one call of `setjmp` in one frame.
//! After each call that may jump, the caller resumes at its own `setjmp` if that is the target, and
//! otherwise returns the jump in turn. All of that is in registers, so each lane has its own.
//!
//! From the bottom up: `reach` finds the functions, `signatures` changes what they return, and
//! `frame` adds the branches to one of them.

mod frame;
mod reach;
mod signatures;

use anyhow::Result;
use gpuc_proto::symbols::UNWIND;

use self::frame::Frame;
use self::reach::Reach;
use crate::mend::{large_programs, tail_resumptions};
use crate::program::Program;

pub fn lower(program: &mut Program) -> Result<()> {
    if program.module.calls_of(UNWIND).is_empty() {
        return Ok(());
    }
    // Nothing may follow the tail calls between coroutines, and a check must.
    tail_resumptions::loop_over(&mut program.module, &program.machine)?;
    let module = &program.module;
    let reach = Reach::of(module, program.library_function(UNWIND)?);
    for (function, calls) in signatures::change(module, &reach) {
        // In an interpreter nearly every function can jump, and each copy brings all its checks.
        large_programs::inline_as_on_a_host(function);
        Frame::new(module, function).check(&program.machine, &calls)?;
    }
    Ok(())
}
