//! Functions, variables, constants and instructions.

#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "each block is one call on a live value, of the kind that the method's name says"
)]

use std::iter::successors;
use std::marker::PhantomData;
use std::ptr::null_mut;
use std::slice;

use super::Context;
use super::api::*;
use crate::target::Vendor;

/// The attribute index of a function itself.
pub(super) const FUNCTION_INDEX: u32 = !0;

// From `LLVMCallConv`.
const PTX_KERNEL: u32 = 71;
const AMDGPU_KERNEL: u32 = 91;

/// The numbers are those of `LLVMLinkage`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Linkage {
    External = 0,
    AvailableExternally = 1,
    /// Linked only if it is used and not yet defined.
    LinkOnce = 2,
    /// Gives way to another definition.
    Weak = 5,
    Internal = 8,
    Private = 9,
    ExternalWeak = 12,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Value<'c> {
    pub(super) raw: Ref,
    context: PhantomData<&'c Context>,
}

impl<'c> Value<'c> {
    pub(super) fn new(raw: Ref) -> Option<Self> {
        (!raw.is_null()).then_some(Self {
            raw,
            context: PhantomData,
        })
    }

    pub(super) fn of(raw: Ref) -> Self {
        Self::new(raw).expect("LLVM gives a value")
    }

    pub(super) fn is(self, test: unsafe fn(Ref) -> Ref) -> bool {
        !unsafe { test(self.raw) }.is_null()
    }

    pub fn name(self) -> String {
        let mut length = 0;
        let start = unsafe { LLVMGetValueName2(self.raw, &mut length) };
        text(start, length)
    }

    pub fn is_function(self) -> bool {
        self.is(LLVMIsAFunction)
    }

    pub fn is_variable(self) -> bool {
        self.is(LLVMIsAGlobalVariable)
    }

    pub fn is_symbol(self) -> bool {
        self.is(LLVMIsAGlobalValue)
    }

    pub fn is_parameter(self) -> bool {
        self.is(LLVMIsAArgument)
    }

    pub fn operands(self) -> Vec<Self> {
        let count = unsafe { LLVMGetNumOperands(self.raw) } as u32;
        (0..count)
            .map(|index| Self::of(unsafe { LLVMGetOperand(self.raw, index) }))
            .collect()
    }

    pub fn users(self) -> Vec<Self> {
        let present = |used: Ref| (!used.is_null()).then_some(used);
        let first = present(unsafe { LLVMGetFirstUse(self.raw) });
        successors(first, |&used| present(unsafe { LLVMGetNextUse(used) }))
            .map(|used| Self::of(unsafe { LLVMGetUser(used) }))
            .collect()
    }

    pub fn replace_uses(self, with: Self) {
        unsafe { LLVMReplaceAllUsesWith(self.raw, with.raw) }
    }

    /// Zero or null, of this value's type.
    pub fn zero(self) -> Self {
        Self::of(unsafe { LLVMConstNull(LLVMTypeOf(self.raw)) })
    }

    pub fn has_type_of(self, other: Self) -> bool {
        unsafe { LLVMTypeOf(self.raw) == LLVMTypeOf(other.raw) }
    }
}

/// Symbols.
impl<'c> Value<'c> {
    pub fn is_declaration(self) -> bool {
        unsafe { LLVMIsDeclaration(self.raw) != 0 }
    }

    pub fn has_linkage(self, linkage: Linkage) -> bool {
        unsafe { LLVMGetLinkage(self.raw) == linkage as i32 }
    }

    /// Whether other modules can link against this definition.
    pub fn is_exported(self) -> bool {
        let hidden = [
            Linkage::Internal,
            Linkage::Private,
            Linkage::AvailableExternally,
        ];
        !self.is_declaration() && !hidden.into_iter().any(|linkage| self.has_linkage(linkage))
    }

    pub fn set_linkage(self, linkage: Linkage) {
        unsafe { LLVMSetLinkage(self.raw, linkage as i32) }
    }

    pub fn internalise(self) {
        if self.is_function() || self.is_variable() {
            unsafe { LLVMSetComdat(self.raw, null_mut()) };
        }
        self.set_linkage(Linkage::Internal);
    }

    /// On AMD, only protected symbols are visible to the host.
    pub fn expose_to_host(self) {
        const PROTECTED: i32 = 2;
        self.set_linkage(Linkage::External);
        unsafe { LLVMSetVisibility(self.raw, PROTECTED) }
    }

    /// Lets a link-time optimiser remove it.
    pub fn hide_from_host(self) {
        const HIDDEN: i32 = 1;
        unsafe { LLVMSetVisibility(self.raw, HIDDEN) }
    }

    pub fn address_space(self) -> u32 {
        unsafe { LLVMGetPointerAddressSpace(LLVMTypeOf(self.raw)) }
    }

    pub fn aliasee(self) -> Self {
        Self::of(unsafe { LLVMAliasGetAliasee(self.raw) })
    }
}

/// Variables and constants.
impl<'c> Value<'c> {
    pub fn initialiser(self) -> Option<Self> {
        Self::new(unsafe { LLVMGetInitializer(self.raw) })
    }

    /// Leaves a variable for another module to define.
    pub fn drop_initialiser(self) {
        unsafe { LLVMSetInitializer(self.raw, null_mut()) }
    }

    pub fn is_constant(self) -> bool {
        unsafe { LLVMIsGlobalConstant(self.raw) != 0 }
    }

    pub fn is_thread_local(self) -> bool {
        unsafe { LLVMIsThreadLocal(self.raw) != 0 }
    }

    pub fn erase_variable(self) {
        unsafe { LLVMDeleteGlobal(self.raw) }
    }

    pub fn is_integer(self) -> bool {
        self.is(LLVMIsAConstantInt)
    }

    pub fn integer(self) -> u64 {
        unsafe { LLVMConstIntGetZExtValue(self.raw) }
    }

    /// The C string, without its NUL, if this points to the start of a constant one.
    pub fn constant_string(self) -> Option<Vec<u8>> {
        let mut bytes = self.constant_bytes()?;
        bytes.truncate(bytes.iter().position(|&byte| byte == 0)?);
        Some(bytes)
    }

    /// The array of bytes, if this points to the start of a constant one.
    pub fn constant_bytes(self) -> Option<Vec<u8>> {
        let variable = self.without_casts();
        if !variable.is_variable() || !variable.is_constant() {
            return None;
        }
        let array = variable.initialiser()?;
        if !array.is(LLVMIsAConstantDataArray) || unsafe { LLVMIsConstantString(array.raw) } == 0 {
            return None;
        }
        let mut length = 0;
        let start = unsafe { LLVMGetAsString(array.raw, &mut length) };
        Some(unsafe { slice::from_raw_parts(start, length) }.to_vec())
    }
}

/// Functions.
impl<'c> Value<'c> {
    pub fn is_kernel(self) -> bool {
        self.is_function()
            && matches!(
                unsafe { LLVMGetFunctionCallConv(self.raw) },
                PTX_KERNEL | AMDGPU_KERNEL
            )
    }

    pub fn make_kernel(self, vendor: Vendor) {
        let convention = match vendor {
            Vendor::Cuda => PTX_KERNEL,
            Vendor::Hip => AMDGPU_KERNEL,
        };
        unsafe { LLVMSetFunctionCallConv(self.raw, convention) }
    }

    pub fn parameters(self) -> Vec<Self> {
        let count = unsafe { LLVMCountParams(self.raw) };
        (0..count)
            .map(|index| Self::of(unsafe { LLVMGetParam(self.raw, index) }))
            .collect()
    }

    /// The direct calls of this function.
    pub fn calls(self) -> Vec<Self> {
        let mut users = self.users();
        users.retain(|user| user.is(LLVMIsACallInst) && user.operands().last() == Some(&self));
        users
    }

    /// Whether it uses a label as a value.
    pub fn takes_label_address(self) -> bool {
        let mut users = super::Block::all_of(self).flat_map(|block| block.0.users());
        users.any(|user| user.is(LLVMIsABlockAddress))
    }

    pub fn has_attribute(self, name: &str) -> bool {
        !self.attribute(name).is_null()
    }

    /// Adds an attribute that has no value.
    pub fn add_attribute(self, name: &str) {
        unsafe {
            let context = LLVMGetTypeContext(LLVMTypeOf(self.raw));
            let attribute = LLVMCreateEnumAttribute(context, attribute_kind(name), 0);
            LLVMAddAttributeAtIndex(self.raw, FUNCTION_INDEX, attribute);
        }
    }

    /// Gives it an attribute that `model` has, with the same value.
    pub fn copy_attribute(self, name: &str, model: Self) {
        assert!(model.has_attribute(name));
        unsafe { LLVMAddAttributeAtIndex(self.raw, FUNCTION_INDEX, model.attribute(name)) }
    }

    /// Whether it has `memory(none)`.
    pub fn touches_no_memory(self) -> bool {
        self.has_attribute("memory")
            && unsafe { LLVMGetEnumAttributeValue(self.attribute("memory")) } == 0
    }

    /// The value of an attribute such as `"denormal-fp-math"="ieee,ieee"`.
    pub fn text_attribute(self, key: &str) -> Option<String> {
        let attribute = unsafe {
            LLVMGetStringAttributeAtIndex(self.raw, FUNCTION_INDEX, key.as_ptr(), key.len() as u32)
        };
        (!attribute.is_null()).then(|| {
            let mut length = 0;
            let start = unsafe { LLVMGetStringAttributeValue(attribute, &mut length) };
            text(start, length as usize)
        })
    }

    pub fn set_text_attribute(self, key: &str, value: &str) {
        unsafe {
            let context = LLVMGetTypeContext(LLVMTypeOf(self.raw));
            let attribute = LLVMCreateStringAttribute(
                context,
                key.as_ptr(),
                key.len() as u32,
                value.as_ptr(),
                value.len() as u32,
            );
            LLVMAddAttributeAtIndex(self.raw, FUNCTION_INDEX, attribute);
        }
    }

    pub fn remove_attribute(self, name: &str) {
        unsafe {
            match attribute_kind(name) {
                0 => LLVMRemoveStringAttributeAtIndex(
                    self.raw,
                    FUNCTION_INDEX,
                    name.as_ptr(),
                    name.len() as u32,
                ),
                kind => LLVMRemoveEnumAttributeAtIndex(self.raw, FUNCTION_INDEX, kind),
            }
        }
    }

    fn attribute(self, name: &str) -> Ref {
        unsafe { LLVMGetEnumAttributeAtIndex(self.raw, FUNCTION_INDEX, attribute_kind(name)) }
    }
}

/// Instructions.
impl<'c> Value<'c> {
    /// The function that this is in, if it is an instruction.
    pub fn parent_function(self) -> Option<Self> {
        self.is(LLVMIsAInstruction).then(|| {
            Self::of(unsafe { LLVMGetBasicBlockParent(LLVMGetInstructionParent(self.raw)) })
        })
    }

    /// The file and line, if this is an instruction or a function that has them.
    pub fn source_line(self) -> Option<String> {
        (self.is_function() || self.is(LLVMIsAInstruction)).then_some(())?;
        let (line, mut length) = (unsafe { LLVMGetDebugLocLine(self.raw) }, 0);
        let file = unsafe { LLVMGetDebugLocFilename(self.raw, &mut length) };
        (line != 0).then(|| format!("{}:{line}", text(file, length as usize)))
    }

    /// Replaces an instruction that gives an integer by a constant.
    pub fn fold_to(self, value: u64) {
        self.replace_uses(Self::of(unsafe {
            LLVMConstInt(LLVMTypeOf(self.raw), value, 0)
        }));
        self.erase_instruction();
    }

    pub fn erase_instruction(self) {
        unsafe { LLVMInstructionEraseFromParent(self.raw) }
    }
}

/// Copies text that LLVM has just pointed to. Empty text may start at null.
fn text(start: *const u8, length: usize) -> String {
    if length == 0 {
        return String::new();
    }
    String::from_utf8_lossy(unsafe { slice::from_raw_parts(start, length) }).into_owned()
}

/// Zero for a string attribute.
pub(super) fn attribute_kind(name: &str) -> u32 {
    unsafe { LLVMGetEnumAttributeKindForName(name.as_ptr(), name.len()) }
}
