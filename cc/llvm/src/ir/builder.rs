//! Writing instructions.

use std::ptr::null_mut;

use super::{Block, Type, Value};
use crate::api::*;
use crate::strings::UNNAMED;

pub struct Builder<'c> {
    pub(super) raw: BuilderRef,
    pub(super) function: Value<'c>,
}

impl<'c> Builder<'c> {
    /// Starts the body of a function that is only declared.
    pub fn define(function: Value<'c>) -> Self {
        Self::at_end(Block::append_to(function))
    }

    /// Adds to a block that has no terminator yet.
    pub fn at_end(block: Block<'c>) -> Self {
        let function = block.function();
        let raw = unsafe { LLVMCreateBuilderInContext(function.ty().raw_context()) };
        unsafe { LLVMPositionBuilderAtEnd(raw, block.raw) };
        Self { raw, function }
    }

    /// The new instructions get the source location of this one.
    pub fn before(instruction: Value<'c>) -> Self {
        let builder = Self::at_end(Block::holding(instruction));
        unsafe { LLVMPositionBuilderBefore(builder.raw, instruction.raw) };
        builder
    }

    pub fn after(instruction: Value<'c>) -> Self {
        let next = instruction.next_instruction();
        Self::before(next.expect("it does not end its block"))
    }

    /// Gives the new instructions the source location of this one.
    pub fn locate_at(&self, instruction: Value<'c>) {
        unsafe {
            LLVMSetCurrentDebugLocation2(self.raw, LLVMInstructionGetDebugLoc(instruction.raw))
        }
    }

    /// Before all the code of a function.
    pub fn at_entry(function: Value<'c>) -> Self {
        let first = Block::entry_of(function).instructions().next();
        Self::before(first.expect("a block is never empty"))
    }

    /// Before all the code of a function, but after its variables.
    pub fn after_variables(function: Value<'c>) -> Self {
        Self::before(Self::gather_variables(function))
    }

    /// Moves a function's variables to its start, and returns the instruction that follows them. A variable
    /// that a split or an inlined call pushed out of the first block would no longer be part of the frame.
    pub fn gather_variables(function: Value<'c>) -> Value<'c> {
        let is_fixed = |it: &Value| it.is_alloca() && it.operand(0).integer().is_some();
        let entry = Block::entry_of(function).instructions();
        let (variables, code): (Vec<_>, Vec<_>) = entry.skip_while(is_fixed).partition(is_fixed);
        let builder = Self::before(code[0]);
        variables.into_iter().for_each(|it| builder.take(it));
        code[0]
    }

    /// Moves the rest of the block, from `first` on, to a new block, to which the old one then
    /// jumps. The function must have no phis.
    pub fn split_at(first: Value<'c>) -> Block<'c> {
        let (head, tail) = (Block::holding(first), Block::append_to(first.function()));
        let builder = Self::at_end(tail);
        for instruction in Vec::from_iter(head.instructions().skip_while(|&it| it != first)) {
            builder.take(instruction);
        }
        Self::at_end(head).jump(tail);
        tail
    }

    pub fn split_after(call: Value<'c>) -> Block<'c> {
        Self::split_at(call.next_instruction().expect("a terminator follows"))
    }

    pub fn jump(&self, to: Block<'c>) {
        unsafe { LLVMBuildBr(self.raw, to.raw) };
    }

    pub fn branch(&self, condition: Value<'c>, [then, otherwise]: [Block<'c>; 2]) {
        unsafe { LLVMBuildCondBr(self.raw, condition.raw, then.raw, otherwise.raw) };
    }

    /// Returns `value` if it is of the function's type, and otherwise zero or nothing.
    pub fn finish(self, value: Option<Value<'c>>) {
        let result = self.function.signature().result();
        match value.filter(|value| value.ty() == result) {
            _ if result.is_void() => unsafe { LLVMBuildRetVoid(self.raw) },
            Some(value) => unsafe { LLVMBuildRet(self.raw, value.raw) },
            None => unsafe { LLVMBuildRet(self.raw, result.zero().raw) },
        };
    }

    /// Ends a block whose last call does not return.
    pub fn unreachable(self) {
        unsafe { LLVMBuildUnreachable(self.raw) };
    }

    /// `arguments` must fit `function`'s parameters.
    pub fn call(&self, function: Value<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        self.call_as(function.signature(), function, arguments)
    }

    /// A call with the signature `ty`, whatever `callee` is.
    pub fn call_as(&self, ty: Type<'c>, callee: Value<'c>, arguments: &[Value<'c>]) -> Value<'c> {
        let (start, count) = Value::raw_list(arguments);
        let call = unsafe { LLVMBuildCall2(self.raw, ty.raw, callee.raw, start, count, UNNAMED) };
        Value::of(call).ensure_location();
        Value::of(call)
    }

    /// An `alloca`, in the address space that the module's layout names.
    pub fn allocate(&self, ty: Type<'c>) -> Value<'c> {
        Value::of(unsafe { LLVMBuildAlloca(self.raw, ty.raw, UNNAMED) })
    }

    /// It does nothing to a value that has that type already.
    pub fn cast(&self, opcode: Opcode, value: Value<'c>, to: Type<'c>) -> Value<'c> {
        Value::of(unsafe { LLVMBuildCast(self.raw, opcode, value.raw, to.raw, UNNAMED) })
    }

    /// Truncates or extends an integer. It does nothing to any value that has that type already.
    pub fn resize(&self, value: Value<'c>, to: Type<'c>, is_signed: bool) -> Value<'c> {
        let is_signed = is_signed.into();
        Value::of(unsafe { LLVMBuildIntCast2(self.raw, value.raw, to.raw, is_signed, UNNAMED) })
    }

    pub fn binary(&self, opcode: Opcode, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        Value::of(unsafe { LLVMBuildBinOp(self.raw, opcode, left.raw, right.raw, UNNAMED) })
    }

    pub fn subtract(&self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        self.binary(Opcode::Sub, left, right)
    }

    pub fn freeze(&self, value: Value<'c>) -> Value<'c> {
        Value::of(unsafe { LLVMBuildFreeze(self.raw, value.raw, UNNAMED) })
    }

    /// A `getelementptr`.
    pub fn index(&self, ty: Type<'c>, base: Value<'c>, indices: &[Value<'c>]) -> Value<'c> {
        let (start, count) = Value::raw_list(indices);
        Value::of(unsafe { LLVMBuildGEP2(self.raw, ty.raw, base.raw, start, count, UNNAMED) })
    }

    pub fn offset(&self, base: Value<'c>, bytes: u64) -> Value<'c> {
        self.index(base.ty().integer(8), base, &[self.integer(64, bytes)])
    }

    pub fn load(&self, ty: Type<'c>, address: Value<'c>, alignment: u64) -> Value<'c> {
        let load = Value::of(unsafe { LLVMBuildLoad2(self.raw, ty.raw, address.raw, UNNAMED) });
        load.align_to(alignment);
        load
    }

    pub fn store(&self, value: Value<'c>, address: Value<'c>, alignment: u64) {
        Value::of(unsafe { LLVMBuildStore(self.raw, value.raw, address.raw) }).align_to(alignment);
    }

    /// A `memcpy`. Each pointer comes with its alignment.
    pub fn copy(&self, to: (Value<'c>, u64), from: (Value<'c>, u64), bytes: u64) -> Value<'c> {
        let [to, from] = [to, from].map(|(pointer, alignment)| (pointer.raw, alignment as u32));
        let bytes = self.integer(64, bytes).raw;
        Value::of(unsafe { LLVMBuildMemCpy(self.raw, to.0, to.1, from.0, from.1, bytes) })
    }

    /// A `memset`.
    pub fn fill(&self, to: Value<'c>, byte: Value<'c>, bytes: u64, alignment: u64) {
        let bytes = self.integer(64, bytes).raw;
        unsafe { LLVMBuildMemSet(self.raw, to.raw, byte.raw, bytes, alignment as u32) };
    }

    /// One field of a struct, or one lane of a vector.
    pub fn extract(&self, whole: Value<'c>, index: u32) -> Value<'c> {
        let lane = self.integer(32, index.into()).raw;
        Value::of(match whole.is_vector() {
            true => unsafe { LLVMBuildExtractElement(self.raw, whole.raw, lane, UNNAMED) },
            false => unsafe { LLVMBuildExtractValue(self.raw, whole.raw, index, UNNAMED) },
        })
    }

    /// The same struct or vector, with another value in one field or lane.
    pub fn insert(&self, whole: Value<'c>, index: u32, part: Value<'c>) -> Value<'c> {
        let (lane, part) = (self.integer(32, index.into()).raw, part.raw);
        Value::of(match whole.is_vector() {
            true => unsafe { LLVMBuildInsertElement(self.raw, whole.raw, part, lane, UNNAMED) },
            false => unsafe { LLVMBuildInsertValue(self.raw, whole.raw, part, index, UNNAMED) },
        })
    }

    /// A copy of another function's instruction, with these operands and no source location.
    pub fn repeat(&self, model: Value<'c>, operands: &[Value<'c>]) -> Value<'c> {
        let copy = Value::of(unsafe { LLVMInstructionClone(model.raw) });
        for (index, &operand) in operands.iter().enumerate() {
            copy.set_operand(index, operand);
        }
        unsafe { LLVMInstructionSetDebugLoc(copy.raw, null_mut()) };
        unsafe { LLVMInsertIntoBuilder(self.raw, copy.raw) };
        copy
    }

    fn integer(&self, bits: u32, value: u64) -> Value<'c> {
        self.function.ty().integer(bits).constant(value)
    }
}

impl Drop for Builder<'_> {
    fn drop(&mut self) {
        // SAFETY: this owns the builder.
        unsafe { LLVMDisposeBuilder(self.raw) }
    }
}
