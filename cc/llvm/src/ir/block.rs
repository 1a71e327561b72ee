//! Basic blocks, which make up a function's body.

use std::marker::PhantomData;

use super::value::linked_list;
use super::{Context, Value};
use crate::api::*;
use crate::strings::UNNAMED;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Block<'c> {
    pub(super) raw: BlockRef,
    context: PhantomData<&'c Context>,
}

impl<'c> Block<'c> {
    pub(super) fn of(raw: BlockRef) -> Self {
        assert!(!raw.is_null(), "LLVM gives a block");
        let context = PhantomData;
        Self { raw, context }
    }

    /// A new, empty block at the end of a function.
    pub fn append_to(function: Value<'c>) -> Self {
        let context = function.ty().raw_context();
        Self::of(unsafe { LLVMAppendBasicBlockInContext(context, function.raw, UNNAMED) })
    }

    pub fn entry_of(function: Value<'c>) -> Self {
        Self::of(unsafe { LLVMGetFirstBasicBlock(function.raw) })
    }

    pub fn holding(instruction: Value<'c>) -> Self {
        Self::of(unsafe { LLVMGetInstructionParent(instruction.raw) })
    }

    pub(super) fn function(self) -> Value<'c> {
        Value::of(unsafe { LLVMGetBasicBlockParent(self.raw) })
    }

    pub fn instructions(self) -> impl Iterator<Item = Value<'c>> {
        let first = unsafe { LLVMGetFirstInstruction(self.raw) };
        linked_list(first, LLVMGetNextInstruction).map(Value::of)
    }

    pub fn terminator(self) -> Value<'c> {
        Value::of(unsafe { LLVMGetBasicBlockTerminator(self.raw) })
    }

    /// For a conditional branch, the block for `true` comes first.
    pub fn successors(self) -> Vec<Self> {
        let end = self.terminator().raw;
        (0..unsafe { LLVMGetNumSuccessors(end) })
            .map(|index| Self::of(unsafe { LLVMGetSuccessor(end, index) }))
            .collect()
    }

    pub fn set_successor(self, index: usize, to: Self) {
        unsafe { LLVMSetSuccessor(self.terminator().raw, index as u32, to.raw) }
    }
}

/// A function's body.
impl<'c> Value<'c> {
    pub fn blocks(self) -> impl Iterator<Item = Block<'c>> {
        let first = unsafe { LLVMGetFirstBasicBlock(self.raw) };
        linked_list(first, LLVMGetNextBasicBlock).map(Block::of)
    }

    pub fn instructions(self) -> Vec<Self> {
        self.blocks().flat_map(Block::instructions).collect()
    }

    pub fn instructions_with(self, opcode: Opcode) -> Vec<Self> {
        let instructions = self.blocks().flat_map(Block::instructions);
        instructions.filter(|it| it.has_opcode(opcode)).collect()
    }
}
