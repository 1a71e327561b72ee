//! Coroutines that resume each other, which must not make the stack grow.
//!
//! LLVM makes that a tail call through a pointer. AMD's back end fails on it, and NVIDIA's makes an
//! ordinary call. So each part of a coroutine returns the call that it would have ended with, and
//! whoever resumed it makes those calls in a loop.

use anyhow::Result;
use gpuc_llvm::{Block, Builder, Machine, Module, Opcode, Value};

const LOOP: &str = "__gpuc_resume";
const LOOP_SOURCE: &str = "
define void @LOOP(ptr %first_part, ptr %first_frame) convergent nounwind {
entry:
  br label %call
call:
  %part = phi ptr [%first_part, %entry], [%next_part, %call]
  %frame = phi ptr [%first_frame, %entry], [%next_frame, %call]
  %next = call fastcc {ptr, ptr} %part(ptr %frame)
  %next_part = extractvalue {ptr, ptr} %next, 0
  %next_frame = extractvalue {ptr, ptr} %next, 1
  %is_last = icmp eq ptr %next_part, null
  br i1 %is_last, label %done, label %call
done:
  ret void
}";

/// Whether it is, or calls, the part of a coroutine that resumes or destroys it. The optimiser
/// gives their calling convention to other functions too, but not to one whose address is taken.
fn is_part(module: &Module, holder: Value) -> bool {
    let (context, callee) = (module.context(), holder.callee_or_self());
    holder.has_fast_convention()
        && holder.signature() == context.void().function(&[context.pointer()], false)
        && (!callee.is_function() || callee.is_address_taken())
}

pub fn loop_over<'c>(module: &mut Module<'c>, machine: &Machine) -> Result<()> {
    let (_, calls) = module.functions_and_calls();
    let is_transfer = |call: Value| call.must_be_tail_call() && call.has_fast_convention();
    if !calls.into_iter().any(is_transfer) {
        return Ok(());
    }
    machine.link_text(module, &LOOP_SOURCE.replace("LOOP", LOOP))?;
    let resume = module.function(LOOP).expect("it has just been linked");
    resume.internalise();
    let next = resume.instructions_with(Opcode::Call)[0].ty();

    let (mut parts, mut calls) = module.functions_and_calls();
    parts.retain(|&function| is_part(module, function));
    calls
        .iter()
        .filter(|call| call.must_be_tail_call() && !is_part(module, **call))
        .for_each(|call| call.allow_any_access());
    calls.retain(|&call| is_part(module, call));
    let signature = next.function(&[module.context().pointer()], false);
    let change = |part| module.change_signature(part, signature, &[Some(0)], |_, _| {});
    for part in parts.into_iter().map(change) {
        for end in part.instructions_with(Opcode::Return) {
            let block = Block::holding(end);
            end.erase_instruction();
            let (builder, last) = (Builder::at_end(block), block.instructions().last());
            let is_tail_call = |&call: &Value<'c>| Some(call) == last && call.must_be_tail_call();
            let result = calls.iter().position(is_tail_call).map(|at| {
                let call = calls.swap_remove(at);
                let result = builder.insert(next.zero(), 0, call.callee());
                let result = builder.insert(result, 1, call.operand(0));
                call.erase_instruction();
                result
            });
            builder.finish(result);
        }
    }
    for call in calls {
        Builder::before(call).call(resume, &[call.callee(), call.operand(0)]);
        call.erase_instruction();
    }
    Ok(())
}
