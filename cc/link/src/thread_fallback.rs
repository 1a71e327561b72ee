//! Lets a program link if it does a thread's work itself when it cannot create the thread.
//!
//! Nothing defines `pthread_create`, so a program that needs threads fails to link. But libraries such
//! as SQLite only use them to go faster:
//!
//! ```c
//! if (pthread_create(&thread, 0, task, argument) != 0)
//!     task(argument);
//! ```
//!
//! Such a call fails with `EAGAIN` instead. The same routine must get the same argument, and only on
//! that failure, since many programs also run a share of the work on their first thread.

use gpuc_llvm::{Block, Module, Opcode, Value};

const EAGAIN: u64 = 11;

/// For clang's IR before any pass has run, since one could inline the routine.
pub fn take(module: &Module) {
    for create in module.calls_of("pthread_create") {
        if create.callee().is_declaration() && has_fallback(create) {
            create.replace_uses(create.ty().constant(EAGAIN));
            create.erase_instruction();
        }
    }
}

fn has_fallback(create: Value) -> bool {
    let [_, _, routine, argument] = create.arguments()[..] else {
        return false;
    };
    let does_the_work = |call: Value| {
        call.has_opcode(Opcode::Call)
            && is_same(call.callee(), routine)
            && matches!(call.arguments()[..], [given] if is_same(given, argument))
    };
    let mut on_failure = results(create).into_iter().filter_map(block_unless_zero);
    on_failure.any(|block| block.instructions().any(does_the_work))
}

/// The call, and each load of a variable that it is stored in.
fn results(call: Value) -> Vec<Value> {
    let stores = call.users().into_iter();
    let stores = stores.filter(|it| it.has_opcode(Opcode::Store));
    let uses = stores.flat_map(|store| store.operand(1).users());
    let loads = uses.filter(|it| it.has_opcode(Opcode::Load));
    let loads = loads.filter(|load| load.function() == call.function());
    loads.chain([call]).collect()
}

fn block_unless_zero(value: Value) -> Option<Block> {
    let block = Block::holding(value);
    let (_, if_zero) = block.terminator().branch_on_zero(value)?;
    Some(block.successors()[1 - if_zero])
}

/// Whether two values come from the same expression.
fn is_same<'c>(left: Value<'c>, right: Value<'c>) -> bool {
    let steps = [Opcode::Load, Opcode::GetElementPtr, Opcode::AddrSpaceCast];
    let is_same_step = |step| left.has_opcode(step) && right.has_opcode(step);
    left == right
        || steps.into_iter().any(is_same_step)
            && left.operands().len() == right.operands().len()
            && std::iter::zip(left.operands(), right.operands()).all(|(a, b)| is_same(a, b))
}
