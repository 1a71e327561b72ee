//! What functions, variables, constants and instructions have in common.

use std::iter::successors;
use std::marker::PhantomData;

use super::{Context, Scalar, Type};
use crate::api::*;
use crate::strings::copy_text;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Value<'c> {
    pub(crate) raw: ValueRef,
    context: PhantomData<&'c Context>,
}

/// The handles of one of LLVM's linked lists, which end at null.
pub(super) fn linked_list<T>(
    first: *mut T,
    next: unsafe fn(*mut T) -> *mut T,
) -> impl Iterator<Item = *mut T> {
    let present = |raw: *mut T| (!raw.is_null()).then_some(raw);
    successors(present(first), move |&raw| present(unsafe { next(raw) }))
}

impl<'c> Value<'c> {
    pub(super) fn new(raw: ValueRef) -> Option<Self> {
        let context = PhantomData;
        (!raw.is_null()).then_some(Self { raw, context })
    }

    pub(super) fn of(raw: ValueRef) -> Self {
        Self::new(raw).expect("LLVM gives a value")
    }

    /// The start and the length of a list, as the C API takes them.
    pub(super) fn raw_list(values: &[Self]) -> (*const ValueRef, u32) {
        (values.as_ptr().cast(), values.len() as u32)
    }

    pub(super) fn is(self, test: unsafe fn(ValueRef) -> ValueRef) -> bool {
        !unsafe { test(self.raw) }.is_null()
    }

    pub fn is_function(self) -> bool {
        self.is(LLVMIsAFunction)
    }

    pub fn is_variable(self) -> bool {
        self.is(LLVMIsAGlobalVariable)
    }

    /// A function, a variable or an alias.
    pub fn is_symbol(self) -> bool {
        self.is(LLVMIsAGlobalValue)
    }

    pub fn is_parameter(self) -> bool {
        self.is(LLVMIsAArgument)
    }

    /// Whether it is such an instruction, or such a constant expression.
    pub fn has_opcode(self, opcode: Opcode) -> bool {
        if self.is(LLVMIsAConstantExpr) {
            return unsafe { LLVMGetConstOpcode(self.raw) == opcode };
        }
        unsafe { LLVMGetInstructionOpcode(self.raw) == opcode }
    }

    pub fn name(self) -> String {
        let mut length = 0;
        unsafe { copy_text(LLVMGetValueName2(self.raw, &mut length), length) }
    }

    pub fn rename(self, name: &str) {
        unsafe { LLVMSetValueName2(self.raw, name.as_ptr(), name.len()) }
    }

    pub fn ty(self) -> Type<'c> {
        Type::of(unsafe { LLVMTypeOf(self.raw) })
    }

    pub fn scalar(self) -> Scalar {
        self.ty().scalar()
    }

    pub fn is_vector(self) -> bool {
        self.ty().lanes().is_some()
    }

    pub fn address_space(self) -> u32 {
        self.ty().space().expect("it is a pointer")
    }

    /// The alignment of a variable or of an access to memory, in bytes.
    pub fn alignment(self) -> u64 {
        unsafe { LLVMGetAlignment(self.raw) }.max(1).into()
    }

    pub fn align_to(self, bytes: u64) {
        unsafe { LLVMSetAlignment(self.raw, bytes as u32) }
    }

    pub fn operand(self, index: usize) -> Self {
        Self::of(unsafe { LLVMGetOperand(self.raw, index as u32) })
    }

    pub(super) fn operand_count(self) -> usize {
        unsafe { LLVMGetNumOperands(self.raw) as usize }
    }

    pub fn operands(self) -> Vec<Self> {
        Vec::from_iter((0..self.operand_count()).map(|index| self.operand(index)))
    }

    pub fn set_operand(self, index: usize, value: Self) {
        unsafe { LLVMSetOperand(self.raw, index as u32, value.raw) }
    }

    pub fn is_used(self) -> bool {
        !unsafe { LLVMGetFirstUse(self.raw) }.is_null()
    }

    /// One for each use, with the latest first.
    pub fn users(self) -> Vec<Self> {
        linked_list(unsafe { LLVMGetFirstUse(self.raw) }, LLVMGetNextUse)
            .map(|used| Self::of(unsafe { LLVMGetUser(used) }))
            .collect()
    }

    pub fn replace_uses(self, with: Self) {
        unsafe { LLVMReplaceAllUsesWith(self.raw, with.raw) }
    }

    /// The same pointer, in the address space that it started in.
    pub fn without_casts(self) -> Self {
        if self.has_opcode(Opcode::AddrSpaceCast) {
            self.operand(0).without_casts()
        } else {
            self
        }
    }

    /// What a pointer was computed from by casts and offsets.
    pub fn base_object(self) -> Self {
        let mut pointer = self.without_casts();
        while pointer.has_opcode(Opcode::GetElementPtr) {
            pointer = pointer.operand(0).without_casts();
        }
        pointer
    }
}
