//! A value that costs nothing to compute, and that only one arm of a `switch` gives to a phi, on AMD.
//!
//! LLVM 22 moves such an instruction above the branch as it structures the control flow, and can then
//! give the phi another arm's value. It moves none that uses a value of its own block. So the phi gets
//! a `freeze` of the value, which needs no instruction.

use gpuc_llvm::{Block, Builder, Module, Opcode, Value};

/// LLVM counts some instructions of each of these kinds as free.
const MAY_BE_FREE: [Opcode; 13] = [
    Opcode::GetElementPtr,
    Opcode::Trunc,
    Opcode::ZExt,
    Opcode::BitCast,
    Opcode::PtrToInt,
    Opcode::IntToPtr,
    Opcode::AddrSpaceCast,
    Opcode::FNeg,
    Opcode::ExtractValue,
    Opcode::InsertValue,
    Opcode::ExtractElement,
    Opcode::InsertElement,
    Opcode::ShuffleVector,
];

pub fn keep_in_place(module: &Module) {
    for phi in module.instructions_where(|it| it.has_opcode(Opcode::Phi)) {
        for (index, value) in phi.operands().into_iter().enumerate() {
            if could_be_moved(value, Block::holding(phi)) {
                phi.set_operand(index, Builder::after(value).freeze(value));
            }
        }
    }
}

fn could_be_moved<'c>(value: Value<'c>, meeting: Block<'c>) -> bool {
    let block = |it: Value<'c>| it.parent_function().map(|_| Block::holding(it));
    let Some(arm) = block(value) else {
        return false;
    };
    MAY_BE_FREE.iter().any(|&opcode| value.has_opcode(opcode))
        && arm != meeting
        && arm.successors() == [meeting]
        && value
            .operands()
            .into_iter()
            .all(|it| block(it) != Some(arm))
}
