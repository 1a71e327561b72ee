//! Making and reading constants.

use super::{Type, Value};
use crate::api::*;
use crate::strings::copy_array;

impl<'c> Type<'c> {
    /// An integer, or a pointer with that address.
    pub fn constant(self, value: u64) -> Value<'c> {
        Value::of(match self.bits() {
            Some(_) => unsafe { LLVMConstInt(self.raw, value, 0) },
            None => unsafe { LLVMConstIntToPtr(self.integer(64).constant(value).raw, self.raw) },
        })
    }

    pub fn zero(self) -> Value<'c> {
        Value::of(unsafe { LLVMConstNull(self.raw) })
    }

    pub(super) fn undefined(self) -> Value<'c> {
        Value::of(unsafe { LLVMGetUndef(self.raw) })
    }

    /// A constant struct or array.
    pub fn aggregate(self, members: &[Value<'c>]) -> Value<'c> {
        let (start, count) = Value::raw_list(members);
        Value::of(if self.is_struct() {
            unsafe { LLVMConstNamedStruct(self.raw, start, count) }
        } else {
            unsafe { LLVMConstArray2(self.member(0).raw, start, count.into()) }
        })
    }
}

impl<'c> Value<'c> {
    /// Whether it is a constant that is made of others, or a plain number: not a symbol.
    pub fn is_constant_value(self) -> bool {
        self.is(LLVMIsAConstant) && !self.is_symbol()
    }

    /// The value of a constant integer.
    pub fn integer(self) -> Option<u64> {
        let value = || unsafe { LLVMConstIntGetZExtValue(self.raw) };
        self.is(LLVMIsAConstantInt).then(value)
    }

    pub(super) fn is_undefined(self) -> bool {
        unsafe { LLVMIsUndef(self.raw) != 0 }
    }

    /// The fields or elements of a constant aggregate.
    pub fn members(self) -> Vec<Self> {
        let member = |index| Self::of(unsafe { LLVMGetAggregateElement(self.raw, index as u32) });
        (0..self.ty().member_count()).map(member).collect()
    }

    /// Whether it is a constant +0, or a constant vector with such a lane.
    pub fn has_zero_lane(self) -> bool {
        let zero = self.ty().lane().zero();
        let is_zero = |lane| unsafe { LLVMGetAggregateElement(self.raw, lane) } == zero.raw;
        self == zero || self.is_constant_value() && (0..self.ty().lanes().unwrap_or(0)).any(is_zero)
    }

    /// The scalars of a constant that are neither zero nor undefined, in order.
    pub fn nonzero_parts(self) -> Vec<Self> {
        if self.is(LLVMIsAConstantStruct) || self.is(LLVMIsAConstantArray) {
            let parts = self.operands().into_iter();
            return parts.flat_map(Self::nonzero_parts).collect();
        }
        let is_blank = unsafe { LLVMIsNull(self.raw) } != 0 || self.is_undefined();
        Vec::from_iter((!is_blank).then_some(self))
    }

    /// The bytes of a constant array of numbers.
    pub fn array_bytes(self) -> Option<Vec<u8>> {
        let mut length = 0;
        let bytes = || unsafe { copy_array(LLVMGetRawDataValues(self.raw, &mut length), length) };
        self.is(LLVMIsAConstantDataArray).then(bytes)
    }

    /// The symbols whose addresses a constant holds.
    pub fn symbols_in(self) -> Vec<Self> {
        if self.is_symbol() {
            return vec![self];
        }
        let parts = (self.operands().into_iter()).filter(|it| it.is(LLVMIsAConstant));
        parts.flat_map(Self::symbols_in).collect()
    }

    /// The function that a constant points to, perhaps through aliases and casts.
    pub fn as_function(self) -> Option<Self> {
        if self.is_function() {
            return Some(self);
        }
        let is_indirect = self.is(LLVMIsAGlobalAlias) || self.is(LLVMIsAConstantExpr);
        match self.operands()[..] {
            [inner] if is_indirect => inner.as_function(),
            _ => None,
        }
    }

    /// A constant pointer, moved on by so many bytes.
    pub fn plus_bytes(self, bytes: u64) -> Self {
        let (byte, offset) = (self.ty().integer(8), self.ty().integer(64).constant(bytes));
        Self::of(unsafe { LLVMConstGEP2(byte.raw, self.raw, &offset.raw, 1) })
    }

    /// The same address as a constant, perhaps in another address space.
    pub fn pointer_cast(self, to: Type<'c>) -> Self {
        Self::of(unsafe { LLVMConstPointerCast(self.raw, to.raw) })
    }

    /// The same bits as a constant, with another type.
    pub fn bit_cast(self, to: Type<'c>) -> Self {
        Self::of(unsafe { LLVMConstBitCast(self.raw, to.raw) })
    }
}
