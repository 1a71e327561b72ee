//! Changing a function's control flow, and the values that steer it.

use super::{Block, Builder, Value};
use crate::api::*;
use crate::strings::UNNAMED;

impl<'c> Builder<'c> {
    /// Goes to the case with the index `value`, and for any other value to `otherwise`.
    pub fn switch(&self, value: Value<'c>, cases: &[Block<'c>], otherwise: Block<'c>) {
        let switch = unsafe { LLVMBuildSwitch(self.raw, value.raw, otherwise.raw, 0) };
        for (index, case) in (0..).zip(cases) {
            unsafe { LLVMAddCase(switch, value.ty().constant(index).raw, case.raw) };
        }
    }

    pub fn is_equal(&self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        let equal = Predicate::Equal;
        Value::of(unsafe { LLVMBuildICmp(self.raw, equal, left.raw, right.raw, UNNAMED) })
    }

    /// For unsigned numbers.
    pub fn is_above(&self, left: Value<'c>, right: Value<'c>) -> Value<'c> {
        let above = Predicate::Above;
        Value::of(unsafe { LLVMBuildICmp(self.raw, above, left.raw, right.raw, UNNAMED) })
    }

    pub fn is_zero(&self, value: Value<'c>) -> Value<'c> {
        self.is_equal(value, value.ty().zero())
    }

    pub fn select(&self, condition: Value<'c>, [then, otherwise]: [Value<'c>; 2]) -> Value<'c> {
        let [condition, then, otherwise] = [condition, then, otherwise].map(|it| it.raw);
        Value::of(unsafe { LLVMBuildSelect(self.raw, condition, then, otherwise, UNNAMED) })
    }

    /// Moves an instruction here.
    pub fn take(&self, instruction: Value<'c>) {
        unsafe { LLVMInstructionRemoveFromParent(instruction.raw) };
        unsafe { LLVMInsertIntoBuilder(self.raw, instruction.raw) };
    }

    /// Instructions that compute a constant expression or aggregate from other operands.
    pub fn compute(&self, constant: Value<'c>, operands: &[Value<'c>]) -> Value<'c> {
        if !constant.is(LLVMIsAConstantExpr) {
            let insert = |whole, (index, &part)| self.insert(whole, index, part);
            return (0..).zip(operands).fold(constant.ty().zero(), insert);
        }
        match (unsafe { LLVMGetConstOpcode(constant.raw) }, operands) {
            (Opcode::GetElementPtr, [base, indices @ ..]) => {
                self.index(constant.indexed_type(), *base, indices)
            }
            (opcode, &[value]) => self.cast(opcode, value, constant.ty()),
            (opcode, _) => self.binary(opcode, operands[0], operands[1]),
        }
    }
}

impl<'c> Block<'c> {
    /// Moves what comes before `first` in its block to a new block, which takes over the old one's
    /// predecessors and address, and has no terminator yet. Phis stay right if that goes on to the old block.
    pub fn split_off_before(first: Value<'c>) -> Self {
        let (old, context) = (Self::holding(first), first.ty().raw_context());
        let new = Self::of(unsafe { LLVMInsertBasicBlockInContext(context, old.raw, UNNAMED) });
        let builder = Builder::at_end(new);
        for instruction in Vec::from_iter(old.instructions().take_while(|&it| it != first)) {
            builder.take(instruction);
        }
        for user in old.label().users() {
            if user.is(LLVMIsABlockAddress) && user.is_used() {
                user.replace_uses(Value::of(unsafe {
                    LLVMBlockAddress(new.function().raw, new.raw)
                }));
            } else if user.is(LLVMIsAInstruction) {
                let block = Self::holding(user);
                let at = block.successors().iter().position(|&it| it == old);
                block.set_successor(at.expect("only a terminator names a block"), new);
            }
        }
        new
    }

    /// The constant that `&&label` gives, if the program has one.
    pub fn address(self) -> Option<Value<'c>> {
        let mut users = self.label().users().into_iter();
        users.find(|user| user.is(LLVMIsABlockAddress))
    }

    /// Replaces it by a block with the same code, whose address has never been taken. The function
    /// must have no phis.
    pub fn renew(self) -> Self {
        let end = self.terminator();
        let new = Self::split_off_before(end);
        Builder::at_end(new).take(end);
        unsafe { LLVMDeleteBasicBlock(self.raw) };
        new
    }

    fn label(self) -> Value<'c> {
        Value::of(unsafe { LLVMBasicBlockAsValue(self.raw) })
    }
}
