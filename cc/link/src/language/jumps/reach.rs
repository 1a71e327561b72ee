//! Which functions a jump can pass through.

use std::collections::HashSet;

use gpuc_llvm::{Module, Opcode, Value};

use crate::opaque;

pub struct Reach<'c> {
    /// The library's function that starts a jump.
    pub unwind: Value<'c>,
    pub functions: HashSet<Value<'c>>,
    /// Whether a pointer can hold one of them. Then every call through a pointer may jump, whatever
    /// its type, since programs cast such pointers.
    pub through_pointers: bool,
}

impl<'c> Reach<'c> {
    pub fn of(module: &Module<'c>, unwind: Value<'c>) -> Self {
        let (mut functions, mut through_pointers) = (HashSet::new(), false);
        let mut calls = unwind.calls();
        while let Some(call) = calls.pop() {
            let function = call.function();
            if function == unwind || !functions.insert(function) {
                continue;
            }
            calls.extend(function.calls());
            if !through_pointers && is_pointed_to(function) {
                through_pointers = true;
                calls.extend(module.instructions_where(is_indirect_call));
            }
        }
        Self {
            unwind,
            functions,
            through_pointers,
        }
    }

    pub fn may_jump(&self, call: Value<'c>) -> bool {
        let callee = call.callee();
        match callee.is_function() {
            true => callee == self.unwind || self.functions.contains(&callee),
            false => self.through_pointers,
        }
    }
}

fn is_indirect_call(instruction: Value) -> bool {
    instruction.uses_calling_convention() && !instruction.callee().is_function()
}

/// The operand with which `user` names `function` without making a pointer to it.
pub fn direct_operand<'c>(user: Value<'c>, function: Value<'c>) -> Option<usize> {
    let callee = user.has_opcode(Opcode::Call).then(|| user.callee())?;
    match () {
        () if callee == function => Some(user.arguments().len()),
        () => (callee.is_function() && opaque::is_marker(callee)).then_some(0),
    }
}

pub fn is_pointed_to(function: Value) -> bool {
    let users = function.users();

    // A call that also passes its callee is there twice.
    let direct: HashSet<_> = users
        .iter()
        .filter(|&&it| direct_operand(it, function).is_some())
        .collect();
    !function.is_kernel() && direct.len() != users.len()
}
