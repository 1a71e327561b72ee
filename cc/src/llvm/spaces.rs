//! Moving variables between address spaces.

#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each block is a few calls on live values, of the kinds that the method says"
)]

use std::ffi::CStr;

use super::api::*;
use super::{Module, Value};

/// The same on both vendors.
pub const SHARED_SPACE: u32 = 3;

impl<'c> Value<'c> {
    pub fn is_in_section(self, name: &str) -> bool {
        let section = unsafe { LLVMGetSection(self.raw) };
        !section.is_null() && unsafe { CStr::from_ptr(section) }.to_bytes() == name.as_bytes()
    }

    /// Whether a constant is all zeros, or has no value at all.
    pub fn is_blank(self) -> bool {
        let is_aggregate = self.is(LLVMIsAConstantStruct) || self.is(LLVMIsAConstantArray);
        (unsafe { LLVMIsNull(self.raw) != 0 || LLVMIsUndef(self.raw) != 0 })
            || is_aggregate && self.operands().into_iter().all(Self::is_blank)
    }

    /// Gives a variable of an integer type another initial value.
    pub fn start_at(self, value: u64) {
        unsafe {
            let value = LLVMConstInt(LLVMGlobalGetValueType(self.raw), value, 0);
            LLVMSetInitializer(self.raw, value);
        }
    }

    fn cast_like(self, model: Self) -> Self {
        Self::of(unsafe { LLVMConstPointerCast(self.raw, LLVMTypeOf(model.raw)) })
    }
}

impl<'c> Module<'c> {
    /// Replaces a variable that no pass has yet seen by one in shared memory, with no value.
    pub fn move_to_shared_memory(&self, old: Value<'c>) {
        let new = Value::of(unsafe {
            let of_type = LLVMGlobalGetValueType(old.raw);
            let new = LLVMAddGlobalInAddressSpace(self.raw, of_type, c"".as_ptr(), SHARED_SPACE);
            LLVMSetLinkage(new, LLVMGetLinkage(old.raw));
            LLVMSetAlignment(new, LLVMGetAlignment(old.raw));
            if !old.is_declaration() {
                LLVMSetInitializer(new, LLVMGetUndef(of_type));
            }
            new
        });
        // On AMD each use is a cast to a generic pointer, and LLVM merges the two casts.
        old.replace_uses(new.cast_like(old));
        let name = old.name();
        old.erase_variable();
        new.rename(&name);
    }
}
