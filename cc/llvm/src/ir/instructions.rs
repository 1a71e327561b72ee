//! Reading and erasing instructions.

use super::{Type, Value};
use crate::api::*;
use crate::strings::{copy_array, copy_text};

impl<'c> Value<'c> {
    /// The function that this is in, if it is an instruction.
    pub fn parent_function(self) -> Option<Self> {
        let parent = || unsafe { LLVMGetBasicBlockParent(LLVMGetInstructionParent(self.raw)) };
        self.is(LLVMIsAInstruction).then(parent).map(Self::of)
    }

    /// The function that an instruction is in.
    pub fn function(self) -> Self {
        self.parent_function().expect("it is an instruction")
    }

    pub fn next_instruction(self) -> Option<Self> {
        Self::new(unsafe { LLVMGetNextInstruction(self.raw) })
    }

    /// The file and line, if this is an instruction or a function that has them.
    pub fn source_line(self) -> Option<String> {
        (self.is_function() || self.is(LLVMIsAInstruction)).then_some(())?;
        let (line, mut length) = (unsafe { LLVMGetDebugLocLine(self.raw) }, 0);
        let file = unsafe { LLVMGetDebugLocFilename(self.raw, &mut length) };
        (line != 0).then(|| format!("{}:{line}", unsafe { copy_text(file, length as usize) }))
    }

    pub fn erase_instruction(self) {
        unsafe { LLVMInstructionEraseFromParent(self.raw) }
    }

    /// Gives an instruction's uses to `new`, and erases it.
    pub fn replace_instruction(self, new: Self) {
        if self.is_used() {
            self.replace_uses(new);
        }
        self.erase_instruction();
    }

    pub fn is_alloca(self) -> bool {
        self.has_opcode(Opcode::Alloca)
    }

    /// The type that an `alloca` makes room for.
    pub fn allocated_type(self) -> Type<'c> {
        Type::of(unsafe { LLVMGetAllocatedType(self.raw) })
    }

    /// The type that a `getelementptr` steps through.
    pub fn indexed_type(self) -> Type<'c> {
        Type::of(unsafe { LLVMGetGEPSourceElementType(self.raw) })
    }

    /// The indices of an `extractvalue`.
    pub fn indices(self) -> Vec<u32> {
        unsafe { copy_array(LLVMGetIndices(self.raw), LLVMGetNumIndices(self.raw) as _) }
    }

    /// If this is a branch on whether `value` is zero: its condition, and which successor is for zero.
    pub fn branch_on_zero(self, value: Self) -> Option<(Self, usize)> {
        let condition = *self.operands().first()?;
        let compares = self.has_opcode(Opcode::Branch)
            && condition.has_opcode(Opcode::ICmp)
            && condition.operands() == [value, value.ty().zero()];
        match compares.then(|| unsafe { LLVMGetICmpPredicate(condition.raw) })? {
            Predicate::Equal => Some((condition, 0)),
            Predicate::NotEqual => Some((condition, 1)),
            _ => None,
        }
    }

    pub(super) fn fast_math(self) -> Option<FastMath> {
        let has_flags = unsafe { LLVMCanValueUseFastMathFlags(self.raw) } != 0;
        has_flags.then(|| unsafe { LLVMGetFastMathFlags(self.raw) })
    }

    /// Whether an instruction has the fast-math flag `afn`.
    pub fn may_approximate(self) -> bool {
        (self.fast_math()).is_some_and(|flags| flags.0 & FastMath::Approximate.0 != 0)
    }

    /// Gives a floating-point instruction the flag `afn`.
    pub fn allow_approximation(self) {
        let flags = FastMath(unsafe { LLVMGetFastMathFlags(self.raw) }.0 | FastMath::Approximate.0);
        unsafe { LLVMSetFastMathFlags(self.raw, flags) }
    }
}

/// Calls.
impl Value<'_> {
    pub fn callee(self) -> Self {
        self.operand(self.operand_count() - 1)
    }

    pub fn arguments(self) -> Vec<Self> {
        let mut operands = self.operands();
        operands.pop();
        operands
    }

    /// Whether it is `musttail`.
    pub fn must_be_tail_call(self) -> bool {
        unsafe { LLVMGetTailCallKind(self.raw) == TailCall::Must }
    }

    pub fn make_ordinary_call(self) {
        unsafe { LLVMSetTailCall(self.raw, 0) }
    }
}

/// Functions and calls alike.
impl<'c> Value<'c> {
    /// What a call calls. Any other value is returned as it is.
    pub fn callee_or_self(self) -> Self {
        match self.has_opcode(Opcode::Call) {
            true => self.callee(),
            false => self,
        }
    }

    pub fn signature(self) -> Type<'c> {
        match self.is_function() {
            true => self.content_type(),
            false => Type::of(unsafe { LLVMGetCalledFunctionType(self.raw) }),
        }
    }

    pub(super) fn convention(self) -> Convention {
        match self.is_function() {
            true => unsafe { LLVMGetFunctionCallConv(self.raw) },
            false => unsafe { LLVMGetInstructionCallConv(self.raw) },
        }
    }

    pub fn has_fast_convention(self) -> bool {
        self.convention() == Convention::Fast
    }

    /// Whether it is, or calls, an ordinary function: not an intrinsic, inline assembly or a kernel.
    pub fn uses_calling_convention(self) -> bool {
        if !self.is_function() && !self.has_opcode(Opcode::Call) {
            return false;
        }
        let callee = self.callee_or_self();
        let is_intrinsic = callee.is_function() && callee.name().starts_with("llvm.");
        !is_intrinsic && !callee.is_kernel() && !callee.is(LLVMIsAInlineAsm)
    }

    /// Whether it is, or calls, an intrinsic such as `llvm.memcpy`, whatever its types.
    pub fn is_intrinsic(self, name: &str) -> bool {
        let callee = self.callee_or_self();
        let is_suffix = |rest: &str| rest.is_empty() || rest.starts_with('.');
        callee.is_function() && callee.name().strip_prefix(name).is_some_and(is_suffix)
    }
}
