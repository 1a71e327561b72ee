//! Which loads may run although the source does not ask for them.
//!
//! LLVM moves a load from a shared variable's own address out of a condition, and drops the value if
//! the condition fails. That load may race in a program that does not.

use std::collections::HashSet;
use std::iter::successors;

use gpuc_llvm::{Block, Opcode, SHARED_SPACE, Value};

/// A search gives up after this many instructions, and the load is then taken to be early.
const MOST_STEPS: usize = 512;

pub fn is_early_load(instruction: Value) -> bool {
    instruction.is_plain_load()
        && (instruction.operand(0).is_constant_value() || instruction.operand(0).is_variable())
        && instruction.operand(0).base_object().address_space() == SHARED_SPACE
        && !is_always_used(instruction)
}

/// Whether, on every path, its value gets to a store, a branch or another function.
fn is_always_used(load: Value) -> bool {
    let (mut paths, mut visited) = (vec![(load, vec![load])], HashSet::new());
    'paths: while let Some((start, mut derived)) = paths.pop() {
        for it in successors(Some(start), |it| it.next_instruction()) {
            if !visited.insert(it) {
                continue 'paths;
            } else if visited.len() > MOST_STEPS {
                return false;
            }
            let mut operands = it.operands();
            if it.has_opcode(Opcode::Select) {
                operands.truncate(1);
            }
            if operands.iter().any(|operand| derived.contains(operand)) {
                if it.ty().is_void() || it.uses_calling_convention() || it.is_atomic_update() {
                    continue 'paths;
                }
                derived.push(it);
            }
        }
        let next = Block::holding(start).successors();
        if next.is_empty() {
            return false;
        }
        let firsts = next.into_iter().filter_map(|it| it.instructions().next());
        paths.extend(firsts.map(|it| (it, derived.clone())));
    }
    true
}
