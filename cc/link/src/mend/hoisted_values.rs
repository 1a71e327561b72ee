//! A value that costs nothing to compute, and that only one arm of a branch gives to a phi, on AMD.
//!
//! LLVM 22 moves such an instruction above the branch as it structures the control flow, and can then
//! give the phi another arm's value. It moves none that uses a value of its own block. So the phi gets
//! a `freeze` of the value, which needs no instruction. The back end's first passes sink casts and
//! other instructions into the arms, so this must follow them.

use anyhow::Result;
use gpuc_llvm::{Block, Builder, Machine, Module, Opcode, Value};

/// The last pass before the structuring that can give a phi such a value.
const LAST_PASS: &str = "amdgpu-unify-divergent-exit-nodes";

/// It starts the back end, so it must come after every other workaround that LLVM's passes on IR should see.
pub fn keep_in_place(module: &Module, machine: &Machine) -> Result<()> {
    machine.pause_after(module, LAST_PASS)?;
    for phi in module.instructions_where(|it| it.has_opcode(Opcode::Phi)) {
        for (index, value) in phi.operands().into_iter().enumerate() {
            if could_be_moved(value, Block::holding(phi)) {
                phi.set_operand(index, Builder::after(value).freeze(value));
            }
        }
    }
    Ok(())
}

/// What is free depends on the chip and the types, so any instruction counts.
fn could_be_moved<'c>(value: Value<'c>, meeting: Block<'c>) -> bool {
    let block = |it: Value<'c>| it.parent_function().map(|_| Block::holding(it));
    let Some(arm) = block(value) else {
        return false;
    };
    !value.has_opcode(Opcode::Phi)
        && arm != meeting
        && arm.successors() == [meeting]
        && value
            .operands()
            .into_iter()
            .all(|it| block(it) != Some(arm))
}
